package dev.croniq.cli.shared;

import dev.croniq.plugin.OperationException;

/** What a command's exit code means. */
public final class ExitCode {
    public static final int OK = 0;
    /** Refused, or a job, check or start failed. */
    public static final int FAILED = 1;

    public static final int USAGE = 2;
    /** The server or store did not answer, or is not ready. Trying again may help. */
    public static final int UNAVAILABLE = 3;

    public static final int DENIED = 4;
    public static final int NOT_FOUND = 5;

    /** A dry run that was given {@code --exit-code} found changes. */
    public static final int WOULD_CHANGE = 6;

    public static final int INTERNAL = 70;

    private ExitCode() {}

    public static int of(OperationException refusal) {
        return switch (refusal.status()) {
            case 401, 403 -> DENIED;
            case 404 -> NOT_FOUND;
            case 429, 503 -> UNAVAILABLE;
            default -> FAILED;
        };
    }
}
