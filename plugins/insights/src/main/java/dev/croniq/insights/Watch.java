package dev.croniq.insights;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.croniq.feature.reports.JobReport;
import dev.croniq.feature.reports.Maintenance;
import dev.croniq.feature.reports.Needs;
import dev.croniq.feature.reports.RunnerReport;
import dev.croniq.feature.reports.UsualDuration;
import dev.croniq.feature.turns.JobView;
import dev.croniq.feature.turns.Participant;
import dev.croniq.feature.turns.RunView;
import dev.croniq.feature.turns.Turn;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.Texts;
import dev.croniq.plugin.model.Event;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Renames;
import dev.croniq.plugin.model.Skip;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Notes what goes wrong with jobs as it happens, so that asking later searches neither the history nor the scheduler. */
final class Watch implements Participant {
    static final String KIND = "attention-mark";

    /** How long a mark outlasts its job, which may come back, or counts for a job that no schedule will start again. */
    static final Duration LINGER = Duration.ofDays(7);

    private static final int LONGEST_DETAIL = 500;

    /**
     * The scheduler at one moment, for any thread.
     *
     * @param starting whether runners have yet to find this term
     * @param marks by job and id; no copy, since they may be many
     * @param choosy by job, its longest-waiting run if that asks more of a runner than the job does
     */
    record Sight(
            Instant now,
            Instant termBegan,
            boolean starting,
            List<RunnerReport> runners,
            Maintenance maintenance,
            @Nullable Instant memoryFullSince,
            Map<String, Map<String, Mark>> marks,
            Map<String, Overlong> overlong,
            Map<String, Choosy> choosy) {}

    record Overlong(Execution execution, @Nullable UsualDuration usual) {}

    record Choosy(UUID executionId, Needs needs, Instant since) {}

    private final Turn turn;
    private final long termStart;
    private final Instant termBegan;
    private final Map<String, Map<String, Mark>> marks = new ConcurrentHashMap<>();
    private final Set<JobView> running = new HashSet<>();
    private final Set<JobView> choosy = new HashSet<>();
    private @Nullable Instant memoryFullSince;
    private boolean knowsInheritedRuns;
    private long tidyAt;

    Watch(Turn turn, Saved saved) {
        this.turn = turn;
        termStart = turn.monotonic();
        termBegan = turn.now();
        tidyAt = termStart;
        saved.each(KIND, Mark.class, (id, mark) -> {
            requireNonNull(mark.kind(), "it has no kind");
            requireNonNull(mark.since(), "it has no start");
            requireNonNull(mark.last(), "it has no end");
            requireNonNull(mark.detail(), "it has no detail");
            marksOf(mark.jobKey()).put(id, mark);
        });
    }

    Sight look() {
        findInheritedRuns();
        Map<String, Overlong> overlong = new HashMap<>();
        for (JobView job : running) {
            RunView run = job.longestRunning();
            if (run != null && run.isOverlong(turn.now())) {
                overlong.put(job.key(), new Overlong(run.execution(), job.usualDuration()));
            }
        }
        Map<String, Choosy> waiting = new HashMap<>();
        for (JobView job : choosy) {
            RunView run = job.longestWaiting();
            if (run != null && isChoosy(run)) {
                waiting.put(
                        job.key(),
                        new Choosy(run.execution().id(), run.needs(), Instant.ofEpochMilli(run.dueSinceMillis())));
            }
        }
        return new Sight(
                turn.now(),
                termBegan,
                turn.monotonic() - termStart < turn.lease().toMillis(),
                turn.scheduler().runners(),
                turn.scheduler().maintenance(),
                memoryFullSince,
                Collections.unmodifiableMap(marks),
                overlong,
                waiting);
    }

    @Override
    public void review() {
        findInheritedRuns();
        memoryFullSince = turn.scheduler().isMemoryFull() ? requireNonNullElse(memoryFullSince, turn.now()) : null;
        for (Event event : turn.events()) {
            if (event instanceof Event.FiresSkipped skipped) {
                note(skipped.skip());
            }
        }
        turn.runs().forEach(this::note);
    }

    @Override
    public void rename(Renames renames) {
        renames.keys().forEach((from, to) -> {
            List.copyOf(marks.getOrDefault(to, Map.of()).values()).forEach(this::remove);
            for (Mark mark : List.copyOf(marks.getOrDefault(from, Map.of()).values())) {
                remove(mark);
                add(mark.of(to));
            }
        });
    }

    @Override
    public long wakeAt() {
        return tidyAt;
    }

    @Override
    public void wake() {
        tidyAt = turn.monotonic() + Duration.ofHours(1).toMillis();
        Instant old = turn.now().minus(LINGER);
        marks.values().stream()
                .flatMap(own -> own.values().stream())
                .filter(mark -> mark.last().isBefore(old) && job(mark.jobKey()).isEmpty())
                .toList()
                .forEach(this::remove);
    }

