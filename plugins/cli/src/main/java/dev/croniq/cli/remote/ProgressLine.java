package dev.croniq.cli.remote;

import dev.croniq.cli.shared.Printable;
import java.io.PrintWriter;

/** Shows a log's unfinished line: redrawn in place on a terminal, and elsewhere as a line at most every second. */
final class ProgressLine {
    private static final long LEAST_PAUSE_NANOS = 1_000_000_000;
    private static final String ERASE = "\r\033[K";

    /** A line that wraps could not be erased, so the terminal is told to cut it. */
    private static final String UNWRAPPED = "\033[?7l%s\033[?7h";

    private final PrintWriter err;

    @SuppressWarnings("SystemConsoleNull") // It tells a terminal on Java 17, 21 and 25.
    private final boolean terminal = System.console() != null;

    private String shown = "";
    private long shownAt = System.nanoTime() - LEAST_PAUSE_NANOS;

    ProgressLine(PrintWriter err) {
        this.err = err;
    }

    void show(String text) {
        if (text.equals(shown)) {
            return;
        }
        if (terminal) {
            err.append(ERASE).append(UNWRAPPED.formatted(printable(text))).flush();
            shown = text;
        } else if (!text.isEmpty() && System.nanoTime() - shownAt >= LEAST_PAUSE_NANOS) {
            err.println(printable(text));
            shown = text;
            shownAt = System.nanoTime();
        }
    }

    /** Makes way for other output. */
    void clear() {
        if (terminal && !shown.isEmpty()) {
            err.append(ERASE).flush();
            shown = "";
        }
    }

    /** Leaves the last state as a line. */
    void finish(String text) {
        clear();
        if (!text.isEmpty() && !text.equals(shown)) {
            err.println(printable(text));
        }
        shown = "";
    }

    private static String printable(String text) {
        return Printable.line(text.replace("\n", "  "));
    }
}
