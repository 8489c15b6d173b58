package dev.croniq.engine;

import dev.croniq.plugin.OperationException;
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
    final Share whole = new Share(this, null);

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

    /** The job's own metadata, which its executions share, as the engine's {@link Memory} last counted it. */
    Map<String, String> countedMetadata = Map.of();

    JobEntry(Defined<Job> definition, JobStatus status) {
        this.definition = definition;
        this.status = status;
    }

    /** Stands in for a job that went away while the server was down, and left executions behind. */
    static JobEntry departed(String key, Instant now) {
        JobEntry entry = new JobEntry(new Defined<>(Job.named(key), false, now, now), JobStatus.since(now));
        entry.removed = true;
        return entry;
    }

    Job job() {
        return definition.value();
    }

    String key() {
        return job().key();
    }

    boolean isExternal() {
        return job().external() != null;
    }

    void requireRunsHere() {
        if (isExternal()) {
            throw OperationException.conflict(
                    "external_job",
                    "job '%s' runs elsewhere and only reports by pings, so Croniq cannot start it".formatted(key()));
        }
    }

    /** How many attempts may run at once. A job with state runs alone, so that no update of it is lost. */
    int limit() {
        if (job().overlap() != Job.Overlap.ALLOW || status.state() != null) {
            return 1;
        }
        return job().maxConcurrent() == 0 ? Integer.MAX_VALUE : job().maxConcurrent();
    }

    boolean hasRoom() {
        return running.size() < limit();
    }

    int due() {
        int count = 0;
        for (Lane lane : lanes.values()) {
            count += lane.size();
        }
        return count;
    }

    List<Run> waiting() {
        return Stream.concat(lanes.values().stream().flatMap(Lane::runs), delayed.stream())
                .toList();
    }

    /** All that are unfinished, or that a runner has yet to let go of. */
    Stream<Run> runs() {
        return Stream.concat(
                Stream.concat(running.stream(), delayed.stream()),
                lanes.values().stream().flatMap(Lane::runs));
    }

    boolean isIdle() {
        return running.isEmpty() && delayed.isEmpty() && due() == 0;
    }
}