    /** A participant is made before its term has jobs. */
    private void findInheritedRuns() {
        if (knowsInheritedRuns) {
            return;
        }
        knowsInheritedRuns = true;
        for (JobView job : turn.jobs()) {
            if (job.longestRunning() != null) {
                running.add(job);
            }
            if (job.hasDue() && isChoosy(job.longestWaiting())) {
                choosy.add(job);
            }
        }
    }

    private void note(Skip skip) {
        String why = switch (skip.reason()) {
            case MISSED -> "the scheduler was away";
            case QUEUE_FULL -> "the queue was full" + (skip.detail() == null ? "" : " (" + skip.detail() + ")");
            case RETIRED -> "the job was missing from its file or code";
            case MAINTENANCE -> firesOnce(skip) ? "maintenance was on" : null;
            default -> null;
        };
        if (why != null) {
            Instant since = skip.from().isBefore(turn.now()) ? skip.from() : turn.now();
            add(new Mark(
                    Mark.Kind.DROPPED, skip.jobKey(), null, since, turn.now(), dropped(skip.to(), why), null, null));
        }
    }

    private void note(RunView run) {
        Execution execution = run.execution();
        JobView job = run.job();
        if (execution.state() == Execution.State.QUEUED) {
            if (isChoosy(run)) {
                choosy.add(job);
            }
            return;
        }
        if (!choosy.isEmpty() && !job.hasDue()) {
            choosy.remove(job);
        }
        if (execution.state() == Execution.State.CLAIMED) {
            running.add(job);
            return;
        }
        if (job.longestRunning() == null) {
            running.remove(job);
        }
        ended(run, requireNonNull(execution.outcome()));
    }

    private void ended(RunView run, Execution.Outcome outcome) {
        Execution execution = run.execution();
        String error = Texts.cut(
                requireNonNullElse(outcome.error(), "it gave no cause").strip(), LONGEST_DETAIL);
        if (execution.state() == Execution.State.COMPLETED) {
            Map<String, Mark> own = marks.get(execution.jobKey());
            if (own != null) {
                own.values().stream().filter(mark -> mends(run, mark)).toList().forEach(this::remove);
            }
        } else if (outcome.expired()) {
            add(markOf(run, Mark.Kind.DROPPED, null, dropped(execution.scheduledFor(), error)));
        } else if (execution.state() != Execution.State.CANCELLED && outcome.retryId() == null && !run.isBackfill()) {
            Mark mark = markOf(run, Mark.Kind.FAILED, run.pinnedTo(), error);
            // An ephemeral job must not cost a write for each run, so the first of its failures stands for all.
            if (!run.isEphemeral() || !marksOf(mark.jobKey()).containsKey(mark.id())) {
                add(mark);
            }
        }
    }

    private static boolean mends(RunView success, Mark mark) {
        return switch (mark.kind()) {
            case FAILED ->
                success.makesGood(mark.failedFor())
                        && (mark.runnerId() == null
                                || !success.job().job().routing().each()
                                || mark.runnerId().equals(success.pinnedTo()));
            // A run that was in the full queue already is no sign that there is room again.
            case DROPPED ->
                !success.execution().createdAt().isBefore(mark.last().truncatedTo(ChronoUnit.MILLIS));
        };
    }

    private Mark markOf(RunView run, Mark.Kind kind, @Nullable String runnerId, String detail) {
        UUID id = run.isEphemeral() ? null : run.execution().id();
        Instant failedFor =
                kind == Mark.Kind.FAILED && id != null ? run.execution().scheduledFor() : null;
        return new Mark(kind, run.job().key(), runnerId, turn.now(), turn.now(), detail, id, failedFor);
    }

    private void add(Mark fresh) {
        Mark mark = marksOf(fresh.jobKey()).merge(fresh.id(), fresh, (earlier, later) -> later.continuing(earlier));
        turn.save(KIND, mark.id(), mark);
    }

    private void remove(Mark mark) {
        Map<String, Mark> own = marksOf(mark.jobKey());
        own.remove(mark.id());
        if (own.isEmpty()) {
            marks.remove(mark.jobKey());
        }
        turn.remove(KIND, mark.id());
    }

    private Map<String, Mark> marksOf(String jobKey) {
        return marks.computeIfAbsent(jobKey, key -> new ConcurrentHashMap<>(2));
    }

    private boolean firesOnce(Skip skip) {
        return job(skip.jobKey()).stream()
                .flatMap(job -> job.schedules().stream())
                .map(schedule -> schedule.definition().value())
                .anyMatch(schedule -> schedule.id().equals(skip.scheduleId())
                        && schedule.expression().regionMatches(true, 0, "once", 0, 4));
    }

    private Optional<JobReport> job(String key) {
        try {
            return Optional.of(turn.scheduler().job(key));
        } catch (OperationException gone) {
            return Optional.empty();
        }
    }

    private static boolean isChoosy(@Nullable RunView run) {
        return run != null
                && (run.pinnedTo() != null
                        || !run.execution().overrides().require().isEmpty());
    }

    private static String dropped(Instant planned, String why) {
        return "the last was planned for " + planned.truncatedTo(ChronoUnit.SECONDS) + "; " + why;
    }
}
