package dev.croniq.insights;

import dev.croniq.feature.Host;
import dev.croniq.feature.reports.Chain;
import dev.croniq.feature.reports.ChainRound;
import dev.croniq.feature.reports.ChainRounds;
import dev.croniq.feature.reports.ExecutionViews;
import dev.croniq.feature.reports.RoundProgress;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Executions;
import dev.croniq.plugin.operations.Explanations.Explanation;
import dev.croniq.plugin.operations.Rounds;
import dev.croniq.schedule.EventSchedule.After;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

record RoundOperations(Host host) implements Rounds {
    @Override
    public Future<Round> get(Caller caller, Query request) {
        return host.read(scheduler -> new Chain(
                        scheduler, scheduler.job(request.jobKey()).job().key()))
                .compose(chain -> chain.inOrder().size() == 1
                                && chain.cuesOf(request.jobKey()).isEmpty()
                        ? Future.succeededFuture(new Round(null, List.of(), List.of()))
                        : ChainRounds.read(host.store().history(), host::offLoop, chain, request.jobKey())
                                .compose(rounds -> rounds.at(request.at())
                                        .compose(round -> view(caller, chain, rounds, round.orElse(null)))));
    }

    private Future<Round> view(Caller caller, Chain chain, ChainRounds rounds, @Nullable ChainRound round) {
        List<String> keys = chain.inOrder().stream().filter(caller::mayUse).toList();
        RoundProgress progress = round == null ? null : new RoundProgress(round);
        List<Step> steps = new ArrayList<>();
        Future<?> done = Future.succeededFuture();
        for (String key : keys) {
            done = done.compose(next -> step(caller, chain, progress, key)).map(steps::add);
        }
        return done.compose(all -> host.offLoop(() -> new Round(
                round == null ? null : round.at(),
                steps,
                rounds.newest().stream()
                        .map(one -> new RoundProgress(one).current)
                        .map(one -> new Choice(
                                one.at(), keys.stream().anyMatch(key -> one.result(key) == Execution.State.FAILED)))
                        .toList())));
    }

    private Future<Step> step(Caller caller, Chain chain, @Nullable RoundProgress round, String key) {
        List<Input> inputs = chain.cuesOf(key).stream()
                .flatMap(after -> after.jobs().stream()
                        .map(input -> new Input(input, after.on().name().toLowerCase(Locale.ROOT))))
                .distinct()
                .toList();
        Instant at = round == null ? null : round.current.times().get(key);
        if (round == null || at == null) {
            return Future.succeededFuture(new Step(
                    key, inputs, null, null, null, false, round == null ? null : "It has no part in this round."));
        }
        Optional<Execution> run = round.current.execution(key);
        Optional<Execution> earlier = round.earlier(key);
        Future<String> why =
                run.filter(one -> one.state() != Execution.State.QUEUED).isPresent()
                        ? Future.succeededFuture()
                        : obstacle(caller, round, key)
                                .filter(text -> run.isEmpty())
                                .or(() -> earlier.map(old -> "It has not run since a job before it ran again."))
                                .map(Future::succeededFuture)
                                .orElseGet(() -> host.read(scheduler -> new Explainer(host, scheduler, caller, key))
                                        .compose(explainer -> explainer.answer(at))
                                        .map(Explanation::message));
        return why.map(text -> new Step(key, inputs, at, view(run), view(earlier), round.waits(key), text));
    }

    private Executions.@Nullable ExecutionView view(Optional<Execution> run) {
        return run.map(one -> ExecutionViews.of(one, host.configuration().secrets()))
                .orElse(null);
    }

    /** What came of another team's job is not told. */
    private static Optional<String> obstacle(Caller caller, RoundProgress round, String key) {
        Optional<String> first = Optional.empty();
        for (After after : round.current.chain().cuesOf(key)) {
            Optional<String> obstacle = after.jobs().stream()
                    .filter(caller::mayUse)
                    // A job that has failed says more than one that has yet to end.
                    .sorted(Comparator.comparing(round::isPending))
                    .flatMap(input -> round.obstacle(input, after).stream())
                    .findFirst();
            if (obstacle.isEmpty()) {
                return obstacle;
            }
            first = first.or(() -> obstacle);
        }
        return first;
    }
}
