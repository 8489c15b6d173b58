package dev.croniq.metrics;

import dev.croniq.feature.Host;
import dev.croniq.plugin.model.Silence.Acknowledgement;
import dev.croniq.plugin.operations.Alerts;
import dev.croniq.plugin.operations.Attention;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Jobs.Standing;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.operations.Operations;
import dev.croniq.plugin.operations.Server.Health;
import dev.croniq.plugin.store.Statistics;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The metrics that say how things stand. They are asked of the scheduler at each scrape. */
final class Levels {

    private static final long PATIENCE_SECONDS = 5;

    private static final long ATTENTION_SECONDS = 3;

    /** @param findings null if they are not known, as without the plugin insights */
    record Reading(
            Health health,
            List<Standing> jobs,
            AlertLevels alerts,
            @Nullable List<Attention.Finding> findings) {}

    /** @param pending by channel */
    record AlertLevels(Map<String, Integer> pending, List<Acknowledgement> acknowledgements) {}

    private final Map<String, MultiGauge> gauges = new HashMap<>();
    private final MeterRegistry registry;
    private final Counts counts;
    private final Host host;
    private final Operations operations;
    private volatile boolean knowsEarlierResults;

    Levels(MeterRegistry registry, Counts counts, Host host, Operations operations) {
        this.registry = registry;
        this.counts = counts;
        this.host = host;
        this.operations = operations;
    }

    /** None while the scheduler is not ready, which is when a scrape matters most. */
    Future<Optional<Reading>> read() {
        var nothing = new Operation.None();
        // It reads the store, and a slow answer must not make the scheduler seem unready.
        Future<List<Attention.Finding>> findings = operations
                .attention()
                .list(Caller.SYSTEM, new Attention.Query(0))
                .timeout(ATTENTION_SECONDS, TimeUnit.SECONDS);
        return operations
                .server()
                .health(Caller.SYSTEM, nothing)
                .compose(health -> earlierResults()
                        .compose(known -> operations.jobs().states(Caller.SYSTEM, nothing))
                        .compose(jobs -> alertLevels()
                                .compose(alerts -> findings.transform(known -> Future.succeededFuture(
                                        Optional.of(new Reading(health, jobs, alerts, known.result())))))))
                .timeout(PATIENCE_SECONDS, TimeUnit.SECONDS)
                .otherwise(Optional.empty());
    }

    /** Blocks, with many jobs. What could not be read keeps its last value. */
    synchronized void show(Optional<Reading> reading) {
        set("croniq.ready", reading.isPresent() ? 1 : 0);
        knowsEarlierResults &= reading.isPresent();
        reading.ifPresent(read -> {
            show(read.health());
            show(read.jobs());
            show(read.alerts());
            Optional.ofNullable(read.findings()).ifPresent(this::showFindings);
        });
    }

    /** Once for each stretch of being ready: results from before it were never told to this process. */
    private Future<?> earlierResults() {
        if (knowsEarlierResults) {
            return Future.succeededFuture();
        }
        return host.store()
                .statistics()
                .lastResults()
                .compose(jobs -> host.vertx().executeBlocking(() -> {
                    for (Statistics.LastResults last : jobs) {
                        if (!counts.follows(last.jobKey())) {
                            continue;
                        }
                        Optional.ofNullable(last.successAt())
                                .ifPresent(at -> counts.job(last.jobKey()).ran(at, true));
                        Optional.ofNullable(last.failureAt())
                                .ifPresent(at -> counts.job(last.jobKey()).ran(at, false));
                    }
                    knowsEarlierResults = true;
                    return jobs;
                }));
    }

    private void showFindings(List<Attention.Finding> findings) {
        set(
                "croniq.attention",
                Stream.of(Attention.Severity.values())
                        .map(severity -> MultiGauge.Row.of(
                                Tags.of("severity", severity.name().toLowerCase(Locale.ROOT)),
                                findings.stream()
                                        .filter(finding -> finding.severity() == severity)
                                        .mapToInt(Attention.Finding::count)
                                        .sum())));
        set(
                "croniq.attention.cases",
                findings.stream().map(finding -> MultiGauge.Row.of(Tags.of("finding", finding.id()), finding.count())));
    }

