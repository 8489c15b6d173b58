package dev.croniq.plugin.operations;

import dev.croniq.plugin.ProvidedBy;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What came of each job of a chain in one round, which is the runs that belong together. */
@ProvidedBy("insights")
public interface Rounds {
    @Api(route = "GET /v1/jobs/{job_key}/round", scope = "executions:read")
    Future<Round> get(Caller caller, Query request);

    /** @param at the job's planned time in that round; the newest round unless given */
    record Query(String jobKey, @Nullable Instant at) {}

    /**
     * @param at null if nothing has run yet
     * @param steps in running order; none if the job is in no chain
     * @param recent the rounds to choose from, newest first
     */
    record Round(@Nullable Instant at, List<Step> steps, List<Choice> recent) {}

    /**
     * @param after what releases it; none for a job that begins the chain
     * @param scheduledFor its own planned time in the round
     * @param execution its last attempt, or of several runners' the one that went worst
     * @param earlier in place of {@code execution}, if a job before it has run again since and this step has not
     * @param waiting whether it has no execution yet, and what is under way may still release it
     * @param why set if it has not started
     */
    record Step(
            String jobKey,
            List<Input> after,
            @Nullable Instant scheduledFor,
            Executions.@Nullable ExecutionView execution,
            Executions.@Nullable ExecutionView earlier,
            boolean waiting,
            @Nullable String why) {}

    /** @param on {@code success}, {@code failure} or {@code always} */
    record Input(String jobKey, String on) {}

    /** @param failed whether the last attempt of any step did */
    record Choice(Instant at, boolean failed) {}
}
