package dev.croniq.insights;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.croniq.feature.Host;
import dev.croniq.feature.reports.Backfilling;
import dev.croniq.feature.reports.Chain;
import dev.croniq.feature.reports.ChainStep;
import dev.croniq.feature.reports.ExecutionViews;
import dev.croniq.feature.reports.JobReport;
import dev.croniq.feature.reports.KeptHistory;
import dev.croniq.feature.reports.Maintenance;
import dev.croniq.feature.reports.PlannedRun;
import dev.croniq.feature.reports.SchedulerView;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Execution.State;
import dev.croniq.plugin.model.Ids;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.model.Skip;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Explanations.Explanation;
import dev.croniq.plugin.operations.Explanations.Reason;
import dev.croniq.plugin.store.ExecutionFilter;
import dev.croniq.plugin.store.ExecutionFilterBuilder;
import dev.croniq.plugin.store.History;
import dev.croniq.plugin.store.Revision;
import dev.croniq.schedule.EventSchedule;
import io.vertx.core.Future;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds out what became of one job at one time. What was recorded then comes first, and after it the schedules as they
 * stood then, so that no later edit changes the answer.
 */
final class Explainer {
    private static final int MOST_READ = 1000;
    private static final int RECENT = 50;

    private final Host host;
    private final History history;
    private final JobReport job;
    private final String key;
    private final Instant now;
    private final Maintenance maintenance;
    private final List<ChainStep> steps;
    private final ExplanationWording wording;
    private final Chain chain;
    private final List<Backfilling> backfills;

    /** Made on the scheduler's loop. It keeps only copies of what the engine holds. */
    Explainer(Host host, SchedulerView scheduler, Caller caller, String key) {
        this.host = host;
        this.history = host.store().history();
        this.job = scheduler.job(key);
        this.key = key;
        this.now = scheduler.now();
        this.maintenance = scheduler.maintenance();
        this.steps = scheduler.stepsAround(key).stream()
                .filter(step -> step.jobKey().equals(key))
                .toList();
        this.chain = new Chain(scheduler, key);
        this.backfills = scheduler.backfilling();
        this.wording = new ExplanationWording(job, now, chain, caller);
    }

    Future<Explanation> answer(@Nullable Instant at) {
        return ownSince()
                .compose(since -> (at == null ? present(since) : around(at))
                        .map(draft -> draft.execution() != null
                                        && draft.execution().createdAt().isBefore(since)
                                ? wording.ofEarlierJob(draft)
                                : draft))
                .compose(this::withWholeExecution)
                .compose(draft -> host.offLoop(() -> new Explanation(
                        key,
                        draft.scheduledFor(),
                        draft.reason(),
                        draft.message(),
                        draft.nextStep(),
                        draft.execution() == null
                                ? null
                                : ExecutionViews.of(
                                        draft.execution(), host.configuration().secrets()),
                        job.nextFire().orElse(null))));
    }

    /** A retired job has no definition to ask, and the refusal says all that holds for its fires and runs. */
    static Future<Explanation> ifRetired(String key, Throwable failure) {
        if (!(failure instanceof OperationException refusal) || !refusal.code().equals("job_retired")) {
            return Future.failedFuture(failure);
        }
        String nextStep = "Put it back, or cancel its runs now: croniq delete-job " + key;
        return Future.succeededFuture(new Explanation(
                key, null, Reason.RETIRED, "Nothing fires: " + refusal.getMessage() + ".", nextStep, null, null));
    }

    /** What was recorded before this time belongs to a job that was deleted, and had the same key. */
    private Future<Instant> ownSince() {
        Instant created = job.definition().createdAt();
        return history.revision(key, created).map(earlier -> earlier.isPresent() ? created : Instant.MIN);
    }

