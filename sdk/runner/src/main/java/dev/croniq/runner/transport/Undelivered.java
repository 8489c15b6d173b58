package dev.croniq.runner.transport;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A result that the server does not have yet, with the lines of its log that must go first. Both are masked. */
public record Undelivered(Ack ack, List<LogEvent> lines) {
    /** A JSON array of the result and its lines, each as the protocol writes it. */
    public byte[] toJson() throws IOException {
        return Wire.write(out -> {
            out.writeStartArray();
            Requests.ack(ack).write(out);
            Requests.events(lines).write(out);
            out.writeEndArray();
        });
    }

    public static Undelivered fromJson(byte[] json) throws IOException {
        try {
            return Wire.read(json, in -> {
                in.nextToken();
                Ack ack = ack(Wire.map(in, JsonParser::getText));
                in.nextToken();
                return new Undelivered(ack, Wire.list(in, line -> line(Wire.map(line, JsonParser::getText))));
            });
        } catch (IllegalArgumentException e) {
            throw new IOException("this is no result", e);
        }
    }

    private static Ack ack(Map<String, String> fields) {
        return new Ack(
                fields.getOrDefault("execution_id", ""),
                Ack.Status.valueOf(fields.getOrDefault("status", "").toUpperCase(Locale.ROOT)),
                fields.get("error"),
                Long.parseLong(fields.getOrDefault("duration_ms", "")),
                fields.containsKey("permanent"),
                null);
    }

    /** Only commands are kept, and they have neither state nor fields. */
    private static LogEvent line(Map<String, String> fields) {
        return new LogEvent(
                Long.parseLong(fields.getOrDefault("seq", "")),
                fields.getOrDefault("level", ""),
                fields.getOrDefault("message", ""),
                Map.of());
    }
}
