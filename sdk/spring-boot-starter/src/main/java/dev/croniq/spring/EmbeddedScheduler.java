package dev.croniq.spring;

import static dev.croniq.spring.CroniqProperties.given;

import dev.croniq.Croniq;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.runner.Producer;
import dev.croniq.runner.transport.RefusedException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A scheduler inside the application. */
record EmbeddedScheduler(Croniq croniq, Optional<DataSource> sharedDatabase, Set<String> knownJobs)
        implements Scheduling {
    private static final long PATIENCE_SECONDS = 1;
    private static final Logger LOG = LoggerFactory.getLogger(EmbeddedScheduler.class);
    private static final String IN_MEMORY = "sqlite::memory:";
    private static final String OTHER_STORES =
            "Set croniq.data-directory for a SQLite file, croniq.database for a PostgreSQL, or croniq.server.url for a server; croniq.database="
                    + IN_MEMORY + " keeps nothing over a restart";

    static EmbeddedScheduler start(Setup setup) {
        CroniqProperties properties = setup.properties();
        if (properties.dashboard().listen().isPresent()
                && given(properties.peerListen()).isPresent()) {
            throw new SetupException(
                    "the other copies reach this one on croniq.dashboard.port; take out croniq.peer-listen");
        }
        DashboardAdmin admin = new DashboardAdmin(properties.dashboard());
        Croniq.Builder builder = Croniq.builder()
                .application(setup.application())
                .payloads(setup.payloads())
                .maxInflight(properties.maxInflight())
                .drainTimeout(properties.drainTimeout())
                .capabilities(properties.capabilities().toArray(String[]::new))
                .environment(admin.addTo(properties.environment()));
        given(properties.runnerId()).ifPresent(builder::runnerId);
        given(properties.croniqfile()).map(Path::of).ifPresent(builder::croniqfile);
        given(properties.peerListen()).ifPresent(builder::peerListen);
        given(properties.advertise()).ifPresent(builder::advertise);
        properties.dashboard().listen().ifPresent(builder::listen);
        setup.wrappers().forEach(builder::wrap);
        setup.jobs().handlers().forEach(builder::job);
        Optional<DataSource> shared = chooseStore(setup, builder);
        setup.beans().getBeanProvider(CroniqCustomizer.class).orderedStream().forEach(one -> one.customize(builder));
        Croniq croniq = builder.start();
        try {
            admin.welcome(croniq);
        } catch (RuntimeException e) {
            croniq.close();
            throw e;
        }
        Set<String> known = ConcurrentHashMap.newKeySet();
        setup.jobs().handlers().keySet().forEach(job -> known.add(job.jobKey()));
        return new EmbeddedScheduler(croniq, shared, known);
    }

    /** So that a mistyped key fails its transaction. With no leader to ask, the call goes ahead. */
    void requireJob(String key) {
        if (knownJobs.contains(key)) {
            return;
        }
        try {
            croniq.operations().jobs().get(Caller.SYSTEM, new Jobs.Key(key)).await(PATIENCE_SECONDS, TimeUnit.SECONDS);
            knownJobs.add(key);
        } catch (OperationException refusal) {
            if (refusal.code().equals("not_found")) {
                throw new RefusedException(refusal.status(), refusal.code(), String.valueOf(refusal.getMessage()));
            }
        } catch (TimeoutException away) {
            LOG.debug("No leader says whether the job {} exists", key);
        }
    }

    /** Memory is chosen only where a restart then loses nothing that the application would keep. */
    private static Optional<DataSource> chooseStore(Setup setup, Croniq.Builder builder) {
        CroniqProperties properties = setup.properties();
        Optional<String> folder = given(properties.dataDirectory());
        Optional<String> database = given(properties.database());
        if (folder.isPresent() || database.isPresent()) {
            builder.dataDirectory(folder.map(Path::of).orElse(null)).database(database.orElse(null));
            return Optional.empty();
        }
        Optional<DataSource> source = setup.dataSource();
        if (source.isEmpty() && (setup.jobs().hasTasks() || !properties.runJobs())) {
            throw new SetupException("tasks need a store, and the application has no DataSource. " + OTHER_STORES);
        }
        if (source.isPresent() && isLasting(source.get())) {
            builder.dataSource(source.get(), properties.schema());
            return source;
        }
        LOG.info("Croniq keeps its data in memory, and each copy of the application runs every job");
        builder.database(IN_MEMORY);
        return Optional.empty();
    }

    private static boolean isLasting(DataSource source) {
        try (Connection connection = source.getConnection()) {
            DatabaseMetaData about = connection.getMetaData();
            if (about.getDatabaseProductName().equals("PostgreSQL")) {
                return true;
            }
            if (String.valueOf(about.getURL()).matches("jdbc:\\w+::?mem(ory)?:.*")) {
                return false;
            }
            throw new SetupException("Croniq cannot keep its data in the application's %s. %s"
                    .formatted(about.getDatabaseProductName(), OTHER_STORES));
        } catch (SQLException e) {
            throw new SetupException("cannot connect through the application's DataSource: " + e.getMessage(), e);
        }
    }

    @Override
    public Producer producer() {
        return croniq.producer();
    }

    @Override
    public Standing standing() {
        try {
            return new Standing(
                    croniq.operations()
                            .server()
                            .ready(Caller.SYSTEM, new Operation.None())
                            .await()
                            .role(),
                    null);
        } catch (RuntimeException e) {
            return new Standing(null, OperationException.from(e).getMessage());
        }
    }

    @Override
    public void close() {
        croniq.close();
    }
}
