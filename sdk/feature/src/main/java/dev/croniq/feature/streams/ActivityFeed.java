package dev.croniq.feature.streams;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.feature.Host;
import dev.croniq.feature.reports.ExecutionViews;
import dev.croniq.plugin.Repeat;
import dev.croniq.plugin.model.Event;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Execution.State;
import dev.croniq.plugin.model.Ids;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.EventSink;
import dev.croniq.plugin.operations.Executions;
import dev.croniq.plugin.store.ExecutionFilter;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;

/** One caller's stream of what waits, runs and has just ended. Each picture is read afresh, so none stays wrong. */
public final class ActivityFeed {
    private static final Duration RECENT = Duration.ofSeconds(330);
    private static final Duration SOONEST = Duration.ofMillis(500);
    private static final int QUIET_ROUNDS = 10;

    /** Of each kind: waiting, running and ended. */
    private static final int MOST = 500;

    private final Host host;
    private final Caller caller;
    private final EventSink sink;

    /** What the store cannot find: runs that are ephemeral, or ended lately but began long ago. Oldest news first. */
    private final Map<UUID, Executions.Brief> heard = new LinkedHashMap<>();

    private int roundsToWait;

    public ActivityFeed(Host host, Caller caller, EventSink sink) {
        this.host = host;
        this.caller = caller;
        this.sink = sink;
    }

    public Future<Void> run() {
        var subscription = host.events().subscribe(this::hear);
        return Repeat.until(
                        host.vertx(),
                        sink.closed(),
                        () -> (isDue() ? send() : Future.succeededFuture()).map(Optional.of(SOONEST)))
                .andThen(over -> subscription.unregister());
    }

    private synchronized void hear(List<Event> events) {
        for (Event event : events) {
            if (event instanceof Event.ExecutionChanged changed
                    && caller.mayUse(changed.execution().jobKey())) {
                roundsToWait = 0;
                remember(changed.execution());
            }
        }
    }

    private void remember(Execution execution) {
        if (execution.state().finished() || Ids.isEphemeral(execution.id())) {
            heard.remove(execution.id());
            heard.put(execution.id(), ExecutionViews.brief(execution));
            if (heard.size() > MOST) {
                heard.remove(heard.keySet().iterator().next());
            }
        }
    }

    private synchronized boolean isDue() {
        boolean due = --roundsToWait <= 0;
        if (due) {
            roundsToWait = QUIET_ROUNDS;
        }
        return due;
    }

    private Future<Void> send() {
        Instant now = host.clock().instant();
        ExecutionFilter visible = ExecutionFilter.newest(MOST).withJobGlobs(caller.jobKeys());
        Map<UUID, Executions.Brief> runs = new TreeMap<>(Ids.ORDER.reversed());
        // In the order of an execution's life, so that one that moves on meanwhile is found by a later read.
        return read(visible.withStates(Set.of(State.QUEUED)), runs)
                .compose(next -> read(visible.withStates(Set.of(State.CLAIMED)), runs))
                .compose(next -> read(visible.withFromId(Ids.firstAt(now.minus(RECENT))), runs))
                .compose(next -> {
                    runs.putAll(heardSince(now.minus(RECENT)));
                    return sink.send("executions", new Executions.Activity(now, List.copyOf(runs.values())));
                });
    }

    private Future<?> read(ExecutionFilter filter, Map<UUID, Executions.Brief> runs) {
        return host.store().history().outlines(filter).map(found -> {
            found.forEach(execution -> runs.put(execution.id(), ExecutionViews.brief(execution)));
            return runs;
        });
    }

    private synchronized Map<UUID, Executions.Brief> heardSince(Instant start) {
        heard.values()
                .removeIf(run ->
                        requireNonNullElse(run.completedAt(), run.fireAt()).isBefore(start));
        return Map.copyOf(heard);
    }
}
