package dev.croniq.runner.transport;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes the protocol's requests. */
final class Requests {
    private Requests() {}

    static void poll(JsonGenerator out, Poll poll) throws IOException {
        out.writeStartObject();
        field(out, "runner_id", poll.runner().runnerId());
        field(out, "instance_id", poll.runner().instanceId());
        Poll.Boot boot = poll.runner().boot();
        if (boot != null) {
            field(out, "boot_id", boot.id());
            if (boot.atNanos() != null) {
                out.writeNumberField("uptime_ms", (System.nanoTime() - boot.atNanos()) / 1_000_000);
            }
        }
        field(out, "capabilities", poll.runner().capabilities());
        field(out, "tags", poll.runner().tags());
        field(out, "job_keys", poll.jobKeys());
        field(out, "inflight", poll.inflight());
        out.writeNumberField("capacity", poll.runner().capacity());
        out.writeNumberField("max_inflight", poll.maxInflight());
        out.writeNumberField("wait_ms", poll.waitMs());
        flag(out, "recall", poll.recall());
        flag(out, "masks_secrets", true);
        out.writeArrayFieldStart("acks");
        for (Ack ack : poll.acks()) {
            ack(out, ack);
        }
        out.writeEndArray();
        out.writeEndObject();
    }

    private static void ack(JsonGenerator out, Ack ack) throws IOException {
        out.writeStartObject();
        field(out, "execution_id", ack.executionId());
        field(
                out,
                "status",
                switch (ack.status()) {
                    case SUCCESS -> "success";
                    case FAILURE -> "failure";
                    case CANCELLED -> "cancelled";
                });
        field(out, "error", ack.error());
        out.writeNumberField("duration_ms", ack.durationMs());
        flag(out, "permanent", ack.permanent());
        field(out, "state", ack.state());
        out.writeEndObject();
    }

    static void events(JsonGenerator out, List<LogEvent> events) throws IOException {
        out.writeStartArray();
        for (LogEvent event : events) {
            out.writeStartObject();
            field(out, "level", event.level());
            field(out, "message", event.message());
            field(out, "fields", event.fields().isEmpty() ? null : event.fields());
            out.writeEndObject();
        }
        out.writeEndArray();
    }

    static void events(JsonGenerator out, String executionId, List<LogEvent> events) throws IOException {
        out.writeStartObject();
        field(out, "execution_id", executionId);
        out.writeFieldName("events");
        events(out, events);
        out.writeEndObject();
    }

    static void registration(JsonGenerator out, Registration job) throws IOException {
        out.writeStartObject();
        field(out, "job_key", job.jobKey());
        field(out, "schedule", job.schedule());
        field(out, "timezone", job.timezone());
        field(out, "calendar", job.calendar());
        field(out, "description", job.description());
        field(out, "timeout", job.timeout());
        field(out, "overlap", job.overlap());
        field(out, "state", job.state());
        if (job.maxAttempts() != null) {
            out.writeNumberField("max_retries", job.maxAttempts());
        }
        out.writeEndObject();
    }

    static void triggers(JsonGenerator out, List<Trigger> triggers) throws IOException {
        out.writeStartObject();
        out.writeArrayFieldStart("triggers");
        for (Trigger trigger : triggers) {
            out.writeStartObject();
            field(out, "job_key", trigger.jobKey());
            field(out, "metadata", trigger.metadata());
            field(out, "require", trigger.require());
            field(out, "prefer", trigger.prefer());
            field(out, "timeout", trigger.timeout());
            field(out, "idempotency_key", trigger.idempotencyKey());
            field(out, "run_at", Objects.toString(trigger.runAt(), null));
            out.writeEndObject();
        }
        out.writeEndArray();
        out.writeEndObject();
    }

    static void execution(JsonGenerator out, String id, long waitMs) throws IOException {
        out.writeStartObject();
        field(out, "id", id);
        if (waitMs > 0) {
            out.writeNumberField("wait_ms", waitMs);
        }
        out.writeEndObject();
    }

    private static void flag(JsonGenerator out, String name, boolean set) throws IOException {
        if (set) {
            out.writeBooleanField(name, true);
        }
    }

    private static void field(JsonGenerator out, String name, @Nullable String value) throws IOException {
        if (value != null) {
            out.writeStringField(name, value);
        }
    }

    private static void field(JsonGenerator out, String name, @Nullable List<String> values) throws IOException {
        if (values != null) {
            out.writeArrayFieldStart(name);
            for (String value : values) {
                out.writeString(value);
            }
            out.writeEndArray();
        }
    }

    private static void field(JsonGenerator out, String name, @Nullable Map<String, String> values) throws IOException {
        if (values != null) {
            out.writeObjectFieldStart(name);
            for (var entry : values.entrySet()) {
                out.writeStringField(entry.getKey(), entry.getValue());
            }
            out.writeEndObject();
        }
    }
}
