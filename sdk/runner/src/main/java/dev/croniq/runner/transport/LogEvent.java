package dev.croniq.runner.transport;

import java.util.Map;

/**
 * One line of an execution's log. The server adds the time.
 *
 * @param seq its place, from 1, by which the server knows a line that is sent again
 */
public record LogEvent(long seq, String level, String message, Map<String, String> fields) {

    /** Says that the handler has ended, and its result waits only for the rest of its log. It is an empty progress. */
    public static final LogEvent ENDED = new LogEvent(0, "ended", "", Map.of());

    /** An unfinished line, which has no place yet. Whatever is sent next replaces it. */
    public static LogEvent progress(String text) {
        return new LogEvent(0, "info", text, Map.of());
    }

    public boolean isProgress() {
        return seq == 0;
    }
}