    /** The search reads outlines. */
    private Future<DraftExplanation> withWholeExecution(DraftExplanation draft) {
        Execution outline = draft.execution();
        return outline == null
                ? Future.succeededFuture(draft)
                : history.execution(outline.id())
                        .map(whole -> draft.withExecution(whole.filter(found -> found.state() == outline.state())
                                .orElse(outline)));
    }

    private Future<DraftExplanation> around(Instant at) {
        Instant from = at.truncatedTo(ChronoUnit.SECONDS);
        if (!at.equals(at.truncatedTo(ChronoUnit.MINUTES))) {
            return within(from, from.plusMillis(999));
        }
        return within(at, at)
                .compose(exact -> at.equals(exact.scheduledFor())
                        ? Future.succeededFuture(exact)
                        : within(at, at.plusMillis(59_999)));
    }

    private Future<DraftExplanation> within(Instant from, Instant to) {
        return between(from, to)
                .compose(draft -> draft.reason() == Reason.NOT_SCHEDULED && draft.scheduledFor() == null
                        ? unlessMoved(draft, from, to)
                        : Future.succeededFuture(draft))
                .map(draft -> withBackfill(draft, from, to));
    }

    /** A backfill queues only a few slots at a time, so the history knows nothing of the others. */
    private DraftExplanation withBackfill(DraftExplanation draft, Instant from, Instant to) {
        Instant at = draft.scheduledFor() != null || backfills.isEmpty()
                ? draft.scheduledFor()
                : chain.timeFrom(key, from).filter(time -> !time.isAfter(to)).orElse(null);
        Execution known = draft.execution();
        return backfills.stream()
                .filter(backfill -> at != null && backfill.willRun(chain.upTo(new PlannedRun(key, at))))
                .filter(backfill -> known == null
                        || (known.state().finished()
                                && !backfill.id().equals(known.overrides().backfillId())))
                .findFirst()
                .map(backfill -> wording.inBackfill(draft, requireNonNull(at), backfill))
                .orElse(draft);
    }

    /** A timetable has no slot where a time was moved away from. */
    private Future<DraftExplanation> unlessMoved(DraftExplanation unplanned, Instant from, Instant to) {
        return history.revision(key, to)
                .compose(revision ->
                        host.offLoop(() -> revision.flatMap(found -> PlannedTime.movedFrom(found, job, from, to))))
                .compose(moved -> moved.map(slot -> {
                            Instant target = requireNonNull(slot.movedTo());
                            return between(target, target).map(there -> wording.moved(slot, target, there));
                        })
                        .orElseGet(() -> Future.succeededFuture(unplanned)));
    }

    /** What became of the last planned time, unless something stands in the way of all that follow. */
    private Future<DraftExplanation> present(Instant since) {
        Optional<DraftExplanation> stopped = wording.stopped(maintenance);
        if (stopped.isPresent()) {
            return Future.succeededFuture(stopped.get());
        }
        ExecutionFilter recent = ExecutionFilterBuilder.builder(ExecutionFilter.newest(RECENT))
                .jobKey(key)
                .build();
        return history.outlines(recent)
                .compose(executions -> history.skips(key, null, now, 1)
                        .compose(skips -> Stream.of(
                                        executions.stream()
                                                .filter(run -> !run.createdAt().isBefore(since) && hasComeDue(run))
                                                .map(Execution::scheduledFor),
                                        skips.stream()
                                                .filter(skip ->
                                                        !Ids.timeOf(skip.id()).isBefore(since)
                                                                && !skip.to().isAfter(now))
                                                .map(Skip::to),
                                        lastFires())
                                .flatMap(times -> times)
                                .max(Comparator.naturalOrder())
                                .filter(time -> job.job().mode() != Job.Mode.EPHEMERAL)
                                .map(time -> between(time, time).map(this::unlessAwaitingJobs))
                                .orElseGet(() -> host.offLoop(
                                        () -> steps.isEmpty() ? wording.nothingYet() : wording.awaiting(steps)))));
    }

