package dev.croniq.schedule;

import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Renames;
import dev.croniq.schedule.EventSchedule.After;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** All steps that follow several jobs, and what they may still expect of those. */
public final class FanIns {
    /** Only the head of a job's queue is looked at, so that a long one does not slow each result. */
    private static final int MOST_RUNS = 1000;

    /** What is to come of a job and of those that lead to it. Backfills do not count toward the earliest. */
    private record Outlook(Set<Instant> underWay, Instant earliest, Instant nextSlot) {}

    private final FanIn.Surroundings around;
    private final Map<String, FanIn> bySchedule = new TreeMap<>();

    /** Holds for one call only. */
    private final Map<String, Outlook> outlooks = new HashMap<>();

    public FanIns(FanIn.Surroundings around) {
        this.around = around;
    }

    public void restore(Round round) {
        of(round.scheduleId()).restore(round);
    }

    public void rename(Renames renames) {
        List<Round> rounds = bySchedule.values().stream().flatMap(FanIn::rounds).toList();
        bySchedule.clear();
        for (Round old : rounds) {
            Round round = old.renamed(renames);
            restore(round);
            if (!round.equals(old)) {
                around.remove(old);
                around.save(round);
            }
        }
    }

    /** Answers the step's planned time, if this result releases it. */
    public Optional<Instant> hear(
            String scheduleId,
            After after,
            String job,
            Instant time,
            Execution.State result,
            boolean replay,
            FanIn.Standing standing) {
        if (after.jobs().size() == 1) {
            return Optional.of(time).filter(same -> after.on().isMetBy(result));
        }
        outlooks.clear();
        return of(scheduleId).hear(after, job, time, result, replay, standing);
    }

    /** For a step that a backfill starts itself. */
    public void close(String scheduleId, Instant round) {
        Optional.ofNullable(bySchedule.get(scheduleId)).ifPresent(step -> step.close(round));
    }

    /** The jobs that the step's newest round lacks, or all if it was released. */
    public List<String> missing(String scheduleId, After after) {
        FanIn step = bySchedule.get(scheduleId);
        return step == null ? after.jobs() : step.missing(after);
    }

    /**
     * Records the rounds that nothing will complete.
     *
     * @param steps all that are defined, by schedule id
     */
    public void sweep(Map<String, After> steps) {
        outlooks.clear();
        steps.forEach((id, after) -> {
            if (after.jobs().size() > 1) {
                of(id);
            }
        });
        bySchedule.forEach((id, step) -> step.sweep(steps.get(id)));
        bySchedule
                .entrySet()
                .removeIf(step -> step.getValue().isEmpty()
                        && (!steps.containsKey(step.getKey())
                                || steps.get(step.getKey()).jobs().size() == 1));
    }

    /** The first planned time of the job, or of one that leads to it, that has not ended. */
    Instant earliest(String job) {
        return outlooks.computeIfAbsent(job, this::look).earliest();
    }

    /** The first of those times that has not fired. */
    Instant nextSlot(String job) {
        return outlooks.computeIfAbsent(job, this::look).nextSlot();
    }

    /** The planned times of the unfinished runs of the job, and of those that lead to it. */
    Set<Instant> underWay(String job) {
        return outlooks.computeIfAbsent(job, this::look).underWay();
    }

    /** Whether the job's run for that time may yet end, even if it does not exist so far. */
    boolean mayCome(String job, Instant planned) {
        return planned.isAfter(around.now())
                || underWay(job).contains(planned)
                || !earliest(job).isAfter(planned);
    }

    private FanIn of(String scheduleId) {
        return bySchedule.computeIfAbsent(scheduleId, id -> new FanIn(id, around, this));
    }

    private Outlook look(String start) {
        Set<Instant> underWay = new HashSet<>();
        Instant earliest = Instant.MAX;
        Instant nextSlot = Instant.MAX;
        Set<String> seen = new HashSet<>(Set.of(start));
        for (Deque<String> open = new ArrayDeque<>(seen); !open.isEmpty(); ) {
            String job = open.remove();
            for (Execution run : around.runs(job).limit(MOST_RUNS).toList()) {
                if (!run.state().finished()) {
                    underWay.add(run.scheduledFor());
                    earliest = earlier(earliest, run.overrides().backfillId() == null ? run.scheduledFor() : null);
                }
            }
            for (Inputs.Planned schedule : around.schedules(job)) {
                nextSlot = earlier(
                        nextSlot,
                        schedule.next() == null ? null : schedule.next().at());
                schedule.followed().stream().filter(seen::add).forEach(open::add);
                FanIn step = bySchedule.get(schedule.definition().id());
                if (step != null) {
                    step.waiting().forEach(underWay::add);
                }
            }
        }
        return new Outlook(underWay, earlier(earliest, nextSlot), nextSlot);
    }

    private static Instant earlier(Instant one, @Nullable Instant other) {
        return other != null && other.isBefore(one) ? other : one;
    }
}
