package dev.croniq.plugin.operations;

import io.vertx.core.Future;
import java.util.List;

/** How jobs follow each other. A step is defined like any schedule, as {@code after JOB… { on success }}. */
public interface Chains {
    /** Every step that is linked to the job, before or after it, by key. */
    @Api(route = "GET /v1/jobs/{job_key}/chain", scope = "jobs:read")
    Future<List<Step>> steps(Caller caller, Jobs.Key request);

    /**
     * @param on {@code success}, {@code failure} or {@code always}
     * @param waitingFor those of {@code after} that have not ended that way since the step last fired
     */
    record Step(String jobKey, List<String> after, String on, List<String> waitingFor) {}
}
