package dev.croniq.croniqfile;

import dev.croniq.runner.common.Sizes;

/**
 * The rules for how a command's process is set up, wherever they come from. Each check throws an {@link
 * IllegalArgumentException} whose message begins with the setting's name.
 */
final class ProcessParts {
    private static final int LOWEST_NICE = -20;
    private static final int HIGHEST_NICE = 19;
    private static final long LEAST_MEMORY = 1 << 20;

    private ProcessParts() {}

    static void envFile(String path) {
        if (!path.startsWith("/")) {
            throw new IllegalArgumentException("env_file is a path on the runner's host, and must start with /");
        }
    }

    static void nice(String text) {
        if (!text.matches("[+-]?\\d{1,2}")
                || Integer.parseInt(text) < LOWEST_NICE
                || Integer.parseInt(text) > HIGHEST_NICE) {
            throw new IllegalArgumentException("nice must be a whole number from -20 to 19, not '%s'".formatted(text));
        }
    }

    static void umask(String text) {
        if (!text.matches("0?[0-7]{3}")) {
            throw new IllegalArgumentException(
                    "umask must be three octal digits, such as 027, not '%s'".formatted(text));
        }
    }

    static void memoryLimit(String text) {
        long bytes;
        try {
            bytes = Sizes.parse(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("memory_limit: " + e.getMessage(), e);
        }
        if (bytes < LEAST_MEMORY) {
            throw new IllegalArgumentException("memory_limit must be at least 1MiB, not '%s'".formatted(text));
        }
    }
}