    private void show(Health health) {
        set("croniq.queue.depth", health.queued());
        set("croniq.executions.inflight", health.running());
        set("croniq.maintenance.active", health.maintenance().active() ? 1 : 0);
        set(
                "croniq.runners",
                Stream.of(
                        MultiGauge.Row.of(Tags.of("status", "online"), health.runnersOnline()),
                        MultiGauge.Row.of(Tags.of("status", "stale"), health.runnersStale()),
                        MultiGauge.Row.of(Tags.of("status", "stopped"), health.runnersStopped()),
                        MultiGauge.Row.of(Tags.of("status", "dead"), health.runnersDead())));
    }

    private void show(List<Standing> all) {
        counts.keepOnly(all.stream().map(Standing::jobKey).collect(Collectors.toSet()));
        List<Standing> jobs =
                all.stream().filter(job -> counts.follows(job.jobKey())).toList();
        set("croniq.jobs.without.series", all.size() - jobs.size());
        set(
                "croniq.config.calendar.faults",
                all.stream().filter(job -> job.configError() != null).count());
        setTimes("croniq.job.last.fire.timestamp", jobs, Standing::lastFiredAt);
        setTimes("croniq.job.next.fire.timestamp", jobs, Standing::nextFireAt);
        setTimes(
                "croniq.job.last.run.timestamp",
                jobs,
                job -> counts.job(job.jobKey()).lastRun());
        setTimes(
                "croniq.job.last.success.timestamp",
                jobs,
                job -> counts.job(job.jobKey()).lastSuccess());
        set(
                "croniq.job.overdue",
                jobs.stream()
                        .filter(job -> job.status() == Standing.Status.ACTIVE)
                        .map(job -> row(job, job.overdue() ? 1 : 0)));
    }

    /** There are none without the plugin for alerts. */
    private Future<AlertLevels> alertLevels() {
        var config = operations.alerts().config(Caller.SYSTEM, new Operation.None());
        var acknowledgements = operations.alerts().acknowledgements(Caller.SYSTEM, new Operation.None());
        return Future.all(config, acknowledgements)
                .map(read -> new AlertLevels(
                        config.result().channels().stream()
                                .collect(Collectors.toMap(Alerts.ChannelView::name, Alerts.ChannelView::pending)),
                        acknowledgements.result()))
                .otherwise(new AlertLevels(Map.of(), List.of()));
    }

    private void show(AlertLevels alerts) {
        set(
                "croniq.alerts.pending",
                alerts.pending().entrySet().stream()
                        .map(channel -> MultiGauge.Row.of(Tags.of("channel", channel.getKey()), channel.getValue())));
        set(
                "croniq.job.alert.ack.since.timestamp",
                alerts.acknowledgements().stream()
                        .map(ack -> MultiGauge.Row.of(
                                Tags.of("job_key", ack.jobKey()),
                                ack.createdAt().getEpochSecond())));
        set(
                "croniq.job.alert.ack.suppressed",
                alerts.acknowledgements().stream()
                        .map(ack -> MultiGauge.Row.of(Tags.of("job_key", ack.jobKey()), ack.suppressed())));
    }

    private void setTimes(String name, List<Standing> jobs, TimeOf time) {
        set(
                name,
                jobs.stream()
                        .flatMap(job ->
                                Stream.ofNullable(time.of(job)).map(at -> row(job, at.toEpochMilli() / 1000.0))));
    }

    private void set(String name, long value) {
        set(name, Stream.of(MultiGauge.Row.of(Tags.empty(), value)));
    }

    private void set(String name, Stream<MultiGauge.Row<Number>> rows) {
        gauges.computeIfAbsent(name, absent -> MultiGauge.builder(name).register(registry))
                .register(rows.toList(), true);
    }

    private static MultiGauge.Row<Number> row(Standing job, double value) {
        return MultiGauge.Row.of(Tags.of("job_key", job.jobKey()), value);
    }

    private interface TimeOf {
        @Nullable
        Instant of(Standing job);
    }
}
