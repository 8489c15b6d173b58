package dev.croniq.runner;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.runner.transport.Poll;
import dev.croniq.runner.transport.RefusedException;
import dev.croniq.runner.transport.Registration;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes work from a Croniq server and runs it in handlers. Handlers may be added and removed at any time.
 *
 * <pre>{@code
 * Runner runner = Runner.builder().server("https://cron.example.com").apiKey(key).build();
 * runner.register("billing:invoice", "every 15 minutes", job -> job.log("invoicing"));
 * runner.run();
 * }</pre>
 */
public final class Runner implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Runner.class);

    /** How long a handler has to end once it was told to stop. The shell runner needs five seconds of it. */
    private static final Duration STOP_GRACE = Duration.ofSeconds(7);

    /** How long a process that has seen its attempts out waits for a server that is away. */
    private static final Duration PATIENCE = Duration.ofHours(1);

    private final String id;
    private final Duration drainTimeout;
    private final ClientBuilder.Connection connection;
    private final Workers workers = new Workers();
    private final Handlers handlers;
    private final PayloadMapper payloads;
    private final Registrar registrar;
    private final Poller poller;
    private final AtomicBoolean started = new AtomicBoolean();
    private final AtomicBoolean closing = new AtomicBoolean();
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();

    private Runner(Builder builder) {
        // Cheaper at start-up than a UUID, whose SecureRandom loads the security providers; it need not be secret.
        String instanceId = Long.toHexString(new Random().nextLong() ^ System.currentTimeMillis());
        id = requireNonNullElse(builder.id, "runner-" + instanceId);
        drainTimeout = builder.drainTimeout;
        connection = builder.connect();
        payloads = builder.payloads;
        handlers = new Handlers(builder.wrappers);
        registrar = new Registrar(connection.transport(), workers, new Application(builder.application, id));
        var identity = new Poll.Identity(
                id, instanceId, builder.boot, builder.maxInflight, builder.capabilities, builder.tags);
        poller = new Poller(connection.transport(), workers, handlers, identity, builder.succession, this::giveUp);
    }

    public static Builder builder() {
        return new Builder();
    }

    public String id() {
        return id;
    }

    /** Handles a job that is defined elsewhere, or all that match a glob such as {@code billing:*}. */
    public Runner register(String jobKey, Handler handler) {
        handlers.put(jobKey, handler);
        registrar.noteHandler(jobKey);
        poller.pump();
        return this;
    }

    /** Handles a job, and declares it on the server with this schedule. */
    public Runner register(String jobKey, String schedule, Handler handler) {
        return register(Registration.of(jobKey, schedule), handler);
    }

    /**
     * Handles a job, and declares it on the server: now if the runner has started, or else when it does. Those from
     * before the start are the application's code: they are locked, and retired when no live copy has them.
     *
     * @throws RefusedException if the server refuses the job
     */
    public Runner register(Registration job, Handler handler) {
        registrar.add(job);
        return register(job.jobKey(), handler);
    }

    /** Handles a job's tasks, and declares it on the server with no schedule. */
    public <T> Runner register(Task<T> task, TaskHandler<T> handler) {
        return register(Registration.of(task.jobKey()), task.handler(payloads, handler));
    }

    public Runner registerAsync(String jobKey, AsyncHandler handler) {
        handlers.putAsync(jobKey, handler);
        registrar.noteHandler(jobKey);
        poller.pump();
        return this;
    }

    public Runner registerAsync(String jobKey, String schedule, AsyncHandler handler) {
        return registerAsync(Registration.of(jobKey, schedule), handler);
    }

    public Runner registerAsync(Registration job, AsyncHandler handler) {
        registrar.add(job);
        return registerAsync(job.jobKey(), handler);
    }

    /** Stops asking for this key or glob. Attempts under way finish, and the job stays on the server. */
    public boolean unregister(String jobKey) {
        registrar.remove(jobKey);
        boolean removed = handlers.remove(jobKey);
        poller.pump();
        return removed;
    }

    /**
     * Declares the jobs and starts taking work, which keeps the JVM alive until {@link #close}. If the server is away,
     * the runner waits for it in the background.
     *
     * @throws RefusedException if the server refuses a job; the runner is then closed
     */
    public Runner start() {
        if (closing.get() || started.getAndSet(true)) {
            throw new IllegalStateException("a runner starts only once");
        }
        try {
            registrar.start();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
        workers.start();
        poller.start();
        return this;
    }

    /**
     * Starts, and returns when the runner has stopped. SIGTERM and Ctrl-C drain it.
     *
     * @throws RefusedException if the server turned the runner away
     */
    public void run() {
        start();
        Runtime.getRuntime().addShutdownHook(new Thread(this::close, "croniq-drain"));
        Failures.join(stopped);
    }

    /**
     * Completes when the runner has stopped. It fails with a {@link RefusedException} if the server turned it away: for
     * a bad key, a missing scope, or a newer runner with the same id.
     */
    public CompletableFuture<Void> stopped() {
        return stopped.copy();
    }

    /** Why its last poll failed, if it did: the server is away, or refuses it. */
    public Optional<String> problem() {
        return poller.problem();
    }

    /** Drains for the builder's {@code drainTimeout}. */
    @Override
    public void close() {
        close(drainTimeout);
    }

    /** Takes no more work, and waits for running handlers and their results. Those that outlast the timeout fail. */
    public void close(Duration timeout) {
        stop(timeout, null);
        stopped.exceptionally(refusal -> null).join();
    }

    /**
     * Takes no more work, and makes way for the next process of its {@link Succession}. This one goes on with the
     * attempts that it has, however long they take, and then stops.
     *
     * @return false if there is nothing to see out, or the next process could not be told; close the runner then
     */
    public boolean handOver() {
        if (!poller.handOver()) {
            return false;
        }
        workers.execute(() -> {
            poller.seeOut(PATIENCE);
            stop(Duration.ZERO, null);
        });
        return true;
    }

    private void giveUp(RefusedException refusal) {
        var explained = new RefusedException(
                refusal.status(), "the server turned the runner " + id + " away: " + refusal.getMessage());
        LOG.error("Stopping: {}", explained.getMessage());
        stop(Duration.ZERO, explained);
    }

    private void stop(Duration timeout, @Nullable RefusedException cause) {
        if (closing.getAndSet(true)) {
            return;
        }
        try {
            poller.drain(timeout, STOP_GRACE);
            registrar.leave();
            workers.close();
            connection.close();
        } finally {
            if (cause == null) {
                stopped.complete(null);
            } else {
                stopped.completeExceptionally(cause);
            }
        }
    }

    public static final class Builder extends ClientBuilder<Builder> {
        private final List<HandlerWrapper> wrappers = new ArrayList<>();
        private @Nullable String id;
        private @Nullable String application;
        private Poll.@Nullable Boot boot;
        private @Nullable Succession succession;
        private List<String> capabilities = List.of();
        private List<String> tags = List.of();
        private int maxInflight = 5;
        private Duration drainTimeout = Duration.ofSeconds(30);

        private Builder() {}

        @Override
        Builder self() {
            return this;
        }

        /** The runner's name, which no other live runner may have. Default: a new one for each start. */
        public Builder id(String id) {
            this.id = id;
            return this;
        }

        /**
         * The name that all copies and releases of this program share, and no other with its API client has. Default:
         * the server takes runners that declare some of the same jobs for copies of one application.
         */
        public Builder application(String name) {
            application = name;
            return this;
        }

        /** What this runner offers to jobs that {@code require} or {@code prefer} it. */
        public Builder capabilities(String... capabilities) {
            this.capabilities = List.of(capabilities);
            return this;
        }

        /** Labels for the dashboard. */
        public Builder tags(String... tags) {
            this.tags = List.of(tags);
            return this;
        }

        /**
         * The host's last boot, which fires {@code on host_boot} jobs.
         *
         * @param id a value that changes when the host boots
         * @param uptime how long ago that was; without it, the first boot that the server hears of fires nothing
         */
        public Builder boot(@Nullable String id, @Nullable Duration uptime) {
            boot = id == null ? null : new Poll.Boot(id, uptime == null ? null : System.nanoTime() - uptime.toNanos());
            return this;
        }

        /** For the shell runner, whose attempts outlast a restart. */
        public Builder succession(Succession succession) {
            this.succession = succession;
            return this;
        }

        /** How many attempts run at once. Default: 5. */
        public Builder maxInflight(int maxInflight) {
            if (maxInflight < 1) {
                throw new IllegalArgumentException("maxInflight must be at least 1, not " + maxInflight);
            }
            this.maxInflight = maxInflight;
            return this;
        }

        /** How long {@link Runner#close()} lets handlers finish. Default: 30 seconds. */
        public Builder drainTimeout(Duration drainTimeout) {
            this.drainTimeout = drainTimeout;
            return this;
        }

        /** Adds a wrapper around every handler. The first one added is the outermost. */
        public Builder wrap(HandlerWrapper wrapper) {
            wrappers.add(wrapper);
            return this;
        }

        public Runner build() {
            return new Runner(this);
        }
    }
}
