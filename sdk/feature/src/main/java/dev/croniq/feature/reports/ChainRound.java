package dev.croniq.feature.reports;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Execution.State;
import dev.croniq.schedule.EventSchedule.After;
import dev.croniq.schedule.EventSchedule.Condition;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One round of a chain.
 *
 * @param at the planned time of the job that was asked about
 * @param times the planned time of each job that is in the round
 * @param runs by job, oldest first
 */
public record ChainRound(Chain chain, Instant at, Map<String, Instant> times, Map<String, List<Execution>> runs) {
    private static final List<State> WORST_FIRST = List.of(
            State.CLAIMED, State.QUEUED, State.SNOOZED, State.DEAD, State.FAILED, State.CANCELLED, State.COMPLETED);

    /** One for each runner that had a part. A repeat that failed may have undone a success, but not one that never started. */
    static Collection<Execution> lastAttempts(List<Execution> oldestFirst) {
        return oldestFirst.stream()
                .collect(Collectors.toMap(
                        execution -> requireNonNullElse(execution.overrides().runnerId(), ""),
                        execution -> execution,
                        (earlier, later) -> !earlier.state().finished()
                                        || (later.state() == State.CANCELLED && later.claim() == null)
                                ? earlier
                                : later))
                .values();
    }

    /** The execution that stands for the job. */
    public Optional<Execution> execution(String key) {
        return lastAttempts(runsOf(key)).stream().min(comparing(run -> WORST_FIRST.indexOf(run.state())));
    }

    /** As a step would have heard it. Null if it has not run, has not ended, or was cancelled. */
    public @Nullable State result(String key) {
        return execution(key)
                .map(Execution::state)
                .filter(State::isResult)
                .map(state -> state == State.DEAD ? State.FAILED : state)
                .orElse(null);
    }

    /** How this job keeps a step from being released, if it does. */
    public Optional<String> obstacle(String input, After after) {
        State result = result(input);
        if (after.on().isMetBy(result)) {
            return Optional.empty();
        }
        if (result != null) {
            return Optional.of(
                    after.on() == Condition.FAILURE
                            ? "It runs only if %s fails.".formatted(input)
                            : "It needs %s, which failed.".formatted(input));
        }
        return Optional.of(execution(input)
                .map(run -> run.state() == State.CANCELLED
                        ? "It needs %s, which was cancelled."
                        : "It waits for %s, which has not ended.")
                .orElse("It needs %s, which has not run.")
                .formatted(input));
    }

    List<Execution> runsOf(String key) {
        return runs.getOrDefault(key, List.of());
    }
}
