package dev.croniq.spring;

import static dev.croniq.spring.CroniqProperties.given;

import dev.croniq.plugin.SetupException;
import dev.croniq.runner.ClientBuilder;
import dev.croniq.runner.Producer;
import dev.croniq.runner.Runner;
import dev.croniq.runner.Task;
import dev.croniq.runner.transport.RefusedException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import javax.sql.DataSource;

/** Declares the application's jobs on a server, and runs them for it. */
record RemoteRunner(Runner runner, Producer producer, Optional<DataSource> sharedDatabase) implements Scheduling {
    static RemoteRunner start(Setup setup) {
        CroniqProperties properties = setup.properties();
        refuseWhatOnlyASchedulerHas(properties);
        Optional<DataSource> shared = properties.server().sameDatabase()
                ? Optional.of(setup.dataSource()
                        .orElseThrow(() -> new SetupException("croniq.server.same-database needs a DataSource")))
                : Optional.empty();
        refuseAnIdleStore(setup);

        Runner.Builder builder = connect(Runner.builder(), setup)
                .application(setup.application())
                .maxInflight(properties.maxInflight())
                .drainTimeout(properties.drainTimeout())
                .capabilities(properties.capabilities().toArray(String[]::new));
        given(properties.runnerId()).ifPresent(builder::id);
        setup.wrappers().forEach(builder::wrap);
        Runner runner = builder.build();
        setup.jobs().handlers().forEach(runner::register);
        if (properties.runJobs()) {
            runner.start();
        }
        return new RemoteRunner(runner, connect(Producer.builder(), setup).build(), shared);
    }

    private static <B extends ClientBuilder<B>> B connect(B client, Setup setup) {
        CroniqProperties.Server server = setup.properties().server();
        given(server.apiKey()).ifPresent(client::apiKey);
        given(server.caFile()).map(Path::of).ifPresent(client::caFile);
        return client.server(server.url().toArray(String[]::new))
                .allowInsecureHttp(server.allowInsecureHttp())
                .payloads(setup.payloads());
    }

    /** What waits in it, or is enqueued there, would never run. */
    private static void refuseAnIdleStore(Setup setup) {
        String schema = setup.properties().schema();
        if (!setup.properties().server().sameDatabase()) {
            if (setup.beans().getBeanProvider(DataSource.class).stream()
                    .anyMatch(source -> IdleStore.in(source, schema)
                            .filter(IdleStore::hasWork)
                            .isPresent())) {
                throw new SetupException(
                        "runs wait in the schema %s of the application's database, where no scheduler works. Move them to the server with croniq copy-store, or drop that schema; if it is the server's, set croniq.server.same-database=true"
                                .formatted(schema));
            }
            return;
        }
        BooleanSupplier idle = () -> setup.dataSource()
                .flatMap(source -> IdleStore.in(source, schema))
                .isPresent();
        // The server may have come up between the first look and its answer.
        if (idle.getAsBoolean() && serverAnswers(setup) && idle.getAsBoolean()) {
            throw new SetupException(
                    "the server does not keep its data in the schema %s of the application's database; mend croniq.schema, or take out croniq.server.same-database"
                            .formatted(schema));
        }
    }

    private static boolean serverAnswers(Setup setup) {
        try (Producer producer = connect(Producer.builder(), setup).build()) {
            producer.tasks(Task.of("croniq:enqueue", String.class)).find("any");
            return true;
        } catch (RefusedException refusal) {
            return !refusal.temporary();
        } catch (UncheckedIOException away) {
            return false;
        }
    }

    private static void refuseWhatOnlyASchedulerHas(CroniqProperties properties) {
        Map.of(
                        "database", given(properties.database()),
                        "data-directory", given(properties.dataDirectory()),
                        "croniqfile", given(properties.croniqfile()),
                        "dashboard.port", properties.dashboard().listen())
                .forEach((name, value) -> {
                    if (value.isPresent()) {
                        throw new SetupException(
                                "croniq.%s is for a scheduler inside the application, and croniq.server.url names a server; take one of them out"
                                        .formatted(name));
                    }
                });
    }

    @Override
    public Standing standing() {
        return new Standing("runner", runner.problem().orElse(null));
    }

    @Override
    public void close() {
        runner.close();
        producer.close();
    }
}
