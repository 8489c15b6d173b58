package dev.croniq.engine.state;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One job's due executions that ask the same of a runner, oldest first. */
public final class Lane {
    /** Work for the past waits apart, so that it never crowds out the live schedule. */
    public enum Purpose {
        LIVE,
        CATCH_UP,
        BACKFILL
    }

    /**
     * @param require the capabilities that a trigger added
     * @param runnerId set if only one runner may take them
     */
    public record Key(List<String> require, @Nullable String runnerId, Purpose purpose) {

        public static Key of(Run run) {
            Purpose purpose = run.isBackfill() ? Purpose.BACKFILL : run.isCatchUp() ? Purpose.CATCH_UP : Purpose.LIVE;
            return new Key(run.execution.overrides().require(), run.pinnedTo(), purpose);
        }
    }

    static final Comparator<Lane> LONGEST_WAITING = (a, b) -> a.headDueMillis != b.headDueMillis
            ? Long.compare(a.headDueMillis, b.headDueMillis)
            : Long.compare(a.headArrival, b.headArrival);

    public final JobEntry job;
    public final Key key;
    public final JobPart part;
    public final Deque<Run> queue = new ArrayDeque<>(1);
    /** Set while the lane's first execution could start. */
    @Nullable
    public Route route;

    // Copied from the first execution, since the order of a route must hold still while the queue changes.
    public long headDueMillis;
    public long headArrival;

    public Lane(JobEntry job, Key key) {
        this.job = job;
        this.key = key;
        this.part = new JobPart(job, key.runnerId());
    }

    int size() {
        return queue.size();
    }

    public Stream<Run> runs() {
        return queue.stream();
    }

    /** A pause holds a backfill. */
    public boolean isHeld(Instant now) {
        return key.purpose() == Purpose.BACKFILL && job.status.pauseAt(now) != null;
    }

    public boolean canStart(Instant now) {
        return !queue.isEmpty()
                && !isHeld(now)
                && part.hasRoom()
                && !(key.purpose() == Purpose.CATCH_UP && part.running().anyMatch(Run::isCatchUp));
    }
}
