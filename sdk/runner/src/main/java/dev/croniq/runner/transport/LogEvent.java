package dev.croniq.runner.transport;

import java.util.Map;

/**
 * One line of an execution's log.
 *
 * @param seq its place, from 1, by which the server knows a line that is sent again
 * @param writtenMillis on this host's clock, so the server is told only the line's age
 */
public record LogEvent(long seq, String level, String message, Map<String, String> fields, long writtenMillis) {

    /** Says that the handler has ended, and its result waits only for the rest of its log. It is an empty progress. */
    public static final LogEvent ENDED = new LogEvent(0, "ended", "", Map.of(), 0);

    /** An unfinished line, which has no place yet. Whatever is sent next replaces it. */
    public static LogEvent progress(String text) {
        return new LogEvent(0, "info", text, Map.of(), 0);
    }

    public long ageMs() {
        return isProgress() ? 0 : Math.max(0, System.currentTimeMillis() - writtenMillis);
    }

    public boolean isProgress() {
        return seq == 0;
    }
}
