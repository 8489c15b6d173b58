package dev.croniq.plugin.operations;

import dev.croniq.plugin.ProvidedBy;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What is wrong now, with the jobs and with the server. A finding ends by itself once its cause is mended. */
@ProvidedBy("insights")
public interface Attention {
    /** The gravest first. A caller that is limited to some jobs hears of those, and of what concerns all. */
    @Api(route = "GET /v1/attention", scope = "executions:read", jobs = Api.JobRule.OWN_CHECK)
    Future<List<Finding>> list(Caller caller, Query request);

    /** The same, at the original Croniq's address. */
    @Api(route = "GET /v1/system/diagnostics", scope = "admin", jobs = Api.JobRule.ALL)
    Future<List<Finding>> diagnostics(Caller caller, Operation.None request);

    /** For each job that has ended a run, by key. */
    @Api(route = "GET /v1/last-results", scope = "executions:read", jobs = Api.JobRule.FILTERED)
    Future<List<LastResult>> lastResults(Caller caller, Operation.None request);

    /** @param limit how many cases of each finding to give */
    record Query(@Nullable Integer limit) {}

    /**
     * One kind of trouble.
     *
     * @param detail its first cases, as one text
     * @param count how many cases there are, of which {@code cases} has the oldest
     */
    record Finding(
            String id, Severity severity, String title, String detail, String remedy, int count, List<Case> cases) {
        /** With one case, which concerns no job. */
        public static Finding of(String id, Severity severity, String title, String detail, String remedy) {
            return new Finding(id, severity, title, detail, remedy, 1, List.of(Case.of(detail, null)));
        }
    }

    /**
     * @param since null if nothing records when it began
     * @param executionId the run that shows it best
     */
    record Case(
            @Nullable String jobKey,
            String detail,
            @Nullable Instant since,
            @Nullable UUID executionId) {
        public static Case of(String detail, @Nullable Instant since) {
            return new Case(null, detail, since, null);
        }
    }

    enum Severity {
        /** Work fails or is not done, or soon will not be. */
        CRITICAL,
        /** Somebody should look, or decide. */
        WARNING,
        /** It may well be meant, so it does not count as needing attention. */
        INFO
    }

    record LastResult(String jobKey, boolean succeeded, Instant at) {}
}
