package dev.croniq.feature.reports;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.CalendarDefinition;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.schedule.Calendar;
import dev.croniq.schedule.EventSchedule;
import dev.croniq.schedule.EventSchedule.After;
import dev.croniq.schedule.Inputs;
import dev.croniq.schedule.Timetable;
import dev.croniq.schedule.Timetables;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The jobs that are chained to one, and which of their planned times belong together. For one thread at a time. */
public final class Chain {
    /**
     * One round of a step.
     *
     * @param inputs the runs that release it, but for those of jobs that have no planned times
     */
    record Link(PlannedRun step, ScheduleDefinition schedule, After after, List<PlannedRun> inputs) {}

    record Step(ScheduleDefinition schedule, After after) {}

    /** When the scheduler was asked. */
    final Instant asOf;

    private final Map<String, JobReport> jobs = new HashMap<>();
    private final Map<String, List<Inputs.Planned>> schedules = new HashMap<>();
    private final Map<String, List<Step>> followers = new HashMap<>();
    private final List<CalendarDefinition> calendars;
    private final Map<List<String>, Inputs> pairings = new HashMap<>();
    private final Map<String, Timetable> gates = new HashMap<>();
    private final Map<String, Set<String>> earlier = new HashMap<>();

    /** Made on the scheduler's thread. It keeps only copies. */
    public Chain(SchedulerView scheduler, String jobKey) {
        asOf = scheduler.now();
        calendars = scheduler.calendars();
        Stream.concat(Stream.of(jobKey), scheduler.stepsAround(jobKey).stream().flatMap(ChainStep::keys))
                .distinct()
                .forEach(key -> {
                    try {
                        add(scheduler.job(key));
                    } catch (OperationException gone) {
                        // A step may follow a job that was deleted, which has no times.
                    }
                });
    }

    /** The job's first planned time at this one or later, by its own schedules or those that it follows. */
    public Optional<Instant> timeFrom(String job, Instant from) {
        return pairing(List.of(job), from).roundFrom(from);
    }

    /** The planned runs that release this one. None if it is no step, or that is not the time of a round. */
    public List<PlannedRun> inputsOf(PlannedRun run) {
        return schedules.getOrDefault(run.job(), List.of()).stream()
                .flatMap(schedule -> schedule.cue() instanceof After after
                                && pairing(after.jobs(), run.at())
                                        .roundFrom(run.at())
                                        .equals(Optional.of(run.at()))
                        ? runsIn(run.at(), after).stream()
                        : Stream.empty())
                .toList();
    }

    /** The run, and all that lead to it, nearest first. */
    public Set<PlannedRun> upTo(PlannedRun run) {
        Set<PlannedRun> found = new LinkedHashSet<>(List.of(run));
        for (Deque<PlannedRun> open = new ArrayDeque<>(found); !open.isEmpty(); ) {
            inputsOf(open.remove()).stream().filter(found::add).forEach(open::add);
        }
        return found;
    }

    /** The jobs, each after those that it follows, and otherwise by key. */
    public List<String> inOrder() {
        Set<String> ordered = new LinkedHashSet<>();
        Set<String> seen = new HashSet<>();
        jobs.keySet().stream().sorted().forEach(key -> order(key, seen, ordered));
        return List.copyOf(ordered);
    }

    /** What releases the job, if it is a step. */
    public List<After> cuesOf(String job) {
        return stepsOf(job).stream().map(Step::after).toList();
    }

    List<Step> stepsOf(String job) {
        return schedules.getOrDefault(job, List.of()).stream()
                .flatMap(schedule -> schedule.cue() instanceof After after
                        ? Stream.of(new Step(schedule.definition(), after))
                        : Stream.empty())
                .toList();
    }

    List<Step> followersOf(String job) {
        return followers.getOrDefault(job, List.of());
    }

    /** The job, and all that it follows, directly or not. */
    Set<String> leadingTo(String job) {
        return earlier.computeIfAbsent(job, key -> {
            Set<String> found = new HashSet<>();
            order(key, new HashSet<>(), found);
            return found;
        });
    }

    boolean isPlanned(PlannedRun run) {
        return timeFrom(run.job(), run.at()).equals(Optional.of(run.at()));
    }

