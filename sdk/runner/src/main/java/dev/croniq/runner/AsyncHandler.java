package dev.croniq.runner;

import java.util.concurrent.CompletionStage;

/** Runs one attempt of a job without holding a thread. The attempt ends as the stage does. */
@FunctionalInterface
public interface AsyncHandler {
    /** The stage is cancelled with the attempt; use {@link JobContext#onCancel} to stop the work behind it. */
    CompletionStage<?> handle(JobContext job) throws Exception;
}