    /** One that has started counts even if the clock has stepped back since. */
    private boolean hasComeDue(Execution run) {
        return run.claim() != null || !run.scheduledFor().isAfter(now);
    }

    /** The newest executions may all be a backfill's. */
    private Stream<Instant> lastFires() {
        return job.schedules().stream()
                .map(schedule -> schedule.cursor().lastFiredAt())
                .filter(Objects::nonNull);
    }

    /** That its last run succeeded does not tell why a step has not run since. */
    private DraftExplanation unlessAwaitingJobs(DraftExplanation last) {
        Execution execution = last.execution();
        boolean done = execution != null && execution.state() == State.COMPLETED;
        return done && !steps.isEmpty()
                ? wording.awaiting(steps).and(last.message()).withExecution(execution)
                : last;
    }

    private Future<DraftExplanation> between(Instant from, Instant to) {
        return history.revision(key, to)
                .compose(stored -> beforeRetirement(stored, from, to))
                .compose(stored -> host.offLoop(() -> between(from, to, stored)))
                .compose(draft -> draft);
    }

    /** What a retired job skipped was planned by the schedules that it had before. */
    private Future<Optional<Revision>> beforeRetirement(Optional<Revision> stored, Instant from, Instant to) {
        if (stored.isEmpty() || !stored.get().removed()) {
            return Future.succeededFuture(stored);
        }
        return history.skips(key, from, to, 1)
                .compose(skips -> skips.isEmpty()
                        ? Future.succeededFuture(stored)
                        : history.revision(key, Ids.timeOf(stored.get().id())));
    }

    private Future<DraftExplanation> between(Instant from, Instant to, Optional<Revision> stored) {
        Optional<Revision> revision = stored.filter(found -> !found.removed());
        // A revision holds for the times after it.
        Instant revised = stored.map(found -> Ids.timeOf(found.id())).orElse(Instant.MIN);
        Optional<PlannedTime> slot = revision.flatMap(
                found -> PlannedTime.within(found, job, Collections.max(List.of(from, revised.plusMillis(1))), to));
        if (slot.isPresent() && slot.get().at().isAfter(to)) {
            // A trigger's run for this very time is nearer to the question than a fire that a spread delays.
            Instant delayed = slot.get().at();
            return history.plannedFor(key, from, to, MOST_READ)
                    .compose(runs -> runs.isEmpty() ? between(delayed, delayed) : ofExecutions(runs, List.of()));
        }
        Instant first = slot.map(PlannedTime::at).orElse(from);
        Instant last = slot.map(PlannedTime::at).orElse(to);
        return history.plannedFor(key, first, last, MOST_READ)
                .compose(executions -> history.skips(key, first, last, MOST_READ)
                        .compose(skips -> {
                            List<Skip> own = skips.stream()
                                    .filter(skip -> slot.map(found -> isOf(skip, found.scheduleId()))
                                            .orElseGet(() -> isOfCue(skip, revision) || isMovedInto(skip, from)))
                                    .toList();
                            if (!executions.isEmpty()) {
                                return ofExecutions(executions, own);
                            }
                            boolean editedMeanwhile = slot.isEmpty() && own.isEmpty() && !revised.isBefore(from);
                            return editedMeanwhile
                                    ? beforeEdit(from, revised, revision)
                                    : stored.isPresent() && revision.isEmpty()
                                            ? Future.succeededFuture(wording.removed(from, revised))
                                            : withoutExecution(revision, slot, own, from);
                        }));
    }

    /** The start of the range falls under an earlier revision, which may have planned a time there. */
    private Future<DraftExplanation> beforeEdit(Instant from, Instant edit, Optional<Revision> after) {
        return between(from, edit)
                .compose(before -> before.scheduledFor() != null || after.isEmpty()
                        ? Future.succeededFuture(before)
                        : withoutExecution(after, Optional.empty(), List.of(), from));
    }

