package dev.croniq.engine.flows;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.engine.catalog.LiveJobs;
import dev.croniq.engine.queue.Attempts;
import dev.croniq.engine.queue.Backlog;
import dev.croniq.engine.state.JobEntry;
import dev.croniq.engine.state.JobStatus;
import dev.croniq.engine.state.Memory;
import dev.croniq.engine.state.Run;
import dev.croniq.engine.state.Time;
import dev.croniq.feature.tasks.Parking;
import dev.croniq.feature.tasks.Shelf;
import dev.croniq.feature.tasks.Shelves;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.store.Parked;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Lets go of the runs that are due far ahead, and takes them back as their time nears or as a command needs them. */
public final class ParkedRuns implements Parking {
    private static final int PAGE = 2_000;

    /** Of one job. Past these, the rest of what is near or due stays on disk, however much that is. */
    private static final int MOST_NEAR = 20_000;

    private static final int MOST_DUE = 5_000;

    private final Time time;
    private final LiveJobs jobs;
    private final Attempts executions;
    private final Backlog backlog;
    private final Memory memory;
    private final Shelves shelves;

    /** What was read for the commands of this turn, by execution id and by task id. */
    private final Map<Object, List<Parked>> offered = new HashMap<>();

    private boolean taken;
    private Instant lastParking = Instant.EPOCH;

    public ParkedRuns(Time time, LiveJobs jobs, Attempts executions, Backlog backlog, Memory memory) {
        this.time = time;
        this.jobs = jobs;
        this.executions = executions;
        this.backlog = backlog;
        this.memory = memory;
        this.shelves = executions.shelves;
    }

    @Override
    public Shelves shelves() {
        return shelves;
    }

    @Override
    public Optional<Shelves.Recall> wanted() {
        return shelves.isEmpty()
                ? Optional.empty()
                : shelves.toRead(time.wall())
                        .filter(this::hasRoomFor)
                        .findFirst()
                        .map(shelf -> Shelves.recall(shelf, time.wall(), memory.isFull() ? 10 : PAGE));
    }

    @Override
    public void recall(long shelf, Parked.Page page) {
        page.executions().forEach(execution -> restore(new Parked(execution, shelf)));
        shelves.take(shelf, page);
    }

    /** Once a second is enough, and spares most commits the shelves' records. */
    @Override
    public boolean hasFarRuns() {
        return !backlog.far.isEmpty()
                && (time.wall().getEpochSecond() != lastParking.getEpochSecond() || backlog.far.size() >= PAGE);
    }

    @Override
    public void park() {
        lastParking = time.wall();
        for (Run run : backlog.far.stream().limit(5 * PAGE).toList()) {
            if (!run.isFar(time.wall()) || shelves.wouldDrop(run.execution)) {
                backlog.far.remove(run);
            } else if (!run.changed) {
                executions.park(run);
            }
        }
    }

    @Override
    public boolean offer(List<Parked> found, Runnable commands) {
        for (Parked parked : found) {
            offered.put(parked.execution().id(), List.of(parked));
            Optional.ofNullable(parked.execution().taskId())
                    .ifPresent(id -> offered.computeIfAbsent(id, none -> new ArrayList<>())
                            .add(parked));
        }
        taken = false;
        commands.run();
        offered.clear();
        return taken;
    }

    /** The task's parked run, which stays parked. */
    Optional<Execution> find(JobEntry job, String taskId) {
        return offered.getOrDefault(taskId, List.of()).stream()
                .filter(parked -> offered.containsKey(parked.execution().id()))
                .filter(parked ->
                        !shelves.get(parked.shelf()).drops(parked.execution().fireAt()))
                .map(shelves::current)
                .filter(execution -> execution.jobKey().equals(job.key()))
                .findFirst();
    }

    /** Brings the execution into memory, if it is parked. */
    public void take(UUID id) {
        for (Parked parked : requireNonNullElse(offered.remove(id), List.<Parked>of())) {
            taken = true;
            restore(parked);
            shelves.takeOne(parked.shelf());
        }
    }

    private void restore(Parked parked) {
        Shelf shelf = shelves.get(parked.shelf());
        Execution execution = shelves.current(parked);
        JobEntry job = shelf.isClosed()
                ? JobEntry.departed(execution.jobKey(), JobStatus.since(time.wall()))
                : jobs.ownerOf(execution);
        boolean dropped = shelf.drops(execution.fireAt());
        if (dropped || job.isDeleted()) {
            executions.cancelParked(job, execution, dropped ? shelf.reason() : "its job was removed");
        } else {
            executions.recall(job, execution);
        }
    }

    private boolean hasRoomFor(Shelf shelf) {
        if (shelf.drops(shelf.next()) || shelf.jobKey() == null) {
            return shelf.jobKey() != null || !memory.isHalfFull();
        }
        JobEntry job = jobs.find(shelf.jobKey());
        if (job == null || executions.held) {
            return false;
        }
        int due = job.waiting - job.delayed.size();
        boolean late = !shelf.next().isAfter(time.wall());
        return memory.isHalfFull() ? late && due == 0 : job.waiting < MOST_NEAR || (late && due < MOST_DUE);
    }
}
