/** Delivers alerts to webhooks: signed JSON, Slack, Discord, Teams, PagerDuty and ntfy. */
package dev.croniq.notify.webhook;
