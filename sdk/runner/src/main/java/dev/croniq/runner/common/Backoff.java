package dev.croniq.runner.common;

/** A pause that doubles with each failure in a row, up to a limit. */
public record Backoff(long firstMillis, long longestMillis) {
    /** @param failures counts from 1 */
    public long millisAfter(int failures) {
        return (long) Math.min((double) longestMillis, Math.scalb((double) firstMillis, failures - 1));
    }
}