    /** A stretch covers the times between its slots too, and only a schedule without slots cannot tell them apart. */
    private static boolean isOfCue(Skip skip, Optional<Revision> revision) {
        return revision.stream()
                .flatMap(found -> found.schedules().stream())
                .anyMatch(schedule -> isOf(skip, schedule.id()) && EventSchedule.of(schedule) != null);
    }

    /** An edit of a calendar can move a fire to a time that has passed, which no schedule of that time names. */
    private static boolean isMovedInto(Skip skip, Instant from) {
        return skip.reason() == Skip.Reason.CLOSED
                && skip.count() == 1
                && !skip.from().isBefore(from);
    }

    /** The ids of a Croniqfile's schedules hold the job's key, which may have changed in between. */
    private static boolean isOf(Skip skip, String scheduleId) {
        return ScheduleDefinition.renamedId(scheduleId, any -> "")
                .equals(ScheduleDefinition.renamedId(skip.scheduleId(), any -> ""));
    }

    private Future<DraftExplanation> withoutExecution(
            Optional<Revision> revision, Optional<PlannedTime> slot, List<Skip> skips, Instant asked) {
        Instant at = slot.map(PlannedTime::at).orElse(asked);
        if (slot.isPresent() && slot.get().closedBy() != null) {
            return Future.succeededFuture(wording.closed(slot.get()));
        }
        if (!skips.isEmpty()) {
            // With no slots, only a step's rounds and the ends of a stretch are known to be times at which it was to
            // fire.
            Skip skip = skips.get(0);
            Instant end =
                    skip.to().isBefore(asked.plusSeconds(60)) && skip.from().isBefore(asked) ? skip.to() : skip.from();
            Instant fire = slot.isPresent()
                    ? at
                    : chain.timeFrom(key, asked)
                            .filter(round -> round.isBefore(asked.plusSeconds(60))
                                    && !round.isBefore(skip.from())
                                    && !round.isAfter(skip.to()))
                            .orElse(end);
            return Future.succeededFuture(wording.skipped(fire, skip));
        }
        if (slot.isPresent() && at.isAfter(now)) {
            return Future.succeededFuture(wording.upcoming(at, maintenance));
        }
        if (slot.isPresent() && revision.orElseThrow().ephemeral()) {
            return Future.succeededFuture(wording.ephemeral());
        }
        return KeptHistory.since(job.job(), history, host.configuration().retention(), now)
                .map(kept -> {
                    boolean knownUnplanned = revision.isPresent()
                            && slot.isEmpty()
                            && revision.get().schedules().stream()
                                    .allMatch(schedule -> EventSchedule.of(schedule) == null);
                    if (at.isBefore(kept)
                            && !knownUnplanned
                            && !at.isBefore(job.definition().createdAt())) {
                        return wording.forgotten(at, kept);
                    }
                    if (slot.isPresent()) {
                        // Every slot is recorded, but for one that passed in an outage at whose end the schedule
                        // changed.
                        return wording.skipped(
                                at, Skip.Reason.MISSED, "its schedule had changed when the server came back");
                    }
                    return revision.map(found -> wording.unplanned(at, PlannedTime.describe(found, job), found))
                            .map(draft -> draft.reason() == Reason.WAITING_FOR_JOBS && !steps.isEmpty()
                                    ? draft.and(wording.awaiting(steps).message())
                                    : draft)
                            .orElseGet(() -> wording.absent(at));
                });
    }

