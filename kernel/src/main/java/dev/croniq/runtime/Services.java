package dev.croniq.runtime;

import dev.croniq.engine.JobReport;
import dev.croniq.plugin.Events;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.store.Store;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;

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

    /** For what may take long, such as asking an application's own schedule for a time. */
    public <T> Future<T> offLoop(Callable<T> work) {
        return vertx.executeBlocking(work, false);
    }

    /** Works on the jobs that the caller may see, sorted by key. They may be many, so that happens off the event loops. */
    public <T> Future<T> withJobs(Caller caller, Function<List<JobReport>, T> work) {
        return scheduler
                .read(engine -> engine.catalog().jobs())
                .compose(all -> vertx.executeBlocking(
                        () -> work.apply(all.stream()
                                .filter(job -> caller.mayUse(job.job().key()))
                                .sorted(Comparator.comparing(job -> job.job().key()))
                                .toList()),
                        false));
    }
}
