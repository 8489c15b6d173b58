package dev.croniq.embedded;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.feature.Blocking;
import dev.croniq.feature.Host;
import dev.croniq.feature.LocalTransport;
import dev.croniq.feature.reports.SchedulerView;
import dev.croniq.plugin.operations.Applications;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.operations.Operations;
import dev.croniq.plugin.operations.Runners;
import dev.croniq.runner.Handler;
import dev.croniq.runner.Producer;
import dev.croniq.runner.Runner;
import dev.croniq.runner.common.Glob;
import dev.croniq.runner.common.Threads;
import dev.croniq.runner.transport.RefusedException;
import dev.croniq.runner.transport.Registration;
import dev.croniq.runner.transport.Transport;
import dev.croniq.schedule.Schedule;
import dev.croniq.schedule.SecondsField;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The jobs of the application around a scheduler: declares them, runs their handlers, and changes them on request. */
public final class OwnJobs {
    private static final Logger LOG = LoggerFactory.getLogger(OwnJobs.class);
    private static final Operation.None ALL = new Operation.None();

    /** Time for the application to add the jobs that it did not give to the builder. */
    private static final long UNHANDLED_CHECK_MILLIS = 3000;

    /** Checked before anything is opened, so that a typo neither fires nor changes a job. */
    public static final class Prepared {
        private final JobsBuilder<?> settings;
        /** For the application's code, apart from its handlers. Idle threads end by themselves. */
        private final ExecutorService threads = Executors.newCachedThreadPool(Threads.daemons("croniq-application"));

        private final OwnSchedules schedules = new OwnSchedules(threads);
        private final Map<Registration, Handler> jobs = new LinkedHashMap<>();
        private final Runner.Builder runner;

        public Prepared(JobsBuilder<?> settings) {
            this.settings = settings;
            for (Declaration job : settings.declarations.values()) {
                jobs.put(job.registration(settings.zone, settings.seconds), job.handler());
                schedules.set(job.key(), job.own());
            }
            runner = Runner.builder()
                    .maxInflight(settings.maxInflight)
                    .capabilities(settings.capabilities.toArray(String[]::new));
            settings.wrappers.forEach(runner::wrap);
        }

        /** The engine needs them from its first moment, to catch up on what they missed. */
        public OwnSchedules schedules() {
            return schedules;
        }
    }

    private final Host host;
    private final Operations operations;
    private final OwnSchedules schedules;
    private final ExecutorService threads;
    private final Runner runner;
    private final Producer producer;
    private final @Nullable ZoneId zone;
    private final SecondsField seconds;
    private final Duration drainTimeout;
    private final boolean passingId;

    private final Set<String> handled = ConcurrentHashMap.newKeySet();
    private final List<Runnable> stops = new ArrayList<>();
    private volatile boolean closed;

    public OwnJobs(Prepared prepared, Host host) {
        this.operations = host.operations();
        Transport transport = new LocalTransport(operations, prepared.threads);
        JobsBuilder<?> settings = prepared.settings;
        this.host = host;
        schedules = prepared.schedules;
        threads = prepared.threads;
        zone = settings.zone;
        seconds = settings.seconds;
        drainTimeout = settings.drainTimeout;
        // A fixed id tells the engine at once that the last process is gone. Copies would take it from each other.
        passingId = settings.runnerId == null && host.store().membership().isPresent();
        String suffix = passingId ? "-" + Long.toHexString(new Random().nextLong()) : "";
        runner = prepared.runner
                .id(requireNonNullElse(settings.runnerId, "embedded" + suffix))
                // Different applications may share a database, and must not retire each other's jobs.
                .application(host.store().membership().isPresent() ? settings.application : "embedded")
                .transport(transport)
                .build();
        producer = Producer.builder()
                .transport(transport)
                .payloads(settings.payloads)
                .build();
        prepared.jobs.forEach(runner::register);
        settings.handlers.forEach(runner::register);
        handled.addAll(settings.declarations.keySet());
        handled.addAll(settings.handlers.keySet());
    }

