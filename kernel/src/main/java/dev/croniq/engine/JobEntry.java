package dev.croniq.engine;

import dev.croniq.plugin.model.Job;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job and its unfinished executions. It outlives edits, and its removal too while an attempt still runs. */
final class JobEntry {
    Defined<Job> definition;
    JobStatus status;
    boolean removed;
    List<Alarm> alarms = List.of();

    /** Executions that are due, by what they ask of a runner. */
    final Map<Lane.Key, Lane> lanes = new LinkedHashMap<>(2);
    /** Retries and triggers whose time has not come. */
    final Set<Run> delayed = new LinkedHashSet<>(2);

    final Set<Run> running = new LinkedHashSet<>(2);
    /** The newest execution that a fire or a plain trigger could merge into, or that an ephemeral fire replaces. */
    @Nullable
    Run newestPlain;

    @Nullable
    String lastRunnerId;

    JobEntry(Defined<Job> definition, JobStatus status) {
        this.definition = definition;
        this.status = status;
    }

    /** Stands in for a job that went away while the server was down, and left executions behind. */
    static JobEntry departed(String key, Instant now) {
        JobEntry entry =
                new JobEntry(new Defined<>(Job.named(key), false, now, now), new JobStatus(now, null, null, null));
        entry.removed = true;
        return entry;
    }

    Job job() {
        return definition.value();
    }

    String key() {
        return job().key();
    }

    /** Whether another attempt may start now. A job with state runs alone, so that no update of it is lost. */
    boolean hasRoom() {
        boolean alone = job().overlap() != Job.Overlap.ALLOW || status.state() != null;
        int limit = alone ? 1 : job().maxConcurrent();
        return limit == 0 || running.size() < limit;
    }

    int due() {
        int count = 0;
        for (Lane lane : lanes.values()) {
            count += lane.size();
        }
        return count;
    }

    /** Missed fires have an allowance of their own, so that catching up never crowds out the live schedule. */
    int dueCatchUps() {
        Lane lane = lanes.get(Lane.Key.CATCH_UP);
        return lane == null ? 0 : lane.size();
    }

    List<Run> waiting() {
        return Stream.concat(lanes.values().stream().flatMap(Lane::runs), delayed.stream())
                .toList();
    }

    boolean isIdle() {
        return running.isEmpty() && delayed.isEmpty() && due() == 0;
    }

    @Nullable
    Run waitingPlain() {
        return newestPlain != null && newestPlain.lane != null ? newestPlain : null;
    }
}
