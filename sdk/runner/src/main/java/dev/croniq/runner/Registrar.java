package dev.croniq.runner;

import dev.croniq.runner.transport.RefusedException;
import dev.croniq.runner.transport.Registration;
import dev.croniq.runner.transport.Transport;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Declares a runner's jobs on the server, and keeps trying while the server is away. */
final class Registrar {
    private static final Logger LOG = LoggerFactory.getLogger(Registrar.class);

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
            Registration job = waiting.values().iterator().next();
            try {
                Failures.join(transport.register(job))
                        .forEach(warning -> LOG.warn("Job {}: {}", job.jobKey(), warning));
                waiting.remove(job.jobKey());
            } catch (RefusedException | UncheckedIOException e) {
                RefusedException refusal = Failures.lasting(e);
                if (refusal == null) {
                    retryLater(e);
                    return;
                }
                waiting.remove(job.jobKey());
                refused.accept(new RefusedException(
                        refusal.status(), "cannot register the job " + job.jobKey() + ": " + refusal.getMessage()));
            }
        }
        failures = 0;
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
