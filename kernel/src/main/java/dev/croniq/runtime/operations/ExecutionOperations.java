package dev.croniq.runtime.operations;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.Pages;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Ids;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.EventSink;
import dev.croniq.plugin.operations.Executions;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.plugin.store.ExecutionFilter;
import dev.croniq.runtime.Services;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

final class ExecutionOperations implements Executions {

    private static final int LONGEST_WAIT_MILLIS = 30_000;

    /** Few enough that a page of the longest lines is within what a stream may leave unsent. */
    private static final int FOLLOW_PAGE = 200;

    private static final Duration FOLLOW_PAUSE = Duration.ofMillis(100);

    private final Services services;
    private final Endings endings;

    ExecutionOperations(Services services) {
        this.services = services;
        this.endings = new Endings(services.events());
    }

    @Override
    public Future<List<ExecutionView>> list(Caller caller, Filter request) {
        caller.require(Scope.EXECUTIONS_READ);
        if (request.jobKey() != null) {
            caller.requireJob(request.jobKey());
        }
        UUID beforeId = request.untilId();
        if (beforeId == null && request.until() != null) {
            beforeId = Ids.firstAt(request.until().plusMillis(1));
        }
        ExecutionFilter filter = new ExecutionFilter(
                request.jobKey(),
                request.jobKeyContains(),
                caller.jobKeys(),
                requireNonNullElse(request.state(), Set.of()),
                request.runnerId(),
                request.since() == null ? null : Ids.firstAt(request.since()),
                beforeId,
                Checks.within("limit", request.limit(), USUAL_PAGE, 1, Checks.BATCH));
        return services.store()
                .history()
                .executions(filter)
                .map(found -> found.stream().map(this::view).toList());
    }

    @Override
    public Future<ExecutionView> get(Caller caller, Get request, Future<Void> abandoned) {
        caller.require(Scope.EXECUTIONS_READ);
        int waitMillis =
                Math.min(LONGEST_WAIT_MILLIS, Checks.within("wait_ms", request.waitMs(), 0, 0, Integer.MAX_VALUE));
        if (waitMillis == 0) {
            return find(caller, request.id()).map(this::view);
        }
        // Watching starts before the first look, so that an end in between is not missed.
        Promise<Execution> answer = Promise.promise();
        Future<Execution> ending = endings.watch(request.id(), answer.future());
        return find(caller, request.id())
                .onFailure(answer::tryFail)
                .compose(found -> {
                    if (found.state().finished()) {
                        answer.tryComplete(found);
                    }
                    ending.onSuccess(answer::tryComplete);
                    abandoned.onComplete(gone -> answer.tryComplete(found));
                    long timer = services.vertx()
                            .setTimer(
                                    waitMillis,
                                    late -> find(caller, request.id())
                                            .onComplete(answer::tryComplete, answer::tryFail));
                    return answer.future().andThen(done -> services.vertx().cancelTimer(timer));
                })
                .map(this::view);
    }

    @Override
    public Future<Cancelled> cancel(Caller caller, Id request) {
        caller.require(Scope.EXECUTIONS_CANCEL);
        UUID id = request.id();
        return services.scheduler()
                .ask(engine -> engine.triggers()
                        .find(id)
                        .filter(live -> !live.state().finished())
                        .map(live -> {
                            caller.requireJob(live.jobKey());
                            boolean held = engine.triggers().cancel(id, caller.name());
                            engine.audit(services.auditor()
                                    .event(
                                            caller,
                                            "execution.cancel",
                                            "execution",
                                            id.toString(),
                                            Map.of("job_key", live.jobKey())));
                            return new Cancelled(id, true, held);
                        }))
                .compose(now -> now.map(Future::succeededFuture)
                        .orElseGet(() -> find(caller, id).map(ExecutionOperations::cancelledBefore)));
    }

    private static Cancelled cancelledBefore(Execution execution) {
        if (execution.state() != Execution.State.CANCELLED) {
            throw OperationException.conflict(
                    "already_finished", "the execution has ended as " + Json.write(execution.state()));
        }
        return new Cancelled(execution.id(), true, false);
    }

    @Override
    public Future<Void> stream(Caller caller, Operation.None request, EventSink events) {
        caller.require(Scope.EXECUTIONS_READ);
        return new ActivityFeed(services, caller, events).run();
    }

    @Override
    public Future<List<LogView>> logs(Caller caller, LogPage request) {
        caller.require(Scope.EXECUTIONS_READ);
        int limit = Checks.within("limit", request.limit(), LOG_PAGE, 1, LOG_PAGE);
        long afterSeq = afterSeq(request.afterSeq());
        return find(caller, request.id()).compose(found -> lines(found.id(), afterSeq, request.level(), limit));
    }

    @Override
    public Future<Void> followLogs(Caller caller, Follow request, EventSink events) {
        caller.require(Scope.EXECUTIONS_READ);
        AtomicLong sent = new AtomicLong(afterSeq(request.afterSeq()));
        // The state is read before the lines: runners send their output before their result, so none is left behind.
        return Rounds.run(
                services.vertx(),
                events,
                () -> find(caller, request.id())
                        .compose(execution -> Pages.upTo(
                                        FOLLOW_PAGE, limit -> lines(execution.id(), sent.get(), request.level(), limit))
                                .compose(page -> {
                                    Future<Void> written = Future.succeededFuture();
                                    for (LogView line : page.items()) {
                                        written = events.send("log", line);
                                        sent.set(line.seq());
                                    }
                                    if (!page.isLast()) {
                                        return written.map(Optional.of(Duration.ZERO));
                                    }
                                    return execution.state().finished()
                                            ? events.send("end", view(execution))
                                                    .map(Optional.<Duration>empty())
                                            : written.map(Optional.of(FOLLOW_PAUSE));
                                })));
    }

    private static long afterSeq(@Nullable Long given) {
        if (given != null && given < 0) {
            throw OperationException.invalidValue("after_seq", "must not be negative");
        }
        return requireNonNullElse(given, 0L);
    }

    /** Lines are masked before they are stored. */
    private Future<List<LogView>> lines(UUID id, long afterSeq, @Nullable String level, int limit) {
        return services.store()
                .logs()
                .read(id, afterSeq, level == null ? null : level.toLowerCase(Locale.ROOT), limit)
                .map(lines -> lines.stream()
                        .map(line -> new LogView(
                                new UUID(id.getMostSignificantBits(), id.getLeastSignificantBits() ^ line.seq()),
                                id,
                                line.seq(),
                                line.timestamp(),
                                line.level(),
                                line.message(),
                                line.fields()))
                        .toList());
    }

    /** An ephemeral run has no row, and is known only while it lasts. */
    private Future<Execution> find(Caller caller, UUID id) {
        Future<Optional<Execution>> found = Ids.isEphemeral(id)
                ? services.scheduler().read(engine -> engine.triggers().find(id))
                : services.store().history().execution(id);
        return found.map(maybe -> {
            Execution execution = maybe.orElseThrow(() -> OperationException.notFound("execution", id));
            caller.requireJob(execution.jobKey());
            return execution;
        });
    }

    private ExecutionView view(Execution execution) {
        return ExecutionViews.of(execution, services.secrets());
    }
}
