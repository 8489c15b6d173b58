package dev.croniq.plugin.model;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What to run, and the rules for running it. Its schedules are separate records.
 *
 * @param timeout for each attempt; zero means no limit
 * @param queueTtl how long a due execution may wait for a runner; null means for ever
 * @param maxConcurrent how many attempts may run at once; zero means no limit
 * @param group the concurrency group whose limit applies too
 * @param keepLast how many finished executions to keep; zero leaves it to the server's retention
 * @param startsPaused whether the job is paused when it is first created
 * @param external set for a job that runs elsewhere, and only reports by pings
 */
@RecordBuilder
public record Job(
        String key,
        @Nullable String description,
        List<String> tags,
        Map<String, String> metadata,
        @Nullable Command command,
        Routing routing,
        Mode mode,
        Duration timeout,
        RetryPolicy retry,
        DeadLetterPolicy deadLetter,
        CatchUp catchUp,
        @Nullable Duration queueTtl,
        int maxQueueDepth,
        Overlap overlap,
        int maxConcurrent,
        @Nullable String group,
        Coalesce coalesce,
        Priority priority,
        int keepLast,
        boolean runOnRegister,
        boolean startsPaused,
        @Nullable External external)
        implements JobBuilder.With {

    public enum Mode {
        QUEUED,
        /** Fires are never stored or retried, and a new one replaces the one that waits. */
        EPHEMERAL
    }

    /** Which of the fires that were missed still run. */
    public enum CatchUp {
        ALL,
        LATEST,
        NONE
    }

    /** What a fire does while an earlier execution of the job is unfinished. All but ALLOW run one at a time. */
    public enum Overlap {
        ALLOW,
        QUEUE,
        SKIP,
        REPLACE
    }

    /** What merges into a plain execution that is already waiting. */
    public enum Coalesce {
        OFF,
        TRIGGERS,
        TRIGGERS_AND_FIRES
    }

    public enum Priority {
        LOW,
        NORMAL,
        HIGH
    }

    /** @param grace how long a ping may take: after the planned time, and again after a ping that tells of a start */
    public record External(Duration grace) {}

    /** A job with the built-in defaults. */
    public static Job named(String key) {
        return JobBuilder.builder()
                .key(key)
                .tags(List.of())
                .metadata(Map.of())
                .routing(Routing.ANY)
                .mode(Mode.QUEUED)
                .timeout(Duration.ofMinutes(5))
                .retry(RetryPolicy.DEFAULT)
                .deadLetter(DeadLetterPolicy.DEFAULT)
                .catchUp(CatchUp.ALL)
                .maxQueueDepth(10)
                .overlap(Overlap.ALLOW)
                .coalesce(Coalesce.OFF)
                .priority(Priority.NORMAL)
                .build();
    }
}
