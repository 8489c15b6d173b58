package dev.croniq.runner.common;

import java.util.Locale;

/** How runners and the server measure one attempt's log, and which part of it they keep. */
public final class LogSize {
    public static final String DEFAULT = "64MiB";
    public static final long DEFAULT_BYTES = Sizes.parse(DEFAULT);

    /** In the metadata of an attempt whose job has another size. */
    public static final String METADATA_KEY = "__max_log_bytes";

    /** A line counts as at least this, since even an empty one takes a row in the store. */
    public static final int LEAST_LINE = 32;

    private LogSize() {}

    /** @param text the length of its message and fields */
    public static long ofLine(long text) {
        return Math.max(LEAST_LINE, text + 1);
    }

    /** How much of the beginning stays, whatever follows. */
    public static long head(long maxBytes) {
        return maxBytes - tail(maxBytes);
    }

    /** How much of the end stays. */
    public static long tail(long maxBytes) {
        return maxBytes / 8;
    }

    /** The line that stands for others. */
    public static String leftOut(long lines, String reason) {
        return String.format(Locale.ROOT, "[… %,d %s left out: %s …]", lines, lines == 1 ? "line" : "lines", reason);
    }

    public static String passed(long maxBytes) {
        return "the log passed its max_log_size of " + Sizes.format(maxBytes);
    }
}