    /** For a run at one of its job's planned times. */
    Optional<Instant> roundOf(PlannedRun run, After after) {
        return pairing(after.jobs(), run.at()).roundOf(run.job(), run.at());
    }

    Optional<JobReport> job(String key) {
        return Optional.ofNullable(jobs.get(key));
    }

    /** The rounds that these runs lead to, directly or not, along the links that pass. */
    List<Link> after(Collection<PlannedRun> runs, Predicate<Link> passes) {
        List<Link> links = new ArrayList<>();
        Set<PlannedRun> seen = new HashSet<>(runs);
        for (Deque<PlannedRun> open = new ArrayDeque<>(runs); !open.isEmpty(); ) {
            PlannedRun run = open.remove();
            for (Step step : followers.getOrDefault(run.job(), List.of())) {
                roundWith(run, step).filter(passes).ifPresent(link -> {
                    links.add(link);
                    if (seen.add(link.step())) {
                        open.add(link.step());
                    }
                });
            }
        }
        return links;
    }

    /** Whether the step's bounds, window and calendar let it run for that round. None does while its calendar is gone. */
    boolean isOpen(Link link) {
        ScheduleDefinition schedule = link.schedule();
        Optional<CalendarDefinition> calendar = calendars.stream()
                .filter(candidate -> candidate.name().equals(schedule.calendar()))
                .findFirst();
        Instant at = link.step().at().truncatedTo(ChronoUnit.SECONDS);
        return (schedule.calendar() == null || calendar.isPresent())
                && gates.computeIfAbsent(
                                schedule.id(),
                                id -> Timetables.of(
                                        EventSchedule.gates(schedule),
                                        calendar.map(Calendar::of).orElse(null)))
                        .nextSlot(at.minusSeconds(1))
                        .filter(slot -> slot.at().equals(at) && slot.closedBy() == null)
                        .isPresent();
    }

    /** A pairing remembers every time that it was asked about. */
    void forgetTimes() {
        pairings.clear();
    }

    private void order(String job, Set<String> seen, Set<String> ordered) {
        if (jobs.containsKey(job) && seen.add(job)) {
            cuesOf(job).forEach(after -> after.jobs().forEach(input -> order(input, seen, ordered)));
            ordered.add(job);
        }
    }

    private void add(JobReport job) {
        List<Inputs.Planned> own = job.schedules().stream()
                .map(report -> new Inputs.Planned(
                        report.definition().value(),
                        report.timetable(),
                        EventSchedule.of(report.definition().value()),
                        null))
                .toList();
        jobs.put(job.job().key(), job);
        schedules.put(job.job().key(), own);
        for (Inputs.Planned schedule : own) {
            if (schedule.cue() instanceof After after) {
                after.jobs()
                        .forEach(key -> followers
                                .computeIfAbsent(key, none -> new ArrayList<>())
                                .add(new Step(schedule.definition(), after)));
            }
        }
    }

    /** With one job before it, or with a time that no schedule names, the step keeps that time. */
    private Optional<Link> roundWith(PlannedRun run, Step step) {
        After after = step.after();
        String key = step.schedule().jobKey();
        if (after.jobs().size() == 1 || !pairing(after.jobs(), run.at()).isPlanned(run.job(), run.at())) {
            List<PlannedRun> inputs = after.jobs().stream()
                    .map(job -> new PlannedRun(job, run.at()))
                    .toList();
            return Optional.of(new Link(new PlannedRun(key, run.at()), step.schedule(), after, inputs));
        }
        return pairing(after.jobs(), run.at())
                .roundOf(run.job(), run.at())
                .map(round -> new Link(new PlannedRun(key, round), step.schedule(), after, runsIn(round, after)));
    }

    private List<PlannedRun> runsIn(Instant round, After after) {
        return after.jobs().stream()
                .flatMap(job -> Stream.ofNullable(pairing(after.jobs(), round).timeIn(round, job))
                        .map(at -> new PlannedRun(job, at)))
                .toList();
    }

    private Inputs pairing(List<String> keys, Instant from) {
        return pairings.computeIfAbsent(
                keys, same -> new Inputs(keys, key -> schedules.getOrDefault(key, List.of()), from));
    }
}