    /** Of one planned time: the last attempt on each runner counts, and of those the one that went worst. */
    private Future<DraftExplanation> ofExecutions(List<Execution> executions, List<Skip> skips) {
        Instant at = executions.get(0).scheduledFor();
        Map<String, Execution> lastByRunner = new TreeMap<>();
        executions.stream()
                .filter(execution -> execution.scheduledFor().equals(at))
                .forEach(execution -> lastByRunner.put(
                        requireNonNullElse(execution.overrides().runnerId(), ""), execution));
        Execution worst = Collections.min(lastByRunner.values(), Comparator.comparing(Explainer::trouble));
        long succeeded = lastByRunner.values().stream()
                .filter(execution -> execution.state() == State.COMPLETED)
                .count();
        Optional<DraftExplanation> skipped = skips.stream()
                .filter(skip ->
                        skip.reason() != Skip.Reason.INCOMPLETE && !at.isBefore(skip.from()) && !at.isAfter(skip.to()))
                .findFirst()
                .map(skip -> wording.skipped(at, skip));
        String elsewhere =
                "In all, it succeeded on %s.".formatted(succeeded == 1 ? "1 runner" : succeeded + " runners");
        boolean backfilled = worst.overrides().backfillId() != null;
        if (skipped.isPresent()
                && worst.overrides().runnerId() != null
                && !backfilled
                && worst.state() == State.COMPLETED) {
            return Future.succeededFuture(skipped.get().and(elsewhere));
        }
        return host.read(scheduler -> scheduler.obstacle(worst.id()))
                .map(obstacle -> wording.of(worst, obstacle.orElse(null)))
                .map(draft -> backfilled && draft.reason() == Reason.WAITING_FOR_LIMIT ? unlessPaused(draft) : draft)
                .compose(draft -> withLateness(draft, firstAttempt(worst, executions), worst))
                .map(draft -> lastByRunner.size() > 1 && succeeded > 0 ? draft.and(elsewhere) : draft)
                .map(draft -> backfilled && skipped.isPresent()
                        ? draft.withMessage(skipped.get().message()).and(draft.message())
                        : draft);
    }

    /** A pause holds a backfill as a limit would, but it takes a person to end it. */
    private DraftExplanation unlessPaused(DraftExplanation waiting) {
        return wording.stopped(maintenance)
                .filter(stop -> stop.reason() == Reason.PAUSED)
                .map(pause -> waiting.withReason(Reason.PAUSED)
                        .withNextStep(pause.nextStep())
                        .and(pause.message()))
                .orElse(waiting);
    }

    private Future<DraftExplanation> withLateness(DraftExplanation draft, Execution first, Execution last) {
        Instant due = Lateness.dueAt(first);
        Instant started = last.claim() == null ? due : last.claim().at();
        return host.read(HoldupRecorder.class, recorder -> new ArrayList<>(recorder.of(key)))
                .compose(holdups -> addRetirements(holdups, due, started, RECENT))
                .map(holdups -> wording.withLateness(draft, first, last, holdups));
    }

    /** A waiting run outlasts a removal of its job only if that was a retirement. Looks at so many revisions at most. */
    private Future<List<Holdup>> addRetirements(List<Holdup> holdups, Instant from, Instant to, int most) {
        if (!to.isAfter(from) || most == 0) {
            return Future.succeededFuture(holdups);
        }
        return history.revision(key, to).compose(revision -> {
            Instant since = revision.map(found -> Ids.timeOf(found.id())).orElse(from);
            if (revision.filter(Revision::removed).isPresent()) {
                holdups.add(new Holdup(Holdup.ALL, "", "the job was retired", since, to));
            }
            return addRetirements(holdups, from, since, most - 1);
        });
    }

    private static Execution firstAttempt(Execution last, List<Execution> executions) {
        return executions.stream()
                .filter(earlier -> earlier.id().equals(last.parentId())
                        && (earlier.attempt() < last.attempt() || last.origin() == Execution.Origin.SNOOZE))
                .findAny()
                .map(earlier -> firstAttempt(earlier, executions))
                .orElse(last);
    }

    private static int trouble(Execution execution) {
        return switch (execution.state()) {
            case QUEUED, SNOOZED -> 0;
            case FAILED, DEAD, CANCELLED -> 1;
            case CLAIMED -> 2;
            case COMPLETED -> 3;
        };
    }
}
