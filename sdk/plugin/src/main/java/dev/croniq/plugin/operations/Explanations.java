package dev.croniq.plugin.operations;

import dev.croniq.plugin.ProvidedBy;
import io.vertx.core.Future;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Why a job did or did not run. */
@ProvidedBy("insights")
public interface Explanations {
    @Api(route = "GET /v1/jobs/{job_key}/explain", scope = "executions:read")
    Future<Explanation> explain(Caller caller, Question request);

    /** @param at a whole minute stands for all of that minute; null asks how the job stands now */
    record Question(String jobKey, @Nullable Instant at) {}

    /**
     * @param scheduledFor the planned time that the answer is about
     * @param message the answer, for a person
     * @param nextStep what that person could do about it
     * @param execution the one that the answer is about, with its result
     */
    record Explanation(
            String jobKey,
            @Nullable Instant scheduledFor,
            Reason reason,
            String message,
            @Nullable String nextStep,
            Executions.@Nullable ExecutionView execution,
            @Nullable Instant nextFireAt) {}

    enum Reason {
        RAN,
        RUNNING,
        CANCELLED,
        EXPIRED,
        /** No ping came from an external job. */
        NO_PING,
        NOT_SCHEDULED,
        NOT_DUE_YET,
        CLOSED,
        PAUSED,
        MAINTENANCE,
        OVERLAP,
        QUEUE_FULL,
        COALESCED,
        RETIRED,
        SERVER_DOWN,
        WAITING_FOR_RUNNER,
        WAITING_FOR_LIMIT,
        WAITING_FOR_RETRY,
        WAITING_FOR_PING,
        /** It is a step of a chain, and has not been released. */
        WAITING_FOR_JOBS,
        /** The job is ephemeral, or that part of its history is no longer kept. */
        NOT_RECORDED
    }
}
