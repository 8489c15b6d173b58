package dev.croniq.metrics;

import static java.util.Objects.requireNonNull;

import dev.croniq.feature.Configuration.ReloadResult;
import dev.croniq.plugin.alert.Alert;
import dev.croniq.plugin.model.AlertDelivery;
import dev.croniq.plugin.model.Event;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Skip;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The metrics that add up what happens. Counters start at zero, or Prometheus would not see their first step. */
final class Counts {
    /** A job's series take several kilobytes at each scrape, so without a limit a scrape could exhaust the heap. */
    static final int MOST_JOBS = 10_000;

    private static final Duration[] DELAYS = millis(1, 5, 10, 25, 50, 100, 250, 1000, 5000, 30_000, 300_000);
    private static final Duration[] RUN_TIMES = millis(100, 500, 1000, 5000, 10_000, 30_000, 60_000, 300_000);

    private static final Map<Alert.Kind, String> WATCHDOGS = Map.of(
            Alert.Kind.JOB_SLA_MISSED,
            "croniq.watchdog.sla.missed",
            Alert.Kind.JOB_BLOCKED,
            "croniq.watchdog.blocked.alerts",
            Alert.Kind.MAINTENANCE_ACTIVE,
            "croniq.watchdog.maintenance.alerts");

    private final MeterRegistry registry;
    private final Map<String, OfJob> jobs = new ConcurrentHashMap<>();
    private final AtomicLong lastTickMillis = new AtomicLong();
    private final Counter ticks;
    private final Counter missedFires;
    private final Timer commitTime;
    private final Timer lateness;
    private final Timer queueWait;

    Counts(MeterRegistry registry) {
        this.registry = registry;
        ticks = registry.counter("croniq.scheduler.ticks");
        missedFires = registry.counter("croniq.watchdog.missed.fires");
        commitTime = histogram("croniq.commit.duration", DELAYS);
        lateness = histogram("croniq.fire.lateness", DELAYS);
        queueWait = histogram("croniq.queue.wait", DELAYS);
        Gauge.builder("croniq.scheduler.last.tick.timestamp", () -> lastTickMillis.get() / 1000.0)
                .register(registry);
        Stream.of(Event.Cause.values()).forEach(this::interventions);
        Stream.of(ReloadResult.values()).forEach(this::reloads);
        WATCHDOGS.values().forEach(registry::counter);
    }

    void turned(Instant now, Duration commit) {
        ticks.increment();
        lastTickMillis.set(now.toEpochMilli());
        if (!commit.isZero()) {
            commitTime.record(commit);
        }
    }

    void reloaded(ReloadResult result) {
        reloads(result).increment();
    }

    void add(Event event) {
        if (event instanceof Event.ExecutionChanged changed) {
            add(changed.execution());
        } else if (event instanceof Event.Intervened intervened) {
            interventions(intervened.cause()).increment();
        } else if (event instanceof Event.FiresSkipped skipped) {
            add(skipped.skip(), (double) skipped.count());
        } else if (event instanceof Event.AlertChanged changed) {
            add(changed.delivery());
        }
    }

    /** Whether the job has series of its own. It gets them now if there is room. */
    boolean follows(String key) {
        if (jobs.size() < MOST_JOBS) {
            jobs.computeIfAbsent(key, OfJob::new);
        }
        return jobs.containsKey(key);
    }

    /** Only for a job that is {@linkplain #follows followed}. */
    OfJob job(String key) {
        return jobs.computeIfAbsent(key, OfJob::new);
    }

    /** Forgets the jobs that are gone, so that their series end. */
    void keepOnly(Set<String> keys) {
        if (jobs.keySet().retainAll(keys)) {
            registry.getMeters().stream()
                    .filter(meter -> Optional.ofNullable(meter.getId().getTag("job_key"))
                            .filter(key -> !keys.contains(key))
                            .isPresent())
                    .forEach(registry::remove);
        }
    }

