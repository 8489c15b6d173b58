package dev.croniq.runner;

import dev.croniq.runner.transport.RefusedException;
import dev.croniq.runner.transport.Registration;
import dev.croniq.runner.transport.Transport;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Declares a runner's jobs on the server, and keeps trying while the server is away. */
final class Registrar {
    private static final Logger LOG = LoggerFactory.getLogger(Registrar.class);
    /** Jobs that are sent together share a commit. */
    private static final int AT_ONCE = 32;

    private final Transport transport;
    private final Workers workers;
    private final Map<String, Registration> waiting = new LinkedHashMap<>();
    private int failures;

    Registrar(Transport transport, Workers workers) {
        this.transport = transport;
        this.workers = workers;
    }

    synchronized void add(Registration job) {
        waiting.put(job.jobKey(), job);
    }

    synchronized void remove(String jobKey) {
        waiting.remove(jobKey);
    }

    /** Sends what is waiting, unless a retry is already planned. Throws the first refusal. */
    synchronized void flush() {
        if (failures == 0) {
            sendAll(refusal -> {
                throw refusal;
            });
        }
    }

    private synchronized void sendAll(Consumer<RefusedException> refused) {
        while (!waiting.isEmpty()) {
            List<Registration> jobs = waiting.values().stream().limit(AT_ONCE).toList();
            List<CompletableFuture<List<String>>> answers =
                    jobs.stream().map(transport::register).toList();
            for (int i = 0; i < jobs.size(); i++) {
                // A job may have overtaken an earlier one that it follows, so only a refusal in its turn counts.
                boolean again = i > 0
                        && answers.get(i)
                                .handle((warnings, failure) -> failure != null)
                                .join();
                if (!settle(jobs.get(i).jobKey(), again ? transport.register(jobs.get(i)) : answers.get(i), refused)) {
                    return;
                }
            }
        }
        failures = 0;
    }

    /** False if the server is away. */
    private boolean settle(String key, CompletableFuture<List<String>> answer, Consumer<RefusedException> refused) {
        try {
            Failures.join(answer).forEach(warning -> LOG.warn("Job {}: {}", key, warning));
            waiting.remove(key);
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
        if (failures++ == 0) {
            LOG.warn("Cannot register jobs yet, and will keep trying: {}", failure.getMessage());
        }
        workers.after(
                Failures.backoffMs(failures),
                () -> workers.execute(() -> sendAll(refusal -> LOG.error("{}", refusal.getMessage()))));
    }
}
