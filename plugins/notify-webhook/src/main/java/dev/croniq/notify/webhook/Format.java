package dev.croniq.notify.webhook;

/** The body that a webhook's receiver expects. */
enum Format {
    JSON,
    SLACK,
    DISCORD,
    TEAMS,
    PAGERDUTY,
    NTFY
}
