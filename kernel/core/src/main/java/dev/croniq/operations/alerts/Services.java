package dev.croniq.operations.alerts;

import dev.croniq.feature.Auditor;
import dev.croniq.feature.Configuration;
import dev.croniq.plugin.Events;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.plugin.store.Store;
import dev.croniq.runtime.commits.Scheduler;
import dev.croniq.runtime.plugins.Plugins;
import io.vertx.core.Vertx;
import java.time.InstantSource;

/** The parts of a running kernel that operations are built from. */
public record Services(
        Vertx vertx,
        Store store,
        Scheduler scheduler,
        Events events,
        Configuration configuration,
        Auditor auditor,
        Plugins plugins,
        InstantSource clock) {

    /** What must be masked in anything that is stored or shown. */
    public Secrets secrets() {
        return configuration.current().secrets();
    }
}
