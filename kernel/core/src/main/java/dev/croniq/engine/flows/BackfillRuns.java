package dev.croniq.engine.flows;

import static java.util.Objects.requireNonNull;

import dev.croniq.engine.catalog.LiveJobs;
import dev.croniq.engine.firing.Admission;
import dev.croniq.engine.queue.Arrival;
import dev.croniq.engine.queue.Attempts;
import dev.croniq.engine.state.JobEntry;
import dev.croniq.engine.state.Journal;
import dev.croniq.engine.state.Kind;
import dev.croniq.engine.state.Run;
import dev.croniq.engine.state.Stored;
import dev.croniq.engine.state.Time;
import dev.croniq.feature.reports.BackfillSlot;
import dev.croniq.feature.reports.Backfilling;
import dev.croniq.feature.reports.PlannedRun;
import dev.croniq.feature.reports.Slots;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Ids;
import dev.croniq.plugin.model.Renames;
import dev.croniq.schedule.FanIn;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs planned times of the past in order. Only a few are executions at any moment; each that ends queues the next. */
public final class BackfillRuns {
    private static final int MOST_KEPT = 200;
    private static final int MOST_NAMED = 100;

    private final Time time;
    private final Journal journal;
    private final LiveJobs jobs;
    private final Attempts executions;
    private final Admission admission;
    private final ChainSteps chains;

    private final NavigableMap<UUID, Backfill> all = new TreeMap<>(Ids.ORDER);

    /** Of those that have not ended. They are stored apart, since they never change. */
    private final Map<UUID, Slots> slots = new HashMap<>();

    public BackfillRuns(
            Time time,
            Journal journal,
            LiveJobs jobs,
            Attempts executions,
            Admission admission,
            ChainSteps chains,
            Stored stored) {
        this.time = time;
        this.journal = journal;
        this.jobs = jobs;
        this.executions = executions;
        this.admission = admission;
        this.chains = chains;
        stored.each(Kind.BACKFILL, Backfill.class, (id, backfill) -> all.put(backfill.id(), backfill));
        stored.each(Kind.BACKFILL_SLOTS, Slots.class, (id, planned) -> slots.put(UUID.fromString(id), planned));
        slots.keySet().retainAll(all.keySet());
        jobs.onReturnOrDelete = key -> of(key).stream()
                .filter(backfill -> slots.containsKey(backfill.id()))
                .forEach(this::proceed);
        journal.onRename.add(this::rename);
    }

    /** Refuses a job that cannot have a new backfill now. */
    public void check(String jobKey) {
        jobs.require(jobKey).requireRunsHere();
        for (Backfill other : of(jobKey)) {
            if (other.endedAt() == null) {
                throw OperationException.conflict(
                        "backfill_running",
                        "job '%s' has the backfill %s running; wait for it, or cancel it"
                                .formatted(jobKey, other.id()));
            }
        }
    }

    public Backfill start(Backfill.Order order, Slots planned) {
        check(order.jobKey());
        slots.forEach(planned::requireNoStepOf);
        UUID id = time.nextId();
        slots.put(id, planned);
        journal.save(Kind.BACKFILL_SLOTS, id.toString(), planned);
        proceed(new Backfill(id, order, time.wall(), planned.size(), 0, 0, 0, Set.of(), List.of(), false, null));
        return get(id);
    }

    public Backfill get(UUID id) {
        Backfill backfill = all.get(id);
        if (backfill == null) {
            throw OperationException.notFound("backfill", id);
        }
        return backfill;
    }

    /** Newest first. */
    public List<Backfill> of(String jobKey) {
        return all.descendingMap().values().stream()
                .filter(backfill -> backfill.order().jobKey().equals(jobKey))
                .toList();
    }

    public Backfill cancel(UUID id, String by) {
        if (get(id).endedAt() == null) {
            abandon(get(id), "its backfill was cancelled by " + by);
        }
        return get(id);
    }

    /** The jobs whose pause keeps a run of the backfill waiting. */
    public List<String> heldBy(UUID id) {
        return runsOf(id)
                .filter(run -> run.lane != null && run.lane.isHeld(time.wall()))
                .map(run -> run.job.key())
                .distinct()
                .toList();
    }

    public List<Backfilling> unfinished() {
        List<Backfilling> found = new ArrayList<>();
        slots.forEach((id, planned) -> found.add(new Backfilling(
                id,
                get(id).order().jobKey(),
                planned,
                get(id).started(),
                runsOf(id)
                        .map(run ->
                                requireNonNull(BackfillSlot.of(run.execution)).at())
                        .collect(Collectors.toSet()),
                heldBy(id))));
        return found;
    }

