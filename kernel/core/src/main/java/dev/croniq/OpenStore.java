package dev.croniq;

import dev.croniq.cli.shared.LocalStore;
import dev.croniq.engine.Engine;
import dev.croniq.engine.firing.CustomSchedules;
import dev.croniq.engine.state.ClockReading;
import dev.croniq.engine.state.JobStatus;
import dev.croniq.feature.Configuration;
import dev.croniq.feature.LocalAccounts;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.input.Requests;
import dev.croniq.plugin.store.Document;
import dev.croniq.plugin.store.Snapshot;
import dev.croniq.plugin.store.Store;
import dev.croniq.plugin.store.Unreadable;
import dev.croniq.runtime.plugins.PluginLoop;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The plugins, the Croniqfile and the store, with the Vert.x that they run on. */
public final class OpenStore implements LocalStore {
    private static final Logger LOG = LoggerFactory.getLogger(OpenStore.class);
    private static final int EVENT_LOOPS = 4;

    final Installation installation;
    private final Vertx vertx;
    private final Store store;

    OpenStore(Installation installation) {
        this.installation = installation;
        vertx = installation.createVertx(PluginLoop.withLoops(EVENT_LOOPS));
        try {
            Future<Store> opening = installation.openStore(vertx);
            prepareJson();
            store = opening.await();
        } catch (RuntimeException | Error failure) {
            release();
            throw failure;
        }
    }

    public Vertx vertx() {
        return vertx;
    }

    @Override
    public Store store() {
        return store;
    }

    @Override
    public Configuration configuration() {
        return installation.configuration;
    }

    @Override
    public Path dataDirectory() {
        return installation.dataFolder();
    }

    @Override
    public List<Unreadable> unreadable() {
        Engine.Setup setup = installation.engineSetup(CustomSchedules.NONE);
        List<Document> documents = setup.documentKinds().stream()
                .flatMap(kind -> store.documents().list(kind).await().stream())
                .toList();
        Engine trial = new Engine(
                setup,
                new Snapshot(documents, List.of(), List.of(), List.of()),
                new ClockReading(Instant.now(), 0),
                new SplittableRandom());
        return Stream.concat(Unreadable.all(store.documents()).await().stream(), trial.unreadable().values().stream())
                .distinct()
                .toList();
    }

    @Override
    public LocalAccounts accounts() {
        return installation
                .plugins
                .require(LocalAccounts.Provider.class, "this")
                .open(vertx, store);
    }

    @Override
    public void close() {
        store.close()
                .onFailure(fault -> LOG.error("The store did not close cleanly", fault))
                .otherwiseEmpty()
                .await();
        release();
    }

    private void release() {
        vertx.close().await();
        installation.plugins.close();
    }

    /** Jackson is slow the first time. The store opens on another thread, so this one has a moment to spare. */
    private static void prepareJson() {
        Requests.read(Buffer.buffer(Json.write(JobStatus.since(Instant.EPOCH))), JobStatus.class);
    }
}
