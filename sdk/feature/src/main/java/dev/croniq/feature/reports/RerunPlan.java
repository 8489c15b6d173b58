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
import java.util.Comparator;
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
    private final Caller caller;
    private final String first;
    /** The steps that run if all before them succeed, in order. */
    private final Map<String, RerunStep> runs = new LinkedHashMap<>();

    private final Map<String, RerunStep> onFailure = new LinkedHashMap<>();
    private final List<RerunStep> leftOut = new ArrayList<>();
    /** The first job and all that follow it. */
    private final List<String> ahead;

    private RerunPlan(ChainRound round, Caller caller, String first) {
        this.caller = caller;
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

    public static Future<RerunPlan> of(
            History history, Worker worker, Chain chain, Caller caller, Backfills.Rerun request) {
        return ChainRounds.read(history, worker, chain, request.jobKey())
                .compose(rounds -> rounds.at(request.at()))
                .compose(round -> worker.offLoop(() -> new RerunPlan(
                        round.orElseThrow(() -> OperationException.conflict(
                                "no_round",
                                "job '%s' has no round to run again, since nothing has run; trigger it instead"
                                        .formatted(request.jobKey()))),
                        caller,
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
    public Backfills.RerunView view(Backfills.@Nullable BackfillView backfill) {
        Predicate<RerunStep> known = step -> caller.knows(step.jobKey());
        return new Backfills.RerunView(
                at(),
                runs.values().stream().filter(known).toList(),
                onFailure.values().stream().filter(known).toList(),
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
        Optional<Execution> unfinished = Stream.concat(earlier.stream(), ahead.stream())
                .flatMap(key -> round.runsOf(key).stream())
                .filter(run -> !run.state().finished())
                .min(Comparator.comparing(run -> !caller.knows(run.jobKey())));
        if (unfinished.isPresent()) {
            throw OperationException.conflict("round_running", underWay(unfinished.get()));
        }
        if (round.runsOf(first).stream().anyMatch(RerunPlan::hadOwnSettings)) {
            throw OperationException.conflict(
                    "had_parameters",
                    "this run of '%s' was triggered with parameters of its own, which would be lost; replay its dead letter, or trigger it again"
                            .formatted(first));
        }
    }

    private String underWay(Execution run) {
        String key = run.jobKey();
        if (!caller.knows(key)) {
            return "another team's job has not ended its run in this round; wait for it";
        }
        boolean queued = run.state() == Execution.State.QUEUED;
        String text = queued && chain.job(key).orElseThrow().pause() != null
                ? "job '%s' is paused, and its run %s of this round waits; resume the job, or cancel the run"
                : "job '%s' has not " + (queued ? "started" : "ended")
                        + " its run %s of this round; wait for it, or cancel it";
        return text.formatted(key, run.id());
    }

    private static boolean hadOwnSettings(Execution run) {
        Execution.Overrides own = run.overrides();
        return own.metadata() || !own.require().isEmpty() || own.timeout() != null;
    }

    private void judge(String key) {
        List<Chain.Step> steps = chain.stepsOf(key).stream()
                .filter(step -> step.after().jobs().stream().anyMatch(ahead::contains))
                .toList();
        List<After> open = steps.stream()
                .filter(step -> obstacle(key, step).isEmpty())
                .map(Chain.Step::after)
                .toList();
        Optional<After> usual =
                open.stream().filter(after -> neededFailure(after).isEmpty()).findFirst();
        if (usual.isPresent()) {
            String note = usual.get().on() == Condition.ALWAYS
                    ? "It runs even if %s fails.".formatted(String.join(" or ", repeated(usual.get())))
                    : null;
            runs.put(key, step(key, withPause(key, note)));
        } else if (open.isEmpty()) {
            leftOut.add(step(key, obstacle(key, steps.get(0)).orElseThrow()));
        } else {
            onFailure.put(
                    key, step(key, withPause(key, neededFailure(open.get(0)).orElseThrow())));
        }
    }

    private Optional<String> neededFailure(After after) {
        List<String> inputs = repeated(after);
        if (after.on() == Condition.FAILURE) {
            return Optional.of("It runs only if %s %s."
                    .formatted(String.join(" and ", inputs), inputs.size() == 1 ? "fails" : "fail"));
        }
        return inputs.stream()
                .filter(onFailure::containsKey)
                .findFirst()
                .map("It follows %s, which runs only on a failure."::formatted);
    }

    private List<String> repeated(After after) {
        return after.jobs().stream().filter(ahead::contains).toList();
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
        return runs.containsKey(input) || onFailure.containsKey(input)
                ? Optional.empty()
                : Optional.of("It needs %s, which does not run.".formatted(input));
    }

    /** The first step runs whatever came of the jobs before it, which its user should know. */
    private @Nullable String lack(String key) {
        List<After> cues = chain.cuesOf(key);
        RoundProgress progress = new RoundProgress(round);
        List<String> lacks = cues.stream()
                .flatMap(after -> after.jobs().stream()
                        .flatMap(input -> progress.obstacle(input, after).stream())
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
