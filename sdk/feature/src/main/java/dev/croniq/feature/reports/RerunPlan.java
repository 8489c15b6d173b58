package dev.croniq.feature.reports;

import static java.util.Objects.requireNonNull;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.operations.Backfills;
import dev.croniq.plugin.operations.Backfills.RerunStep;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.store.History;
import dev.croniq.schedule.EventSchedule.After;
import dev.croniq.schedule.EventSchedule.Condition;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a step, and what follows it, again for one round. That is a backfill of one slot, which begins with the step. */
public final class RerunPlan {
    public final Slots slots = new Slots();

    private final ChainRound round;
    private final Chain chain;
    private final String first;
    /** The steps that run if all before them succeed, in order. */
    private final Map<String, RerunStep> runs = new LinkedHashMap<>();

    private final List<RerunStep> leftOut = new ArrayList<>();
    /** The first job and all that follow it. */
    private final List<String> ahead;

    private RerunPlan(ChainRound round, String first) {
        this.round = round;
        this.chain = round.chain();
        this.first = first;
        ahead = chain.inOrder().stream()
                .filter(key -> chain.leadingTo(key).contains(first))
                .toList();
        check();
        runs.put(first, step(first, withPause(first, lack(first))));
        ahead.stream().filter(key -> !key.equals(first)).forEach(this::judge);
        addSlot();
    }

    public static Future<RerunPlan> of(History history, Worker worker, Chain chain, Backfills.Rerun request) {
        return ChainRounds.read(history, worker, chain, request.jobKey())
                .compose(rounds -> rounds.at(request.at()))
                .compose(round -> worker.offLoop(() -> new RerunPlan(
                        round.orElseThrow(() -> OperationException.conflict(
                                "no_round",
                                "job '%s' has no round to run again, since nothing has run; trigger it instead"
                                        .formatted(request.jobKey()))),
                        request.jobKey())));
    }

    public Instant at() {
        return round.at();
    }

    private void addSlot() {
        List<Slots.Related> standing = new ArrayList<>();
        for (String key : ahead) {
            List<PlannedRun> planned = Stream.ofNullable(round.times().get(key))
                    .flatMap(at -> chain.inputsOf(new PlannedRun(key, at)).stream())
                    .toList();
            chain.cuesOf(key).stream()
                    .flatMap(after -> after.jobs().stream())
                    .filter(input -> !key.equals(first) && !ahead.contains(input) && round.result(input) != null)
                    // A step knows a job by its planned time, even if a triggered run stood in for that.
                    .map(input -> planned.stream()
                            .filter(run -> run.job().equals(input))
                            .findFirst()
                            .orElseGet(() -> new PlannedRun(
                                    input, requireNonNull(round.times().get(input)))))
                    .forEach(run -> standing.add(Slots.Related.of(run, at(), round.result(run.job()))));
        }
        slots.add(
                at(),
                standing.stream().distinct().toList(),
                Slots.Letter.of(ahead.stream().flatMap(key -> round.runsOf(key).stream())));
    }

    /** It names only the caller's jobs. */
    public Backfills.RerunView view(Caller caller, Backfills.@Nullable BackfillView backfill) {
        Predicate<RerunStep> known = step -> caller.knows(step.jobKey());
        return new Backfills.RerunView(
                at(),
                runs.values().stream().filter(known).toList(),
                leftOut.stream().filter(known).toList(),
                backfill);
    }

    private void check() {
        Set<String> earlier = chain.leadingTo(first);
        if (at().isAfter(chain.asOf)) {
            throw OperationException.invalidValue("at", "must lie in the past, and that round is for " + at());
        }
        if (earlier.stream().allMatch(key -> round.runsOf(key).isEmpty())
                && !chain.isPlanned(new PlannedRun(first, at()))) {
            throw OperationException.invalidValue(
                    "at", "must be the time of a round, and job '%s' has none at %s".formatted(first, at()));
        }
        // What is under way will release these steps itself, and they would run twice.
        if (Stream.concat(earlier.stream(), ahead.stream())
                .flatMap(key -> round.runsOf(key).stream())
                .anyMatch(run -> !run.state().finished())) {
            throw OperationException.conflict(
                    "round_running", "a run of this round has not ended yet; wait for it, or cancel it");
        }
        if (round.runsOf(first).stream().anyMatch(RerunPlan::hadOwnSettings)) {
            throw OperationException.conflict(
                    "had_parameters",
                    "this run of '%s' was triggered with parameters of its own, which would be lost; replay its dead letter, or trigger it again"
                            .formatted(first));
        }
    }

    private static boolean hadOwnSettings(Execution run) {
        Execution.Overrides own = run.overrides();
        return own.metadata() || !own.require().isEmpty() || own.timeout() != null;
    }

    private void judge(String key) {
        List<Optional<String>> obstacles = chain.stepsOf(key).stream()
                .filter(step -> step.after().jobs().stream().anyMatch(ahead::contains))
                .map(step -> obstacle(key, step))
                .toList();
        if (obstacles.stream().anyMatch(Optional::isEmpty)) {
            runs.put(key, step(key, withPause(key, null)));
        } else {
            leftOut.add(step(key, obstacles.get(0).orElseThrow()));
        }
    }

    private Optional<String> obstacle(String key, Chain.Step step) {
        After after = step.after();
        Instant at = round.times().get(key);
        if (at == null) {
            return Optional.of("It has no part in this round.");
        }
        if (chain.job(key).orElseThrow().job().external() != null) {
            return Optional.of("It runs elsewhere.");
        }
        if (!chain.isOpen(new Chain.Link(new PlannedRun(key, at), step.schedule(), after, List.of()))) {
            return Optional.of("Its calendar or window is closed at that time.");
        }
        return after.jobs().stream()
                .flatMap(input -> obstacleOf(input, after).stream())
                .findFirst();
    }

    private Optional<String> obstacleOf(String input, After after) {
        if (!ahead.contains(input)) {
            return round.obstacle(input, after);
        }
        if (!runs.containsKey(input)) {
            return Optional.of("It needs %s, which does not run.".formatted(input));
        }
        return Optional.of("It runs only if %s fails.".formatted(input))
                .filter(text -> after.on() == Condition.FAILURE);
    }

    /** The first step runs whatever came of the jobs before it, which its user should know. */
    private @Nullable String lack(String key) {
        List<After> cues = chain.cuesOf(key);
        List<String> lacks = cues.stream()
                .flatMap(after -> after.jobs().stream()
                        .flatMap(input -> round.obstacle(input, after).stream())
                        .limit(1))
                .toList();
        return lacks.isEmpty() || lacks.size() < cues.size() ? null : lacks.get(0) + " It runs all the same.";
    }

    private @Nullable String withPause(String key, @Nullable String note) {
        String pause = "It is paused, and waits until it is resumed.";
        return chain.job(key).orElseThrow().pause() == null ? note : note == null ? pause : note + " " + pause;
    }

    private RerunStep step(String key, @Nullable String note) {
        return new RerunStep(key, round.times().get(key), note);
    }
}
