package dev.croniq.spring;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.operations.Server;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.ToDoubleFunction;

/** How the scheduler stands, under the names that a server's metrics have. */
record CroniqMeters(CroniqLifecycle lifecycle) implements MeterBinder {
    private static final long PATIENCE_SECONDS = 2;

    @Override
    public void bindTo(MeterRegistry registry) {
        Gauge.builder("croniq.up", () -> lifecycle.standing().problem() == null ? 1 : 0)
                .description("1 while this copy's health is up")
                .register(registry);
        Gauge.builder("croniq.queue.depth", () -> level(Server.Health::queued))
                .description("Runs that wait, in all copies together")
                .register(registry);
        Gauge.builder("croniq.executions.inflight", () -> level(Server.Health::running))
                .description("Runs under way, in all copies together")
                .register(registry);
    }

    private double level(ToDoubleFunction<Server.Health> figure) {
        try {
            return lifecycle.ifRunning().orElse(null) instanceof EmbeddedScheduler scheduler
                    ? figure.applyAsDouble(scheduler
                            .croniq()
                            .operations()
                            .server()
                            .health(Caller.SYSTEM, new Operation.None())
                            .await(PATIENCE_SECONDS, TimeUnit.SECONDS))
                    : Double.NaN;
        } catch (OperationException | TimeoutException away) {
            return Double.NaN;
        }
    }
}
