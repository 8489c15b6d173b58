package dev.croniq;

import dev.croniq.feature.Auditor;
import dev.croniq.feature.ChainOperations;
import dev.croniq.feature.Configuration;
import dev.croniq.feature.Host;
import dev.croniq.feature.ReloadOperations;
import dev.croniq.feature.TaskOperations;
import dev.croniq.operations.catalog.ApplicationOperations;
import dev.croniq.operations.catalog.CalendarOperations;
import dev.croniq.operations.catalog.JobOperations;
import dev.croniq.operations.catalog.ScheduleOperations;
import dev.croniq.operations.executions.DeadLetterOperations;
import dev.croniq.operations.executions.ExecutionOperations;
import dev.croniq.operations.executions.TriggerOperations;
import dev.croniq.operations.flows.BackfillOperations;
import dev.croniq.operations.flows.HeartbeatOperations;
import dev.croniq.operations.runners.RunnerOperations;
import dev.croniq.operations.runners.WorkOperations;
import dev.croniq.operations.server.ServerOperations;
import dev.croniq.plugin.operations.Applications;
import dev.croniq.plugin.operations.Backfills;
import dev.croniq.plugin.operations.Calendars;
import dev.croniq.plugin.operations.Chains;
import dev.croniq.plugin.operations.DeadLetters;
import dev.croniq.plugin.operations.Executions;
import dev.croniq.plugin.operations.Heartbeats;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.operations.Reload;
import dev.croniq.plugin.operations.Runners;
import dev.croniq.plugin.operations.Schedules;
import dev.croniq.plugin.operations.Server;
import dev.croniq.plugin.operations.Tasks;
import dev.croniq.plugin.operations.Triggers;
import dev.croniq.plugin.operations.Work;
import dev.croniq.plugin.store.Store;
import dev.croniq.runtime.commits.Scheduler;
import dev.croniq.runtime.plugins.Plugins;
import java.time.InstantSource;

/** Adds the operations that need no plugin, each with the parts that it uses. */
final class CoreOperations {
    private CoreOperations() {}

    static void addTo(Host host, Scheduler scheduler, Plugins plugins) {
        Store store = host.store();
        InstantSource clock = host.clock();
        Auditor auditor = host.auditor();
        Configuration file = host.configuration();
        host.add(Work.class, new WorkOperations(scheduler, store, clock));
        host.add(Runners.class, new RunnerOperations(scheduler, host.vertx(), auditor));
        JobOperations jobs = new JobOperations(scheduler, store, clock, auditor, file);
        host.add(Jobs.class, jobs);
        host.add(Applications.class, new ApplicationOperations(scheduler, auditor, jobs));
        host.add(Schedules.class, new ScheduleOperations(scheduler, auditor, file));
        host.add(Calendars.class, new CalendarOperations(scheduler, clock, auditor, file));
        host.add(Triggers.class, new TriggerOperations(scheduler, host));
        host.add(Tasks.class, new TaskOperations(host));
        host.add(Executions.class, new ExecutionOperations(scheduler, host));
        host.add(DeadLetters.class, new DeadLetterOperations(scheduler, store, auditor, file));
        host.add(Chains.class, new ChainOperations(host));
        host.add(Backfills.class, new BackfillOperations(scheduler, store, clock, auditor, file));
        host.add(Heartbeats.class, new HeartbeatOperations(scheduler, store, clock, auditor, file));
        host.add(
                Reload.class,
                new ReloadOperations(
                        host,
                        (next, event) -> scheduler.tell(engine -> {
                            engine.applyFile(next.definitions(), next.secrets());
                            // After a failed commit the next term starts from the old file, as the caller is told.
                            engine.afterCommit(() -> file.adopt(next));
                            engine.audit(event);
                        })));
        host.add(
                Server.class,
                new ServerOperations(
                        scheduler,
                        store,
                        clock,
                        auditor,
                        file,
                        plugins,
                        host.settings().variables().get("CRONIQ_ENV")));
    }
}
