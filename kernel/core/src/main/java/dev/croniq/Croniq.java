package dev.croniq;

import dev.croniq.cli.shared.LocalServer;
import dev.croniq.cli.shared.LocalStore;
import dev.croniq.embedded.Entry;
import dev.croniq.embedded.JobsBuilder;
import dev.croniq.embedded.OwnJobs;
import dev.croniq.feature.Blocking;
import dev.croniq.feature.Configuration;
import dev.croniq.feature.Host;
import dev.croniq.feature.LocalAccounts;
import dev.croniq.http.HttpApi;
import dev.croniq.plugin.Events;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Operations;
import dev.croniq.plugin.operations.Reload;
import dev.croniq.plugin.store.StoreProvider;
import dev.croniq.plugin.store.StoreRequest.Purpose;
import dev.croniq.port.HttpSettings;
import dev.croniq.runner.Handler;
import dev.croniq.runner.Producer;
import dev.croniq.runner.Task;
import dev.croniq.runner.TaskClient;
import dev.croniq.runner.transport.Registration;
import dev.croniq.runner.transport.Triggered;
import dev.croniq.runtime.commits.HeldStart;
import dev.croniq.schedule.Schedule;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A running scheduler: inside an application, or as the server. It keeps the JVM alive until it is closed. Its blocking
 * methods are not for an event loop.
 *
 * <pre>{@code
 * Croniq croniq = Croniq.builder()
 *         .job("billing:invoice", "every day at 02:00", job -> sendInvoices())
 *         .start();
 * }</pre>
 */
public final class Croniq implements LocalServer {
    private final OpenStore store;
    private final Kernel kernel;
    private final OwnJobs jobs;
    private boolean closed;

