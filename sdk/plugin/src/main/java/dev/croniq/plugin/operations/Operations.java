package dev.croniq.plugin.operations;

/** All that Croniq can do. REST, the bridge, MCP, plugins and embedded use go through these and nothing else. */
public interface Operations {
    Work work();

    Triggers triggers();

    Reload reload();

    Jobs jobs();

    Schedules schedules();

    Calendars calendars();

    Runners runners();

    Executions executions();

    DeadLetters deadLetters();

    Alerts alerts();

    Explanations explanations();

    Backfills backfills();

    Chains chains();

    Heartbeats heartbeats();

    Insights insights();

    Dashboard dashboard();

    Server server();

    Language language();
}
