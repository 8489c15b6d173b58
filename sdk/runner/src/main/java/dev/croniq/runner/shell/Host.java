package dev.croniq.runner.shell;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the runner asks of the operating system. */
final class Host {
    static final boolean HAS_PROC = Files.exists(Path.of("/proc/self/stat"));

    static final @Nullable String BOOT_ID = bootId();

    private Host() {}

    static String name() {
        return read("/proc/sys/kernel/hostname").or(() -> ask("uname", "-n")).orElse("localhost");
    }

    private static @Nullable String bootId() {
        return read("/proc/sys/kernel/random/boot_id")
                .or(() -> ask("sysctl", "-n", "kern.bootsessionuuid"))
                .orElse(null);
    }

    static @Nullable Duration uptime() {
        return read("/proc/uptime")
                .map(line ->
                        Duration.ofMillis((long) (Double.parseDouble(line.substring(0, line.indexOf(' '))) * 1000)))
                // macOS prints "{ sec = 1798878505, usec = 0 } …".
                .or(() -> ask("sysctl", "-n", "kern.boottime")
                        .map(line -> Instant.ofEpochSecond(Long.parseLong(line.split("\\D+", 3)[1])))
                        .map(boot -> Duration.between(boot, Instant.now()).abs()))
                .orElse(null);
    }

    /** A system tool, from the system's own folders: some run as root, so no PATH may choose them. */
    static Optional<String> tool(String name) {
        return Stream.of("/usr/bin/", "/bin/", "/usr/sbin/", "/sbin/", "/run/current-system/sw/bin/")
                .map(folder -> folder + name)
                .filter(path -> Files.isExecutable(Path.of(path)))
                .findFirst();
    }

    /** What a system tool prints, if it exists and succeeds. */
    static Optional<String> ask(String name, String... arguments) {
        return tool(name).flatMap(path -> {
            List<String> command = new ArrayList<>(List.of(arguments));
            command.add(0, path);
            try {
                Process process = new ProcessBuilder(command)
                        .redirectError(ProcessBuilder.Redirect.DISCARD)
                        .start();
                try (InputStream out = process.getInputStream()) {
                    String answer = new String(out.readAllBytes(), StandardCharsets.UTF_8).strip();
                    return process.waitFor() == 0 ? Optional.of(answer) : Optional.empty();
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                return Optional.empty();
            }
        });
    }

    /** A file under /proc, which may be gone or closed to this user. */
    static Optional<String> read(String path) {
        try (InputStream in = new FileInputStream(path)) {
            return Optional.of(new String(in.readAllBytes(), StandardCharsets.ISO_8859_1).strip());
        } catch (IOException absent) {
            return Optional.empty();
        }
    }
}