    public void start() {
        if (host.ownClock() instanceof ManualClock clock) {
            stops.add(clock.onMove(() -> host.read(SchedulerView::now)));
        }
        runner.start();
        long check = host.vertx().setTimer(UNHANDLED_CHECK_MILLIS, id -> warnOfUnhandled());
        stops.add(() -> host.vertx().cancelTimer(check));
    }

    public Producer producer() {
        return producer;
    }

    public void add(Registration job, @Nullable Schedule own, Handler handler) {
        Registration registration = new Declaration(job, own, handler).registration(zone, seconds);
        Blocking.run(() -> declare(registration, own, handler));
    }

    public void handle(String key, Handler handler) {
        requireOpen();
        runner.register(key, handler);
        handled.add(key);
    }

    public boolean handles(String key) {
        return handled.contains(key) || Glob.matchesAny(List.copyOf(handled), key);
    }

    public boolean remove(String key) {
        return Blocking.get(() -> {
            synchronized (this) {
                requireOpen();
                boolean deleted = delete(key);
                schedules.set(key, null);
                handled.remove(key);
                boolean known = runner.unregister(key);
                // The runner may have declared it again in between.
                if (known && deleted) {
                    delete(key);
                }
                return known || deleted;
            }
        });
    }

    public List<Entry> entries() {
        return Blocking.call(() -> operations.jobs().states(Caller.SYSTEM, ALL)).stream()
                .map(job -> new Entry(
                        job.jobKey(),
                        Optional.ofNullable(job.lastFiredAt()),
                        Optional.ofNullable(job.nextFireAt()),
                        job.status() == Jobs.Standing.Status.PAUSED,
                        schedules.fault(job.jobKey()).or(() -> Optional.ofNullable(job.configError()))))
                .toList();
    }

    public Duration drainTimeout() {
        return drainTimeout;
    }

    public void drain(Duration timeout) {
        closed = true;
        stops.forEach(Runnable::run);
        runner.close(timeout);
        producer.close();
        if (passingId) {
            // Nobody will use this id again. If the scheduler is away, it stays listed as dead.
            LocalTransport.call(() -> operations.runners().delete(Caller.SYSTEM, new Runners.Id(runner.id())))
                    .exceptionally(refused -> null)
                    .join();
        }
    }

    /** Call it once the engine has stopped. */
    public void release() {
        threads.shutdownNow();
    }

    private synchronized void declare(Registration job, @Nullable Schedule own, Handler handler) {
        requireOpen();
        String key = job.jobKey();
        if (own != null && schedules.of(key) != null) {
            // The engine cannot tell two such schedules apart, and would fire the new one for the past.
            runner.register(job.withSchedule(Registration.of(key).schedule()), handler);
        }
        Runnable undo = schedules.set(key, own);
        try {
            runner.register(job, handler);
            handled.add(key);
        } catch (RuntimeException e) {
            undo.run();
            throw e;
        }
    }

    private boolean delete(String key) {
        try {
            Blocking.call(() -> operations
                    .of(Applications.class)
                    .remove(Caller.SYSTEM, new Jobs.Key(key))
                    .map(true));
            return true;
        } catch (RefusedException e) {
            if (e.status() != 404) {
                throw e;
            }
            return false;
        }
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("the scheduler is closed");
        }
    }

    /** Such a job was not given to the builder. It is kept, since another copy or the next release may want it, and its queue is bounded. */
    private void warnOfUnhandled() {
        List<String> own = List.copyOf(handled);
        if (own.isEmpty()) {
            return;
        }
        host.withJobs(
                        Caller.SYSTEM,
                        jobs -> jobs.stream()
                                .filter(job -> job.pause() == null && job.job().command() == null && job.code() == null)
                                .map(job -> job.job().key())
                                .filter(key -> !handled.contains(key) && !Glob.matchesAny(own, key))
                                .toList())
                .onSuccess(keys -> {
                    if (!keys.isEmpty()) {
                        LOG.warn(
                                "This application has no handler for the jobs {}. Their runs wait for a runner, up to"
                                        + " each job's queue limit. If a job is obsolete, remove(key) deletes it.",
                                keys);
                    }
                });
    }
}
