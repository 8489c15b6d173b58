package dev.croniq.runtime.operations;

import dev.croniq.engine.Defined;
import dev.croniq.plugin.operations.Alerts;
import dev.croniq.plugin.operations.Backfills;
import dev.croniq.plugin.operations.Calendars;
import dev.croniq.plugin.operations.Chains;
import dev.croniq.plugin.operations.Dashboard;
import dev.croniq.plugin.operations.DeadLetters;
import dev.croniq.plugin.operations.Executions;
import dev.croniq.plugin.operations.Explanations;
import dev.croniq.plugin.operations.Heartbeats;
import dev.croniq.plugin.operations.Insights;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.operations.Language;
import dev.croniq.plugin.operations.Operations;
import dev.croniq.plugin.operations.Reload;
import dev.croniq.plugin.operations.Runners;
import dev.croniq.plugin.operations.Schedules;
import dev.croniq.plugin.operations.Server;
import dev.croniq.plugin.operations.Triggers;
import dev.croniq.plugin.operations.Work;
import dev.croniq.runtime.AlertSender;
import dev.croniq.runtime.Services;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gathers the operations of a running kernel. */
public final class KernelOperations implements Operations {
    private final Services services;
    private final Reload reload;
    private final ChannelViews channels;
    private final Executions executions;
    private final @Nullable String label;

    public KernelOperations(Services services, AlertSender alertSender, Map<String, String> environment) {
        this.services = services;
        this.channels = new ChannelViews(services, alertSender, environment);
        this.reload = new ReloadOperations(services);
        this.executions = new ExecutionOperations(services);
        this.label = environment.get("CRONIQ_ENV");
    }

    @Override
    public Work work() {
        return new WorkOperations(services);
    }

    @Override
    public Triggers triggers() {
        return new TriggerOperations(services);
    }

    @Override
    public Alerts alerts() {
        return new AlertOperations(services, channels);
    }

    @Override
    public Reload reload() {
        return reload;
    }

    @Override
    public Jobs jobs() {
        return new JobOperations(services);
    }

    @Override
    public Schedules schedules() {
        return new ScheduleOperations(services);
    }

    @Override
    public Calendars calendars() {
        return new CalendarOperations(services);
    }

    @Override
    public Runners runners() {
        return new RunnerOperations(services);
    }

    @Override
    public Executions executions() {
        return executions;
    }

    @Override
    public DeadLetters deadLetters() {
        return new DeadLetterOperations(services);
    }

    @Override
    public Explanations explanations() {
        return new ExplainOperations(services);
    }

    @Override
    public Backfills backfills() {
        return new BackfillOperations(services);
    }

    @Override
    public Chains chains() {
        return new ChainOperations(services);
    }

    @Override
    public Heartbeats heartbeats() {
        return new HeartbeatOperations(services);
    }

    @Override
    public Insights insights() {
        return new InsightOperations(services);
    }

    @Override
    public Dashboard dashboard() {
        return new DashboardOperations(services);
    }

    @Override
    public Server server() {
        return new ServerOperations(services, channels, label);
    }

    @Override
    public Language language() {
        return new LanguageOperations(
                services.vertx(),
                services.configuration().loader(),
                services.clock(),
                () -> services.scheduler()
                        .read(engine -> engine.catalog().calendars().stream()
                                .map(Defined::value)
                                .toList()));
    }
}
