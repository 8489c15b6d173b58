package dev.croniq.engine;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One job's due executions that ask the same of a runner, oldest first. */
final class Lane {
    /** @param require the capabilities that a trigger added */
    record Key(List<String> require, boolean catchUp) {
        static final Key PLAIN = new Key(List.of(), false);
        static final Key CATCH_UP = new Key(List.of(), true);

        static Key of(Run run) {
            return new Key(run.execution.overrides().require(), run.isCatchUp());
        }
    }

    static final Comparator<Lane> LONGEST_WAITING =
            Comparator.<Lane>comparingLong(lane -> lane.headDueMillis).thenComparingLong(lane -> lane.headArrival);

    final JobEntry job;
    final Key key;
    final Deque<Run> queue = new ArrayDeque<>(1);
    /** Set while the lane's first execution could start. */
    @Nullable
    Route route;

    // Copied from the first execution, since the order of a route must hold still while the queue changes.
    long headDueMillis;
    long headArrival;

    Lane(JobEntry job, Key key) {
        this.job = job;
        this.key = key;
    }

    int size() {
        return queue.size();
    }

    Stream<Run> runs() {
        return queue.stream();
    }

    boolean canStart() {
        return !queue.isEmpty()
                && job.hasRoom()
                && !(key.catchUp() && job.running.stream().anyMatch(Run::isCatchUp));
    }
}
