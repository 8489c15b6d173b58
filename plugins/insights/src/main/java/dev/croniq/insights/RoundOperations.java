package dev.croniq.insights;

import dev.croniq.feature.Host;
import dev.croniq.feature.reports.Chain;
import dev.croniq.feature.reports.ChainRound;
import dev.croniq.feature.reports.ChainRounds;
import dev.croniq.feature.reports.ExecutionViews;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Explanations.Explanation;
import dev.croniq.plugin.operations.Rounds;
import dev.croniq.schedule.EventSchedule.After;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.ArrayList;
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
        List<Step> steps = new ArrayList<>();
        Future<?> done = Future.succeededFuture();
        for (String key : keys) {
            done = done.compose(next -> step(caller, chain, round, key)).map(steps::add);
        }
        return done.compose(all -> host.offLoop(() -> new Round(
                round == null ? null : round.at(),
                steps,
                rounds.newest().stream()
                        .map(one -> new Choice(
                                one.at(), keys.stream().anyMatch(key -> one.result(key) == Execution.State.FAILED)))
                        .toList())));
    }

    private Future<Step> step(Caller caller, Chain chain, @Nullable ChainRound round, String key) {
        List<Input> inputs = chain.cuesOf(key).stream()
                .flatMap(after -> after.jobs().stream()
                        .map(input -> new Input(input, after.on().name().toLowerCase(Locale.ROOT))))
                .distinct()
                .toList();
        Instant at = round == null ? null : round.times().get(key);
        if (round == null || at == null) {
            return Future.succeededFuture(
                    new Step(key, inputs, null, null, round == null ? null : "It has no part in this round."));
        }
        Optional<Execution> run = round.execution(key);
        Future<String> why =
                run.filter(one -> one.state() != Execution.State.QUEUED).isPresent()
                        ? Future.succeededFuture()
                        : obstacle(caller, round, key)
                                .filter(text -> run.isEmpty())
                                .map(Future::succeededFuture)
                                .orElseGet(() -> host.read(scheduler -> new Explainer(host, scheduler, caller, key))
                                        .compose(explainer -> explainer.answer(at))
                                        .map(Explanation::message));
        return why.map(text -> new Step(
                key,
                inputs,
                at,
                run.map(one -> ExecutionViews.of(one, host.configuration().secrets()))
                        .orElse(null),
                text));
    }

    /** What came of another team's job is not told. */
    private static Optional<String> obstacle(Caller caller, ChainRound round, String key) {
        Optional<String> first = Optional.empty();
        for (After after : round.chain().cuesOf(key)) {
            Optional<String> obstacle = after.jobs().stream()
                    .filter(caller::mayUse)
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
