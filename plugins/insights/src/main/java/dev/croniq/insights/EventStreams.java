package dev.croniq.insights;

import dev.croniq.feature.Host;
import dev.croniq.feature.reports.ExecutionViews;
import dev.croniq.feature.reports.SchedulerView;
import dev.croniq.plugin.Repeat;
import dev.croniq.plugin.alert.Alert;
import dev.croniq.plugin.model.AlertDelivery;
import dev.croniq.plugin.model.Event;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.EventSink;
import dev.croniq.plugin.operations.SchedulerEvents;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.runner.common.Glob;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Passes on the bus's events, each to those who could read the same through the API. */
record EventStreams(Host host) implements SchedulerEvents {
    private static final Duration LEAD_CHECK = Duration.ofSeconds(1);

    /** @param jobKey null if it concerns every job */
    private record Message(
            String name, Scope scope, @Nullable String jobKey, Object data) {}

    private record AlertNews(UUID id, Alert.Kind kind, String subject, AlertDelivery.State state) {}

    @Override
    public Future<Void> stream(Caller caller, Filter request, EventSink sink) {
        // A mistyped key would give a silence that looks like calm.
        return host.read(scheduler -> Optional.ofNullable(request.jobKey())
                        .filter(key -> !Glob.hasWildcards(key))
                        .map(scheduler::job))
                .compose(known -> listen(caller, request, sink));
    }

    private Future<Void> listen(Caller caller, Filter request, EventSink sink) {
        var subscription = host.events()
                .subscribe(events -> events.stream()
                        .map(EventStreams::message)
                        .filter(message -> caller.has(message.scope)
                                && (message.jobKey == null
                                        ? caller.jobKeys().isEmpty()
                                        : caller.mayUse(message.jobKey)))
                        .filter(message -> request.jobKey() == null
                                || (message.jobKey != null && Glob.matches(request.jobKey(), message.jobKey)))
                        .forEach(message -> sink.send(message.name, message.data)));
        sink.send("listening", Map.of("since", host.clock().instant()));
        // A node that has lost the lead has no more events, so its stream ends.
        return Repeat.until(
                        host.vertx(),
                        sink.closed(),
                        () -> host.read(SchedulerView::now).map(Optional.of(LEAD_CHECK)))
                .andThen(over -> subscription.unregister());
    }

    private static Message message(Event event) {
        if (event instanceof Event.ExecutionChanged changed) {
            return new Message(
                    "execution_changed",
                    Scope.EXECUTIONS_READ,
                    changed.execution().jobKey(),
                    ExecutionViews.brief(changed.execution()));
        } else if (event instanceof Event.Intervened intervened) {
            return new Message("intervened", Scope.EXECUTIONS_READ, intervened.jobKey(), event);
        } else if (event instanceof Event.FiresSkipped skipped) {
            return new Message("fires_skipped", Scope.JOBS_READ, skipped.skip().jobKey(), skipped.skip());
        } else if (event instanceof Event.AlertChanged changed) {
            var delivery = changed.delivery();
            return new Message(
                    "alert_changed",
                    Scope.ALERTS_READ,
                    delivery.alert().jobKey(),
                    new AlertNews(
                            delivery.alert().id(),
                            delivery.alert().kind(),
                            delivery.alert().subject(),
                            delivery.state()));
        } else if (event instanceof Event.RunnerAway away) {
            return new Message("runner_away", Scope.RUNNERS_READ, away.jobKey(), event);
        } else if (event instanceof Event.RunnerLost) {
            return new Message("runner_lost", Scope.RUNNERS_READ, null, event);
        } else if (event instanceof Event.RunnerFlapping) {
            return new Message("runner_flapping", Scope.RUNNERS_READ, null, event);
        } else if (event instanceof Event.ClockStepped stepped) {
            return new Message(
                    "clock_stepped",
                    Scope.JOBS_READ,
                    null,
                    Map.of("by_ms", stepped.by().toMillis()));
        }
        return new Message("definitions_changed", Scope.JOBS_READ, null, Map.of());
    }
}
