package dev.croniq.notify.webhook;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.alert.Alert;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.nio.charset.StandardCharsets;
import java.util.UUID;
import java.util.regex.Pattern;

/** An alert as each service wants it: within its limits, and with no way for a job's text to mention or link. */
final class Messages {
    private static final int RED = 0xD93F3F;
    private static final int GREEN = 0x2E9E5B;
    private static final Pattern MARKDOWN = Pattern.compile("[\\\\*_~`|<>\\[\\]]");

    private Messages() {}

    static String body(Alert alert, Webhook hook, String version) {
        return switch (hook.format()) {
            case JSON -> alert.toJson(version);
            case SLACK -> slack(alert).encode();
            case DISCORD -> discord(alert).encode();
            case TEAMS -> teams(alert).encode();
            case PAGERDUTY ->
                pagerDuty(alert, requireNonNull(hook.routingKey())).encode();
            case NTFY -> ntfy(alert, hook.url().path()).encode();
        };
    }

    /** Block Kit. A section takes 3,000 characters, after escaping. */
    private static JsonObject slack(Alert alert) {
        JsonArray blocks = JsonArray.of(section("*" + Clip.head(slackText(alert.title()), 1000) + "*"));
        blocks.add(section(fenced(Clip.head(slackText(unfenced(alert.cause())), 2900))));
        if (!alert.output().isEmpty()) {
            blocks.add(section(fenced(Clip.tail(slackText(unfenced(output(alert))), 2900))));
        }
        if (alert.link() != null) {
            blocks.add(section("<" + slackText(alert.link()) + "|Open in Croniq>"));
        }
        return JsonObject.of("text", slackText(alert.title()), "blocks", blocks);
    }

    /** One embed, whose title takes 256 characters and whose description takes 4,096. */
    private static JsonObject discord(Alert alert) {
        String description = fenced(Clip.head(unfenced(alert.cause()), 1200));
        if (!alert.output().isEmpty()) {
            description += "\n" + fenced(Clip.tail(unfenced(output(alert)), 2200));
        }
        if (alert.link() != null) {
            // An embed's own URL must be one that Discord likes, or it refuses the whole message.
            description += "\n[Open in Croniq](%s)".formatted(Clip.head(alert.link(), 600));
        }
        JsonObject embed = JsonObject.of(
                "title",
                Clip.head(MARKDOWN.matcher(alert.title()).replaceAll("\\\\$0"), 256),
                "description",
                description,
                "color",
                alert.kind().isTrouble() ? RED : GREEN,
                "timestamp",
                alert.firedAt().toString());

        return JsonObject.of("embeds", JsonArray.of(embed), "allowed_mentions", JsonObject.of("parse", JsonArray.of()));
    }

    /**
     * An Adaptive Card, as Workflows take it. A TextRun is never read as Markdown. The message may have 28 KB, and JSON
     * can write six bytes for one.
     */
    private static JsonObject teams(Alert alert) {
        JsonArray body = JsonArray.of(
                richText(run(Clip.head(alert.title(), 300))
                        .put("weight", "Bolder")
                        .put("color", alert.kind().isTrouble() ? "Attention" : "Good")),
                richText(run(Clip.head(alert.cause(), 1200))));
        if (!alert.output().isEmpty()) {
            body.add(richText(run(Clip.tail(output(alert), 2500)).put("fontType", "Monospace")));
        }
        JsonObject card = JsonObject.of(
                "$schema", "http://adaptivecards.io/schemas/adaptive-card.json",
                "type", "AdaptiveCard",
                "version", "1.2",
                "body", body);
        if (alert.link() != null) {
            card.put(
                    "actions",
                    JsonArray.of(
                            JsonObject.of("type", "Action.OpenUrl", "title", "Open in Croniq", "url", alert.link())));
        }
        return JsonObject.of(
                "type",
                "message",
                "attachments",
                JsonArray.of(JsonObject.of("contentType", "application/vnd.microsoft.card.adaptive", "content", card)));
    }

    /** Events API v2. A subject has one incident, which its recovery resolves. The key takes 255 characters. */
    private static JsonObject pagerDuty(Alert alert, String routingKey) {
        String key = "croniq:" + alert.subject();
        if (!Clip.head(key, 255).equals(key)) {
            key = "croniq:" + UUID.nameUUIDFromBytes(key.getBytes(StandardCharsets.UTF_8));
        }
        JsonObject event = JsonObject.of("routing_key", routingKey, "dedup_key", key);
        if (alert.kind().isRecovery()) {
            return event.put("event_action", "resolve");
        }
        String summary =
                alert.title() + ": " + alert.cause().lines().findFirst().orElse("");
        JsonObject payload = JsonObject.of(
                "summary", Clip.head(summary, 1024),
                "source", requireNonNullElse(alert.jobKey(), "croniq"),
                "severity", alert.kind().isTrouble() ? "error" : "info",
                "timestamp", alert.firedAt().toString(),
                "class", alert.kind().toString(),
                "custom_details", JsonObject.of("cause", alert.cause(), "output", Clip.tail(output(alert), 16_000)));
        if (alert.link() != null) {
            event.put("links", JsonArray.of(JsonObject.of("href", alert.link(), "text", "Open in Croniq")));
        }
        return event.put("event_action", "trigger").put("client", "Croniq").put("payload", payload);
    }

    /** Publishing as JSON. A message above 4,096 bytes would become an attachment, and the JSON may have twice that. */
    private static JsonObject ntfy(Alert alert, String path) {
        String text = Clip.head(alert.cause(), 1000) + "\n\n" + Clip.tail(output(alert), 2000);
        JsonObject message = JsonObject.of(
                "topic", path.substring(path.lastIndexOf('/') + 1),
                "title", Clip.head(alert.title(), 250),
                "message", text.replaceAll("[\\p{Cntrl}&&[^\n\t]]", " ").strip(),
                "priority", alert.kind().isTrouble() ? 4 : 3,
                "tags", JsonArray.of(alert.kind().isTrouble() ? "warning" : "heavy_check_mark"));
        return alert.link() == null ? message : message.put("click", alert.link());
    }

    private static String output(Alert alert) {
        return String.join("\n", alert.output());
    }

    private static String slackText(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }

    /** Verbatim keeps Slack from turning "@here" into a mention. */
    private static JsonObject section(String text) {
        return JsonObject.of(
                "type", "section", "text", JsonObject.of("type", "mrkdwn", "text", text, "verbatim", true));
    }

    private static String fenced(String text) {
        return "```\n" + text + "\n```";
    }

    /** Neither service can escape a fence inside a code block. */
    private static String unfenced(String text) {
        return text.replace("```", "'''");
    }

    private static JsonObject run(String text) {
        return JsonObject.of("type", "TextRun", "text", text);
    }

    private static JsonObject richText(JsonObject run) {
        return JsonObject.of("type", "RichTextBlock", "inlines", JsonArray.of(run));
    }
}
