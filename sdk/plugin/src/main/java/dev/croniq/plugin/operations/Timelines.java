package dev.croniq.plugin.operations;

import dev.croniq.plugin.ProvidedBy;
import dev.croniq.plugin.model.Skip;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Runs and coming fires over time, ready to be drawn. An answer stays small however many runs there were. */
@ProvidedBy("insights")
public interface Timelines {
    @Api(route = "GET /v1/dashboard/timeline", scope = "executions:read", jobs = Api.JobRule.FILTERED)
    Future<Timeline> get(Caller caller, Query request);

    enum Rows {
        JOBS,
        RUNNERS
    }

    /**
     * @param from 18 hours ago unless given
     * @param to a day after {@code from} unless given
     * @param search a part of a job's key, description or tag
     * @param failed only the jobs that failed in the hours of the range
     */
    record Query(
            @Nullable Instant from,
            @Nullable Instant to,
            @Nullable Rows rows,
            @Nullable String search,
            @Nullable Boolean failed,
            @Nullable Integer offset,
            @Nullable Integer limit) {}

    /**
     * @param total how many rows there are, on all pages
     * @param leftOut how many jobs run too often to be on the rows of runners
     */
    record Timeline(
            Instant from, Instant to, Instant now, int total, int leftOut, List<Row> rows, List<Outage> outages) {}

    /**
     * @param key of a job or a runner; empty for the coming fires whose runner cannot be told
     * @param peak null unless two runs overlap
     * @param capacity how many runs the runner takes at once
     */
    record Row(
            String key,
            List<Bar> bars,
            List<Skipped> skips,
            List<Wait> waits,
            @Nullable Peak peak,
            @Nullable Integer capacity,
            boolean drained) {}

    /**
     * One run, or several that lie too close together to be told apart.
     *
     * @param lane bars that overlap are on different ones, counted from zero
     * @param jobKey null if its runs are of several jobs
     * @param executionId set if it is one execution
     * @param due set for several past runs
     */
    record Bar(
            Instant start,
            Instant end,
            Kind kind,
            int lane,
            long count,
            long failed,
            @Nullable String jobKey,
            @Nullable UUID executionId,
            @Nullable Due due) {}

    /** When the first and the last of some runs were due, which is what the list of executions goes by. */
    record Due(Instant first, Instant last) {
        public Due and(Due other) {
            return new Due(
                    first.isBefore(other.first) ? first : other.first, last.isAfter(other.last) ? last : other.last);
        }
    }

    /**
     * Runs that were due and had not started.
     *
     * @param until null if they still wait
     */
    record Wait(Due due, @Nullable Instant until, long count) {}

    /** Of several runs, the last of these that any has. */
    enum Kind {
        CANCELLED,
        SUCCEEDED,
        FAILED,
        RUNNING,
        COMING
    }

    record Skipped(Instant from, Instant to, long count, Skip.Reason reason) {}

    /** The most runs at once, and when that first was. */
    record Peak(int runs, Instant at) {}

    /** @param runnerId set if it concerns that runner alone */
    record Outage(
            Instant from, Instant to, Cause cause, @Nullable String runnerId) {}

    enum Cause {
        /** From the first fire that was missed until the server was back. */
        SERVER_DOWN,
        MAINTENANCE,
        RUNNER_AWAY
    }
}
