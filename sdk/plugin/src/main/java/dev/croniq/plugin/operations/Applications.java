package dev.croniq.plugin.operations;

import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Programs that have their jobs in code. Those jobs follow the copies that are live, and nobody else may change them. */
public interface Applications {
    /** A copy says which jobs its code has, at its start and then every few seconds, and hears which to register. */
    @Api(route = "POST /v1/jobs/declare", scope = "jobs:register", jobs = Api.JobRule.FILTERED)
    Future<Orders> declare(Caller caller, Copy request);

    /** Deletes a job though it stands in code, for an embedding application that takes it out as it runs. */
    @Api(
            route = {},
            scope = "admin")
    Future<Void> remove(Caller caller, Jobs.Key request);

    /**
     * @param application absent means the client's application that has most of these jobs, or else a new one
     * @param version a fingerprint of all that it declares
     * @param renamedFrom the keys that its jobs take over
     * @param handles jobs that it leaves to the API to define, and so are unlocked rather than retired
     * @param leaving the copy stops
     */
    record Copy(
            @Nullable String application,
            String runnerId,
            String version,
            List<String> jobKeys,
            @Nullable List<String> renamedFrom,
            @Nullable List<String> handles,
            @Nullable Boolean leaving) {}

    /**
     * @param register the jobs that it must register now, with this application and its version
     * @param held those that it must not register, each with the reason
     * @param retired those that this call retired, since no live copy declares them
     * @param againMs when to call again
     */
    record Orders(
            String application, List<String> register, Map<String, String> held, List<String> retired, long againMs) {}
}
