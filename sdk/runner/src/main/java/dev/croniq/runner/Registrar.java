package dev.croniq.runner;

import dev.croniq.runner.transport.JobSet;
import dev.croniq.runner.transport.RefusedException;
import dev.croniq.runner.transport.Registration;
import dev.croniq.runner.transport.Transport;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Registers a runner's jobs on the server, and keeps trying while the server is away. Those of its {@link Application} it
 * declares again and again, and registers whenever the server asks for them.
 */
final class Registrar {
    private static final Logger LOG = LoggerFactory.getLogger(Registrar.class);
    /** Jobs that are sent together share a commit. */
    private static final int AT_ONCE = 32;

    private static final long FAREWELL_MS = 2000;

    private final Transport transport;
    private final Workers workers;
    private final Application application;
    private final Map<String, Registration> waiting = new LinkedHashMap<>();
    /** Those that came after the start. An older copy may have had one in its code, so that it is retired with that copy. */
    private final Map<String, Registration> added = new HashMap<>();

    private final Set<String> loggedRefusals = new HashSet<>();
    private boolean started;
    private boolean declarationDue;
    private long againMs = 5000;
    private int failures;
    /** The last that the server took. */
    private volatile @Nullable JobSet declared;

    private volatile boolean left;

    Registrar(Transport transport, Workers workers, Application application) {
        this.transport = transport;
        this.workers = workers;
        this.application = application;
    }

    /** Throws a refusal, once it has started. */
    synchronized void add(Registration job) {
        if (started) {
            waiting.put(job.jobKey(), job);
            flush();
        } else {
            application.define(job);
        }
    }

    synchronized void noteHandler(String jobKey) {
        if (!started) {
            application.handle(jobKey);
        }
    }

    synchronized void remove(String jobKey) {
        waiting.remove(jobKey);
        added.remove(jobKey);
        application.drop(jobKey, started);
    }

    /** Throws the first refusal. */
    synchronized void start() {
        started = true;
        declarationDue = application.takesPart();
        flush();
    }

    /** If the server does not hear it, the other copies take over after a lease. */
    void leave() {
        left = true;
        JobSet last = declared;
        if (last != null) {
            transport
                    .declare(last.asLeaving())
                    .handle((reply, failure) -> true)
                    .completeOnTimeout(false, FAREWELL_MS, TimeUnit.MILLISECONDS)
                    .join();
        }
    }

    /** Sends what is waiting, unless a retry is already planned. */
    private void flush() {
        if (failures == 0) {
            sendAll(refusal -> {
                throw refusal;
            });
        }
    }

    private synchronized void sendAll(Consumer<RefusedException> refused) {
        if (left || (declarationDue && !declare(refused))) {
            return;
        }
        while (!waiting.isEmpty()) {
            List<Registration> jobs = waiting.values().stream().limit(AT_ONCE).toList();
            List<CompletableFuture<List<String>>> answers =
                    jobs.stream().map(this::send).toList();
            for (int i = 0; i < jobs.size(); i++) {
                // A job may have overtaken an earlier one that it follows, so only a refusal in its turn counts.
                boolean again = i > 0
                        && answers.get(i)
                                .handle((warnings, failure) -> failure != null)
                                .join();
                if (!settle(jobs.get(i), again ? send(jobs.get(i)) : answers.get(i), refused)) {
                    return;
                }
            }
        }
        failures = 0;
    }

    /** False if the server is away. */
    private boolean declare(Consumer<RefusedException> refused) {
        try {
            JobSet.Reply reply = Failures.join(transport.declare(application.declaration()));
            Map<String, Registration> later = new LinkedHashMap<>(waiting);
            waiting.clear();
            application.follow(reply, declared == null).forEach(job -> waiting.put(job.jobKey(), job));
            reply.retired().stream()
                    .map(added::get)
                    .filter(Objects::nonNull)
                    .forEach(job -> waiting.put(job.jobKey(), job));
            waiting.putAll(later);
            declared = application.declaration();
            againMs = reply.againMs();
        } catch (RefusedException | UncheckedIOException e) {
            RefusedException refusal = Failures.lasting(e);
            if (refusal == null) {
                retryLater(e);
                return false;
            }
            if (!application.definesAny() && declared == null) {
                // A runner that only handles jobs needs no right to register any.
                declarationDue = false;
                return true;
            }
            refused.accept(new RefusedException(refusal.status(), "cannot register the jobs: " + refusal.getMessage()));
        }
        declarationDue = false;
        workers.after(againMs, () -> workers.execute(this::declareAgain));
        return true;
    }

    private synchronized void declareAgain() {
        declarationDue = true;
        if (failures == 0) {
            sendAll(this::logOnce);
        }
    }

    private CompletableFuture<List<String>> send(Registration job) {
        return transport.register(application.marked(job));
    }

    /** False if the server is away. */
    private boolean settle(
            Registration job, CompletableFuture<List<String>> answer, Consumer<RefusedException> refused) {
        String key = job.jobKey();
        try {
            Failures.join(answer).forEach(warning -> LOG.warn("Job {}: {}", key, warning));
            waiting.remove(key);
            if (application.defines(key)) {
                application.define(job);
            } else {
                added.put(key, job);
            }
        } catch (RefusedException | UncheckedIOException e) {
            RefusedException refusal = Failures.lasting(e);
            if (refusal == null) {
                retryLater(e);
                return false;
            }
            waiting.remove(key);
            refused.accept(new RefusedException(
                    refusal.status(), "cannot register the job " + key + ": " + refusal.getMessage()));
        }
        return true;
    }

    private void retryLater(RuntimeException failure) {
        // The poller tells of an outage, and a declaration that is only repeated loses nothing by one.
        if (failures++ == 0 && (declared == null || !waiting.isEmpty())) {
            LOG.warn("Cannot register jobs yet, and will keep trying: {}", failure.getMessage());
        }
        workers.after(Failures.backoffMs(failures), () -> workers.execute(() -> sendAll(this::logOnce)));
    }

    private void logOnce(RefusedException refusal) {
        if (loggedRefusals.add(String.valueOf(refusal.getMessage()))) {
            LOG.error("{}", refusal.getMessage());
        }
    }
}
