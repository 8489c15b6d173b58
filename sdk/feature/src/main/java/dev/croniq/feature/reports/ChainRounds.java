package dev.croniq.feature.reports;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.reverseOrder;

import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.store.ExecutionFilter;
import dev.croniq.plugin.store.History;
import dev.croniq.schedule.EventSchedule.After;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rounds of a job's chain in the history. Schedules say which planned times belong together. For runs that were
 * triggered, the newest executions do: a step names the run that released it. For one thread at a time.
 */
public final class ChainRounds {
    private static final int RECENT = 60;
    private static final int MOST_ROUNDS = 30;
    private static final int MOST_ATTEMPTS = 1000;

    private final History history;
    private final Worker worker;
    private final Chain chain;
    private final String jobKey;
    /** By job, newest first. */
    private final Map<String, List<Execution>> recent = new HashMap<>();

    private final Map<String, List<Instant>> timesByJob = new HashMap<>();

    private ChainRounds(History history, Worker worker, Chain chain, String jobKey) {
        this.history = history;
        this.worker = worker;
        this.chain = chain;
        this.jobKey = jobKey;
    }

    public static Future<ChainRounds> read(History history, Worker worker, Chain chain, String jobKey) {
        ChainRounds rounds = new ChainRounds(history, worker, chain, jobKey);
        Future<?> done = Future.succeededFuture();
        for (String key : chain.inOrder()) {
            done = done.compose(next ->
                            history.outlines(ExecutionFilter.newest(RECENT).withJobKey(key)))
                    .map(runs -> rounds.recent.put(key, runs));
        }
        return done.map(rounds);
    }

    /** The newest rounds, as far as the newest executions tell. Newest first. It may take long. */
    public List<ChainRound> newest() {
        return timesOf(jobKey).stream()
                .map(at -> {
                    Map<String, Instant> times = timesIn(at);
                    Map<String, List<Execution>> runs = new HashMap<>();
                    times.forEach((key, time) -> {
                        List<Execution> found =
                                new ArrayList<>(runsAt(key, time).toList());
                        Collections.reverse(found);
                        runs.put(key, found);
                    });
                    return new ChainRound(chain, at, times, runs);
                })
                .toList();
    }

    /** @param asked a whole second or minute stands for a round within it; null asks for the newest, if there is any */
    public Future<Optional<ChainRound>> at(@Nullable Instant asked) {
        return worker.offLoop(() -> choose(asked).map(at -> new ChainRound(chain, at, timesIn(at), new HashMap<>())))
                .compose(round -> {
                    Future<?> done = Future.succeededFuture();
                    for (var time :
                            round.map(ChainRound::times).orElse(Map.of()).entrySet()) {
                        done = done.compose(next -> history.plannedFor(
                                        time.getKey(), time.getValue(), time.getValue(), MOST_ATTEMPTS))
                                .map(runs -> round.orElseThrow().runs().put(time.getKey(), runs));
                    }
                    return done.map(round);
                });
    }

    private Optional<Instant> choose(@Nullable Instant asked) {
        List<Instant> known = timesOf(jobKey);
        if (asked == null) {
            return known.stream().findFirst();
        }
        return Stream.of(ChronoUnit.MILLIS, ChronoUnit.SECONDS, ChronoUnit.MINUTES)
                .flatMap(
                        unit -> known.stream().filter(at -> at.truncatedTo(unit).equals(asked)))
                .findFirst()
                .or(() -> Optional.of(asked.truncatedTo(ChronoUnit.MILLIS)));
    }

    /** A step that never ran has the rounds of the jobs before it. */
    private List<Instant> timesOf(String key) {
        // The empty entry ends a cycle.
        if (timesByJob.putIfAbsent(key, List.of()) == null) {
            List<Instant> times = new ArrayList<>(dueTimes(key).toList());
            for (After after : chain.cuesOf(key)) {
                for (String input : after.jobs()) {
                    for (Instant at : timesOf(input)) {
                        stepTime(new PlannedRun(input, at), key, after).ifPresent(times::add);
                    }
                }
            }
            timesByJob.put(
                    key,
                    times.stream()
                            .distinct()
                            .sorted(reverseOrder())
                            .limit(MOST_ROUNDS)
                            .toList());
        }
        return timesByJob.getOrDefault(key, List.of());
    }

