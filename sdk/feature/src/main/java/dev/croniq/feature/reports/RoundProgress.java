package dev.croniq.feature.reports;

import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Execution.State;
import dev.croniq.plugin.model.Ids;
import dev.croniq.schedule.EventSchedule.After;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** How far a round has come. Once a job runs again, what the steps after it did before no longer counts. */
public final class RoundProgress {
    /** Without the runs that no longer count. */
    public final ChainRound current;

    private final ChainRound whole;
    private final Set<String> outdated = new HashSet<>();
    private final Set<String> waiting = new HashSet<>();

    public RoundProgress(ChainRound round) {
        whole = round;
        List<String> keys = round.chain().inOrder();
        keys.stream().filter(this::isOutdated).forEach(outdated::add);
        Map<String, List<Execution>> runs = new HashMap<>(round.runs());
        runs.keySet().removeAll(outdated);
        current = new ChainRound(round.chain(), round.at(), round.times(), runs);
        for (String key : keys) {
            if (round.times().containsKey(key)
                    && current.runsOf(key).isEmpty()
                    && round.chain().cuesOf(key).stream().anyMatch(this::mayYetRelease)) {
                waiting.add(key);
            }
        }
    }

    /** What the step came to before a job that leads to it ran again, if it has not run since. */
    public Optional<Execution> earlier(String key) {
        return whole.execution(key).filter(run -> outdated.contains(key));
    }

    /** Whether the step has no run yet, and what is under way may still release it. */
    public boolean waits(String key) {
        return waiting.contains(key);
    }

    /** Whether the job has yet to give its result. */
    public boolean isPending(String key) {
        return waits(key)
                || current.execution(key).filter(run -> !run.state().finished()).isPresent();
    }

    /** How this job keeps a step from being released, if it does. */
    public Optional<String> obstacle(String input, After after) {
        if (waits(input)) {
            return Optional.of("It waits for %s, which has not started.".formatted(input));
        }
        return outdated.contains(input)
                ? Optional.of("It needs %s, which has not run again.".formatted(input))
                : current.obstacle(input, after);
    }

    private boolean mayYetRelease(After after) {
        return after.jobs().stream().anyMatch(this::isPending)
                && after.jobs().stream()
                        .allMatch(input -> isPending(input) || after.on().isMetBy(current.result(input)));
    }

    private boolean isOutdated(String key) {
        return ChainRound.lastAttempts(whole.runsOf(key)).stream()
                .max(Comparator.comparing(Execution::id, Ids.ORDER))
                .filter(own -> whole.chain().leadingTo(key).stream()
                        .filter(other -> !other.equals(key))
                        .flatMap(other -> whole.runsOf(other).stream())
                        .anyMatch(run -> repeatsAfter(run, own)))
                .isPresent();
    }

    private static boolean repeatsAfter(Execution run, Execution step) {
        UUID backfill = run.overrides().backfillId();
        boolean repeat = backfill == null
                ? run.origin() == Execution.Origin.REPLAY
                : !backfill.equals(step.overrides().backfillId());
        boolean calledOff = run.state() == State.CANCELLED && run.claim() == null;
        return repeat && !calledOff && Ids.ORDER.compare(run.id(), step.id()) > 0;
    }
}