    private Croniq(Options options, OwnJobs.Prepared prepared) {
        store = new OpenStore(new Installation(options));
        kernel = new Kernel(store, prepared.schedules());

        jobs = new OwnJobs(prepared, kernel);
        boolean started = false;
        try {

            kernel.start().await();
            jobs.start();
            HeldStart.tell(kernel.scheduler);
            started = true;
        } finally {
            if (!started) {
                close();
            }
        }
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Adds a job, or replaces the one of this key. */
    public void add(String key, String schedule, Handler handler) {
        add(Registration.of(key, schedule), handler);
    }

    public void add(String key, Schedule schedule, Handler handler) {
        add(Registration.of(key), schedule, handler);
    }

    public void add(Registration job, Handler handler) {
        jobs.add(job, null, handler);
    }

    public void add(Registration job, Schedule schedule, Handler handler) {
        jobs.add(job, schedule, handler);
    }

    /** Starts to handle a job that the Croniqfile or the API defines, or all that match a glob. */
    public void handle(String key, Handler handler) {
        jobs.handle(key, handler);
    }

    /** Whether this copy has a handler for the job. */
    public boolean handles(String key) {
        return jobs.handles(key);
    }

    /** Deletes a job with its state and waiting runs. A run under way finishes. False if there was no such job. */
    public boolean remove(String key) {
        return jobs.remove(key);
    }

    /** Every job, by key. */
    public List<Entry> entries() {
        return jobs.entries();
    }

    public Optional<Entry> entry(String key) {
        return entries().stream().filter(entry -> entry.key().equals(key)).findFirst();
    }

    /** Runs a job now, apart from its schedule. Returns once the execution is stored. */
    public Triggered trigger(String key) {
        return Blocking.get(() -> producer().trigger(key));
    }

    /** Schedules, moves, cancels and finds this job's runs by ids of your own. */
    public <T> TaskClient<T> tasks(Task<T> task) {
        return producer().tasks(task);
    }

    /** Triggers with metadata or in bulk, awaits and cancels. It closes with the scheduler. */
    public Producer producer() {
        return jobs.producer();
    }

    /**
     * Call them as {@link dev.croniq.plugin.operations.Caller#SYSTEM}. Callbacks run on the Vert.x context that made the
     * call, or else on a thread that is kept for them.
     */
    public Operations operations() {
        return kernel.application.operations();
    }

    public Events events() {
        return kernel.application.events();
    }

    /** The kernel as its features see it. Callbacks run on the kernel's own threads, and must not block. */
    @Override
    public Host host() {
        return kernel;
    }

    /** For whoever runs the process, and so needs no credential. */
    @Override
    public LocalAccounts accounts() {
        return store.accounts();
    }

    /** Every route on the HTTP port. */
    public List<HttpApi.Mounted> routes() {
        return kernel.api().mounted();
    }

    /** Where this machine reaches the HTTP port. */
    @Override
    public URI url() {
        return kernel.api().url();
    }

    /** It need not exist, if the store is elsewhere. */
    @Override
    public Path dataDirectory() {
        return store.dataDirectory();
    }

    /** Reads the Croniqfile again. One with an error is logged and refused, and the running one stays. */
    public Future<Reload.Result> reload() {
        return operations().reload().reload(Caller.SYSTEM, new Reload.Request(false));
    }

    /** Closes within the builder's {@code drainTimeout}. */
    @Override
    public void close() {
        close(jobs.drainTimeout());
    }

    /**
     * Starts no more handlers, waits for those that run, stores their results and stops. Handlers that outlast the
     * timeout are interrupted, and fail. Attempts that remote runners hold go on, and report to the next start.
     */
    public void close(Duration timeout) {
        Blocking.run(() -> stop(timeout));
    }

    private synchronized void stop(Duration timeout) {
        if (!closed) {
            closed = true;
            jobs.drain(timeout);
            kernel.stop().await();
            jobs.release();
            store.close();
        }
    }

    /** A setting given here wins over the environment, and that over the Croniqfile. Null leaves a setting unset. */
    public static final class Builder extends JobsBuilder<Builder> implements LocalStore.Opener {
        private final Options options = new Options();

        private Builder() {}

        @Override
        protected Builder self() {
            return this;
        }

        /** Takes the server's defaults: it listens on port 4000, and keeps its data in {@code ./.data}. */
        public Builder asServer() {
            options.server = true;
            return this;
        }

        @Override
        public Builder croniqfile(@Nullable Path file) {
            options.croniqfile = file;
            return this;
        }

        /** Reloads the Croniqfile whenever it or an import changes. */
        public Builder watch(boolean watch) {
            options.watch = watch;
            return this;
        }

        /**
         * Starts in maintenance and holds all work, as a restored store does, on every node. It lasts through restarts,
         * until it is ended through {@link dev.croniq.plugin.operations.Server#setMaintenance}.
         */
        public Builder maintenance(boolean maintenance) {
            options.maintenance = maintenance;
            return this;
        }

        /** Where a store keeps its files. With no folder and no database, an embedded scheduler keeps all in memory. */
        @Override
        public Builder dataDirectory(@Nullable Path folder) {
            options.dataDirectory = folder;
            return this;
        }

        /** The {@code db} setting, in a form that one of the store plugins takes. */
        @Override
        public Builder database(@Nullable String database) {
            options.database = database;
            options.dataSource = null;
            return this;
        }

        /** Keeps the data in the application's own PostgreSQL, in the schema {@code croniq}. */
        public Builder dataSource(DataSource dataSource) {
            return dataSource(dataSource, "croniq");
        }

        /** @param schema is created if it is missing */
        public Builder dataSource(DataSource dataSource, String schema) {
            database("postgres://?schema="
                    + URLEncoder.encode(schema, StandardCharsets.UTF_8).replace("+", "%20"));
            options.dataSource = dataSource;
            return this;
        }

        /** A folder of plugin jars. Plugins on the class path are found without it. */
        public Builder plugins(@Nullable Path folder) {
            options.pluginsDirectory = folder;
            return this;
        }

        /** Serves the API at {@code HOST:PORT}. Port 0 picks a free one. */
        public Builder listen(@Nullable String address) {
            options.listen = address;
            return this;
        }

        /** The URL at which the other nodes on a shared database reach this one, where its listen address will not do. */
        public Builder advertise(@Nullable String url) {
            options.advertise = url;
            return this;
        }

        /** The port for other nodes alone, on a shared database and without {@link #listen}. Default: any free one. */
        public Builder peerListen(@Nullable String address) {
            options.peerListen = address;
            return this;
        }

        /** PEM files for HTTPS. */
        public Builder tls(Path certificate, Path key) {
            options.tls = new HttpSettings.Tls(certificate, key);
            return this;
        }

        /** Serves Prometheus metrics at {@code HOST:PORT}. */
        public Builder metrics(@Nullable String address) {
            options.metrics = address;
            return this;
        }

        /** The variables that settings and placeholders read. There are none unless given. */
        public Builder environment(Map<String, String> environment) {
            options.environment = Map.copyOf(environment);
            return this;
        }

        /** Is called once the Croniqfile is read and before anything starts, which is the time to set up logging. */
        @Override
        public Builder onConfigured(Consumer<Configuration> listener) {
            options.onConfigured = listener;
            return this;
        }

        /** The wall clock that schedules follow. Leases and timeouts follow real time. */
        public Builder clock(InstantSource clock) {
            options.clock = clock;
            return this;
        }

        /** The application's own Vert.x, on which its callbacks then run. The scheduler keeps to threads of its own. */
        public Builder vertx(Vertx vertx) {
            options.vertx = vertx;
            return this;
        }

        /**
         * @throws IllegalArgumentException if a job's key or schedule is faulty
         * @throws dev.croniq.plugin.SetupException if the operator has to mend something first
         */
        public Croniq start() {
            options.purpose = Purpose.SERVE;
            options.storeMustExist = false;
            OwnJobs.Prepared prepared = new OwnJobs.Prepared(this);
            return Blocking.get(() -> new Croniq(options, prepared));
        }

        /** Puts a backup in the place of the store that {@link #start} would use, which then starts in maintenance. */
        @Override
        public StoreProvider.Restored restore(Path backup) {
            Installation installation = new Installation(options);
            try {
                return installation.restore(backup);
            } finally {
                installation.plugins.close();
            }
        }

        /** Opens the store that {@link #start} would use, and starts nothing. */
        @Override
        public OpenStore openStore() {
            return open(Purpose.CHANGE, false);
        }

        /** @throws dev.croniq.plugin.OperationException where {@link #openStore} would create an empty store */
        @Override
        public OpenStore openExistingStore() {
            return open(Purpose.CHANGE, true);
        }

        /** As {@link #openExistingStore}, but an older schema is read as it is. */
        @Override
        public OpenStore readStore() {
            return open(Purpose.READ, true);
        }

        /** As {@link #readStore}, but also a store that was marked as moved. */
        @Override
        public OpenStore openMovedStore() {
            return open(Purpose.REUSE, true);
        }

        private OpenStore open(Purpose purpose, boolean mustExist) {
            options.purpose = purpose;
            options.storeMustExist = mustExist;
            return new OpenStore(new Installation(options));
        }
    }
}
