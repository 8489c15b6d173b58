package dev.croniq.plugin.alert;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.Json;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One message for one channel. Its texts come from jobs and runners, with known secrets masked: escape them.
 *
 * @param id the same on every attempt
 * @param subject what it is about, such as {@code job:billing:invoice}; a recovery has that of the alerts it ends
 * @param reason {@code dead_letter} or {@code dropped} for a failure, and else the name of the kind
 * @param title one line, such as "billing:invoice failed"
 * @param cause the error, or a sentence that says why
 * @param output the last lines that the execution wrote
 * @param link to the dashboard, if the server knows its address
 */
@RecordBuilder
public record Alert(
        UUID id,
        String rule,
        Kind kind,
        String subject,
        @Nullable String jobKey,
        @Nullable UUID executionId,
        @Nullable Integer attempt,
        String reason,
        String title,
        String cause,
        Instant firedAt,
        List<String> output,
        @Nullable String link)
        implements AlertBuilder.With {

    public enum Kind {
        JOB_FAILED,
        JOB_RECOVERED,
        JOB_SLA_MISSED,
        JOB_MISSED_FIRE,
        JOB_BLOCKED,
        JOB_OUTPUT,
        MAINTENANCE_ACTIVE,
        MAINTENANCE_ENDED,
        RUNNER_LOST,
        RUNNER_BACK,
        STORE_DOWN,
        STORE_BACK,
        TEST,
        CHANNEL_BROKEN,
        CHANNEL_BACK;

        /** Whether it tells that some trouble is over. */
        public boolean isRecovery() {
            return this == JOB_RECOVERED
                    || this == MAINTENANCE_ENDED
                    || this == RUNNER_BACK
                    || this == STORE_BACK
                    || this == CHANNEL_BACK;
        }

        /** Whether someone should act on it. */
        public boolean isTrouble() {
            return !isRecovery() && this != JOB_OUTPUT && this != TEST;
        }

        /** As the Croniqfile and JSON spell it. */
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** About no job, with no output or link. */
    public static Alert of(
            UUID id, String rule, Kind kind, String subject, String title, String cause, Instant firedAt) {
        return new Alert(
                id, rule, kind, subject, null, null, null, kind.toString(), title, cause, firedAt, List.of(), null);
    }

    /** The cause, the output and the link, as plain text to go below the title. */
    public String body() {
        return Stream.of(cause, String.join("\n", output), requireNonNullElse(link, ""))
                .filter(part -> !part.isBlank())
                .collect(Collectors.joining("\n\n"));
    }

    /** The JSON that webhooks and commands receive. */
    public String toJson(String croniqVersion) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("rule", rule);
        json.put("event", kind);
        json.put("job_key", jobKey);
        json.put("execution_id", executionId);
        json.put("attempt", attempt);
        json.put("reason", reason);
        json.put("error", cause);
        json.put("fired_at", firedAt);
        json.put("croniq_version", croniqVersion);
        json.put("delivery_id", id);
        json.put("subject", subject);
        json.put("title", title);
        json.put("output", output);
        json.put("link", link);
        return Json.write(json);
    }
}