    /** What leads to a run is settled before what follows it, which is the less certain. */
    private Map<String, Instant> timesIn(Instant at) {
        Map<String, Instant> times = new HashMap<>(Map.of(jobKey, at));
        for (Deque<PlannedRun> open = new ArrayDeque<>(List.of(new PlannedRun(jobKey, at))); !open.isEmpty(); ) {
            PlannedRun run = open.remove();
            for (After after : chain.cuesOf(run.job())) {
                for (String input : after.jobs()) {
                    if (recent.containsKey(input) && !times.containsKey(input)) {
                        Instant time = inputTime(run, after, input);
                        times.put(input, time);
                        open.addFirst(new PlannedRun(input, time));
                    }
                }
            }
            for (Chain.Step step : chain.followersOf(run.job())) {
                String key = step.schedule().jobKey();
                if (!times.containsKey(key)) {
                    stepTime(run, key, step.after()).ifPresent(time -> {
                        times.put(key, time);
                        open.addLast(new PlannedRun(key, time));
                    });
                }
            }
        }
        return times;
    }

    private Instant inputTime(PlannedRun step, After after, String input) {
        if (after.jobs().size() == 1) {
            return step.at();
        }
        List<PlannedRun> planned = chain.inputsOf(step);
        return runsAt(step.job(), step.at())
                .flatMap(run -> runsOf(input).filter(parent -> parent.id().equals(run.parentId())))
                .map(Execution::scheduledFor)
                .findFirst()
                .or(() -> planned.stream()
                        .filter(run -> run.job().equals(input))
                        .map(PlannedRun::at)
                        .findFirst())
                .or(() -> !standsAlone(input, after)
                        ? Optional.empty()
                        : planned.isEmpty() ? lastUnused(input, step) : nearest(input, step.at()))
                .orElse(step.at());
    }

    /** None if the run is in no round of the step, as most runs of an hourly job beside a daily one. */
    private Optional<Instant> stepTime(PlannedRun run, String step, After after) {
        if (after.jobs().size() == 1) {
            return Optional.of(run.at());
        }
        Optional<Instant> released = runsAt(run.job(), run.at())
                .flatMap(parent -> runsOf(step).filter(child -> parent.id().equals(child.parentId())))
                .map(Execution::scheduledFor)
                .findFirst();
        if (released.isPresent() || chain.isPlanned(run)) {
            return released.or(() -> chain.roundOf(run, after));
        }
        Stream<PlannedRun> partners = after.jobs().stream()
                .filter(other -> !other.equals(run.job()) && standsAlone(other, after))
                .flatMap(other -> nearest(other, run.at()).map(at -> new PlannedRun(other, at)).stream())
                .filter(partner -> nearest(run.job(), partner.at()).equals(Optional.of(run.at())));
        // A run of a job with times of its own joins a planned round only by releasing it, which was asked above.
        boolean timeless = chain.timeFrom(run.job(), run.at()).isEmpty();
        return Stream.concat(
                        Stream.of(run.at()),
                        partners.filter(partner -> timeless || !chain.isPlanned(partner))
                                .map(PlannedRun::at))
                .max(naturalOrder());
    }

    /** Branches of one job share its times. Jobs that are triggered apart do not. */
    private boolean standsAlone(String input, After after) {
        return after.jobs().stream()
                .filter(other -> !other.equals(input))
                .allMatch(other -> Collections.disjoint(chain.leadingTo(other), chain.leadingTo(input)));
    }

    /** The job's last run up to the step's time, unless the step has run for an earlier round since. */
    private Optional<Instant> lastUnused(String input, PlannedRun step) {
        return dueTimes(input)
                .filter(at -> !at.isAfter(step.at()) && !chain.isPlanned(new PlannedRun(input, at)))
                .max(naturalOrder())
                .filter(at -> dueTimes(step.job()).noneMatch(ran -> !ran.isBefore(at) && ran.isBefore(step.at())));
    }

    private Optional<Instant> nearest(String key, Instant time) {
        return dueTimes(key).min(comparing(at -> Duration.between(at, time).abs()));
    }

    private Stream<Instant> dueTimes(String key) {
        return runsOf(key)
                .filter(run -> run.claim() != null || !run.scheduledFor().isAfter(chain.asOf))
                .map(Execution::scheduledFor);
    }

    private Stream<Execution> runsAt(String key, Instant at) {
        return runsOf(key).filter(run -> run.scheduledFor().equals(at));
    }

    private Stream<Execution> runsOf(String key) {
        return recent.getOrDefault(key, List.of()).stream();
    }
}