    private void add(Execution execution) {
        Execution.Outcome outcome = execution.outcome();
        if (outcome != null) {
            if (follows(execution.jobKey())) {
                job(execution.jobKey()).ended(execution.state(), outcome);
            }
        } else if (execution.claim() != null) {
            queueWait.record(Duration.between(
                    latest(execution.fireAt(), execution.createdAt()),
                    execution.claim().at()));
            // A fire may be told twice or once, as waiting and as claimed. It is told as claimed exactly once.
            if (execution.origin() == Execution.Origin.SCHEDULE) {
                lateness.record(Duration.between(execution.scheduledFor(), execution.createdAt()));
            }
        }
    }

    private void add(Skip skip, double count) {
        if (skip.reason() == Skip.Reason.MISSED) {
            missedFires.increment(count);
        }
        if (!follows(skip.jobKey())) {
            return;
        }
        registry.counter("croniq.skipped.fires", "job_key", skip.jobKey(), "reason", label(skip.reason()))
                .increment(count);
        if (skip.reason() == Skip.Reason.MAINTENANCE) {
            registry.counter("croniq.maintenance.skipped.fires", "job_key", skip.jobKey())
                    .increment(count);
        }
    }

    private void add(AlertDelivery delivery) {
        boolean untried = delivery.attempts() == 0 && delivery.error() == null;
        String watchdog = WATCHDOGS.get(delivery.alert().kind());
        if (untried && watchdog != null) {
            registry.counter(watchdog).increment();
        }
        if (delivery.state() != AlertDelivery.State.PENDING) {
            registry.counter("croniq.alert.deliveries", "channel", delivery.channel(), "state", label(delivery.state()))
                    .increment();
        }
    }

    private Counter interventions(Event.Cause cause) {
        return switch (cause) {
            case LOST -> registry.counter("croniq.watchdog.requeued", "reason", "dead_runner");
            case OVERDUE -> registry.counter("croniq.watchdog.requeued", "reason", "stale_claim");
            case UNDELIVERED -> registry.counter("croniq.watchdog.requeued", "reason", "reconciled");
            case EXPIRED -> registry.counter("croniq.watchdog.cancelled", "reason", "queue_ttl");
            case STRANDED -> registry.counter("croniq.watchdog.cancelled", "reason", "stranded");
        };
    }

    private Counter reloads(ReloadResult result) {
        return registry.counter("croniq.config.reload", "result", label(result));
    }

    private Timer histogram(String name, Duration[] bounds, String... tags) {
        return Timer.builder(name).tags(tags).serviceLevelObjectives(bounds).register(registry);
    }

    private static Duration[] millis(long... bounds) {
        return LongStream.of(bounds).mapToObj(Duration::ofMillis).toArray(Duration[]::new);
    }

    private static String label(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }

    private static Instant latest(@Nullable Instant one, Instant other) {
        return one != null && one.isAfter(other) ? one : other;
    }

    /** One job's meters, kept at hand because each of its results needs them. */
    final class OfJob {
        private final Map<Execution.State, Counter> results = new EnumMap<>(Execution.State.class);
        private final String key;
        private @Nullable Timer runTime;
        private @Nullable Instant lastRun;
        private @Nullable Instant lastSuccess;

        OfJob(String key) {
            this.key = key;
            Stream.of(Execution.State.values())
                    .filter(Execution.State::finished)
                    .forEach(state -> results.put(
                            state, registry.counter("croniq.job.executions", "job_key", key, "state", label(state))));
        }

        synchronized void ran(Instant at, boolean succeeded) {
            lastRun = latest(lastRun, at);
            if (succeeded) {
                lastSuccess = latest(lastSuccess, at);
            }
        }

        synchronized @Nullable Instant lastRun() {
            return lastRun;
        }

        synchronized @Nullable Instant lastSuccess() {
            return lastSuccess;
        }

        /** Made at the first run, since a histogram is most of a job's lines in a scrape. */
        private Timer runTime() {
            if (runTime == null) {
                runTime = histogram("croniq.job.duration", RUN_TIMES, "job_key", key);
            }
            return runTime;
        }

        private void ended(Execution.State state, Execution.Outcome outcome) {
            requireNonNull(results.get(state)).increment();
            if (state.isResult()) {
                ran(outcome.at(), state == Execution.State.COMPLETED);
                Optional.ofNullable(outcome.durationMs())
                        .ifPresent(millis -> runTime().record(Duration.ofMillis(millis)));
            }
        }
    }
}
