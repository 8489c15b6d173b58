package dev.croniq.runner;

/** Runs one attempt of a job, and may block. Returning is success; an exception fails the attempt. */
@FunctionalInterface
public interface Handler {
    /** The thread is interrupted when the attempt is cancelled, times out or loses its lease. */
    void handle(JobContext job) throws Exception;
}
