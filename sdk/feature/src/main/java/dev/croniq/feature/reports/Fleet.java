package dev.croniq.feature.reports;

import dev.croniq.feature.reports.Obstacle.Cause;
import dev.croniq.plugin.model.Routing;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The one answer to "can a runner take this?". It judges some runners by their last poll for work, with the two tests
 * that the dispatcher puts to a poll: {@link Needs} and {@link KeyFilter}. For one thread, since it remembers answers.
 */
public final class Fleet {
    private final List<RunnerProfile> runners;
    private final Map<Needs, List<RunnerProfile>> fitting = new HashMap<>();
    private final Map<String, KeyFilter> filters = new HashMap<>();

    public Fleet(List<RunnerProfile> runners) {
        // One that was never heard to ask for work has told us nothing of what it can do.
        this.runners =
                runners.stream().filter(runner -> runner.maxInflight() > 0).toList();
    }

    public Stream<RunnerProfile> takers(String jobKey, Needs needs) {
        return able(jobKey, needs).filter(runner -> !runner.stopped() && !runner.drained());
    }

    /** The takers, and those that would be if they had not stopped or been drained. */
    public Stream<RunnerProfile> able(String jobKey, Needs needs) {
        return fitting(needs).stream().filter(runner -> filter(runner).allows(jobKey));
    }

    /** Those that would take the job, were it not for the job limits of their API client. */
    public Stream<RunnerProfile> barred(String jobKey, Needs needs) {
        return fitting(needs).stream()
                .filter(runner -> filter(runner).asks(jobKey) && !filter(runner).allows(jobKey));
    }

    /** What is lacking, if there is no taker. */
    public Optional<Obstacle> lack(String jobKey, Needs needs) {
        if (takers(jobKey, needs).findAny().isPresent()) {
            return Optional.empty();
        }
        if (needs.lacksSecret()) {
            return Optional.of(new Obstacle(
                    Cause.MISSING_SECRET,
                    "its source needs a value that the server lacks, which `croniq sources` names"));
        }
        String pinned = needs.runnerId();
        // The one that is nearest to taking it: a drained one that runs, or else the last to stop.
        Optional<RunnerProfile> resting = able(jobKey, needs)
                .min(Comparator.comparing(RunnerProfile::stopped)
                        .thenComparing(RunnerProfile::lastSeenAt, Comparator.reverseOrder()));
        if (resting.isPresent()) {
            return resting.map(runner -> resting(runner, pinned != null));
        }
        List<RunnerProfile> named = runners.stream()
                .filter(runner -> !runner.stopped())
                .filter(runner -> pinned == null || pinned.equals(runner.id()))
                .toList();
        if (pinned == null) {
            return Optional.of(new Obstacle(Cause.NO_RUNNER, why(named, jobKey, needs)));
        }
        String pin = "it is pinned to the runner '%s'".formatted(pinned);
        return Optional.of(
                named.isEmpty()
                        ? new Obstacle(Cause.PINNED_RUNNER_AWAY, pin + ", which is away")
                        : new Obstacle(Cause.NO_RUNNER, pin + ", and there " + why(named, jobKey, needs)));
    }

    private static Obstacle resting(RunnerProfile runner, boolean pinned) {
        String who = pinned
                ? "it is pinned to the runner '" + runner.id() + "', which"
                : "no other runner can take it, and '" + runner.id() + "'";
        if (runner.drained()) {
            return new Obstacle(
                    Cause.RUNNER_DRAINED, who + (runner.stopped() ? " is drained and has stopped" : " is drained"));
        }
        return new Obstacle(pinned ? Cause.PINNED_RUNNER_AWAY : Cause.NO_RUNNER, who + " has stopped");
    }

    private List<RunnerProfile> fitting(Needs needs) {
        return fitting.computeIfAbsent(
                needs,
                asked -> runners.stream()
                        .filter(runner -> asked.areMetBy(runner.id(), runner.heldBy(), runner.capabilities()))
                        .toList());
    }

    private KeyFilter filter(RunnerProfile runner) {
        return filters.computeIfAbsent(
                runner.id(), id -> new KeyFilter(new KeyFilter.Source(runner.jobKeys(), runner.allowedJobKeys())));
    }

    private record Hurdle(Predicate<RunnerProfile> passes, String otherwise) {}

    /** Only finds the words: the first hurdle that nobody passes who passed those before it. */
    private String why(List<RunnerProfile> candidates, String jobKey, Needs needs) {
        List<RunnerProfile> left = candidates;
        for (Hurdle hurdle : hurdles(jobKey, needs)) {
            left = left.stream().filter(hurdle.passes()).toList();
            if (left.isEmpty()) {
                return hurdle.otherwise();
            }
        }
        return "the API client is limited and does not name that id; add it to the client's runner ids";
    }

    private List<Hurdle> hurdles(String jobKey, Needs needs) {
        List<Hurdle> hurdles = new ArrayList<>();
        if (needs.command()) {
            hurdles.add(new Hurdle(has(Routing.SHELL_RUNNER), "no shell runner is online to run its command"));
        }
        if (needs.within() != null) {
            hurdles.add(new Hurdle(
                    runner -> needs.isGranted(runner.id())
                            && has(Routing.SHELL_RUNNER).test(runner),
                    "none of the runners that are granted to it (%s) is online"
                            .formatted(String.join(", ", needs.within()))));
        }
        List<String> required = needs.require().stream().distinct().toList();
        for (int i = 0; i < required.size(); i++) {
            String named =
                    (i == 0 ? "capability " : "capabilities ") + String.join(" and ", required.subList(0, i + 1));
            String who = needs.command() ? "no shell runner" : "no runner";
            hurdles.add(new Hurdle(has(required.get(i)), who + " that is online has the " + named));
        }
        hurdles.add(new Hurdle(runner -> true, "no runner is online"));
        if (!needs.command()) {
            hurdles.add(new Hurdle(
                    has(Routing.SHELL_RUNNER).negate(),
                    "only shell runners could take it, and the job has no command"));
        }
        for (String excluded : needs.exclude()) {
            hurdles.add(new Hurdle(
                    has(excluded).negate(), "every runner that could take it has the excluded capability " + excluded));
        }
        hurdles.add(new Hurdle(
                runner -> filter(runner).allows(jobKey),
                "no runner that is online asks for this job, or is allowed to"));
        return hurdles;
    }

    private static Predicate<RunnerProfile> has(String capability) {
        return runner -> runner.capabilities().contains(capability);
    }
}