    /** Passes a result on to the steps that follow its job, and to its backfill. */
    public void note(Run ended) {
        BackfillSlot slot = BackfillSlot.of(ended.execution);
        Slots planned = slot == null ? null : slots.get(slot.backfillId());
        boolean stepRefused = chains.follow(
                ended, slot == null || planned == null ? FanIn.Standing.NONE : planned.standing(slot.at()));
        if (slot == null) {
            return;
        }
        boolean over = executions.ofBackfills.stream()
                .noneMatch(run -> !run.execution.state().finished() && slot.equals(BackfillSlot.of(run.execution)));
        if (over) {
            chains.forget(slot);
        }
        if (planned != null) {
            planned.settledBy(ended.execution, slot.at()).forEach(journal::removeDeadLetter);
            boolean failed = stepRefused || ended.execution.state() != Execution.State.COMPLETED;
            proceed(counted(get(slot.backfillId()), slot.at(), failed, over));
        }
    }

    private void rename(Renames renames) {
        renames.keys()
                .forEach((from, to) -> of(from).forEach(backfill ->
                        save(backfill.withOrder(backfill.order().of(to)))));
        slots.forEach((id, planned) -> {
            if (planned.rename(renames)) {
                journal.save(Kind.BACKFILL_SLOTS, id.toString(), planned);
            }
        });
    }

    private Stream<Run> runsOf(UUID id) {
        return executions.ofBackfills.stream()
                .filter(run -> id.equals(run.execution.overrides().backfillId()));
    }

    private static Backfill counted(Backfill backfill, Instant slot, boolean failed, boolean slotIsOver) {
        Set<Instant> failing = new TreeSet<>(backfill.failing());
        if (failed) {
            failing.add(slot);
        }
        if (!slotIsOver) {
            return backfill.withFailing(failing);
        }
        return failing.remove(slot)
                ? backfill.withFailed(backfill.failed() + 1)
                        .withFailing(failing)
                        .withFailedSlots(Stream.concat(backfill.failedSlots().stream(), Stream.of(slot))
                                .sorted()
                                .limit(MOST_NAMED)
                                .toList())
                : backfill.withSucceeded(backfill.succeeded() + 1);
    }

    private void proceed(Backfill before) {
        if (jobs.findRetired(before.order().jobKey()) != null) {
            save(before);
            return;
        }
        JobEntry job = jobs.find(before.order().jobKey());
        if (job == null || job.isExternal()) {
            abandon(before, "the job of its backfill is gone");
            return;
        }
        // One place under the job's own limit stays free for the live schedule.
        int parallel = Math.min(before.order().parallel(), Math.max(1, job.limit() - 1));
        Backfill backfill = before;
        while (backfill.running() < parallel && backfill.started() < backfill.total()) {
            Slots planned = requireNonNull(slots.get(backfill.id()));
            BackfillSlot slot = new BackfillSlot(backfill.id(), planned.get(backfill.started()));
            List<PlannedRun> starts = planned.startsOf(backfill.started(), job.key());
            if (!starts.stream()
                    .map(run -> jobs.find(run.job()))
                    .allMatch(step -> step != null && !step.isExternal())) {
                abandon(backfill, "a step of its backfill is gone");
                return;
            }
            for (PlannedRun run : starts) {
                chains.closeRound(jobs.require(run.job()), run.at());
                admission.enqueueEverywhere(
                        jobs.require(run.job()),
                        Arrival.at(Execution.Origin.BACKFILL, time.wall(), null)
                                .withScheduledFor(run.at())
                                .withOverrides(slot.overridesFor(run.at())));
            }
            backfill = backfill.withStarted(backfill.started() + 1);
        }
        if (backfill.running() == 0) {
            end(backfill);
        } else {
            save(backfill);
        }
    }

    private void abandon(Backfill backfill, String reason) {
        end(backfill.withCancelled(true));
        runsOf(backfill.id()).toList().forEach(run -> executions.cancel(run, reason));
    }

    private void end(Backfill backfill) {
        slots.remove(backfill.id());
        journal.remove(Kind.BACKFILL_SLOTS, backfill.id().toString());
        save(backfill.withEndedAt(time.wall()));
        all.values().stream()
                .filter(other -> other.endedAt() != null && !other.id().equals(backfill.id()))
                .limit(Math.max(0, all.size() - MOST_KEPT))
                .toList()
                .forEach(old -> {
                    all.remove(old.id());
                    journal.remove(Kind.BACKFILL, old.id().toString());
                });
    }

    private void save(Backfill backfill) {
        all.put(backfill.id(), backfill);
        journal.save(Kind.BACKFILL, backfill.id().toString(), backfill);
    }
}
