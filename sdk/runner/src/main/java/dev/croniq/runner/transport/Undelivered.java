package dev.croniq.runner.transport;

import com.fasterxml.jackson.core.JsonEncoding;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/** A result that the server does not have yet, with the lines of its log that must go first. Both are masked. */
public record Undelivered(Ack ack, Lines lines) {

    /** They are shown one by one, as there may be too many for memory. */
    public interface Lines {
        void forEach(Consumer<LogEvent> reader);
    }
    /** A JSON array of the result and its lines, each as the protocol writes it. */
    public void write(Path file) throws IOException {
        try (JsonGenerator out = Wire.JSON.createGenerator(file.toFile(), JsonEncoding.UTF8)) {
            // Or a file that a failure has cut short would pass for a whole one.
            out.disable(JsonGenerator.Feature.AUTO_CLOSE_JSON_CONTENT);
            out.writeStartArray();
            Requests.ack(ack).write(out);
            lines.forEach(line -> {
                try {
                    Requests.event(line).write(out);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
            out.writeEndArray();
        } catch (UncheckedIOException e) {
            throw new IOException(e);
        }
    }

    /** Checks the whole file now, and reads it again for the lines. */
    public static Undelivered read(Path file) throws IOException {
        return new Undelivered(read(file, line -> {}), reader -> {
            try {
                read(file, reader);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private static Ack read(Path file, Consumer<LogEvent> reader) throws IOException {
        try (JsonParser in = Wire.JSON.createParser(file.toFile())) {
            in.nextToken();
            in.nextToken();
            Ack ack = ack(Wire.map(in, JsonParser::getText));
            long savedMillis = Files.getLastModifiedTime(file).toMillis();
            while (in.nextToken() != JsonToken.END_ARRAY) {
                reader.accept(line(Wire.map(in, JsonParser::getText), savedMillis));
            }
            return ack;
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
    private static LogEvent line(Map<String, String> fields, long savedMillis) {
        return new LogEvent(
                Long.parseLong(fields.getOrDefault("seq", "")),
                fields.getOrDefault("level", ""),
                fields.getOrDefault("message", ""),
                Map.of(),
                savedMillis - Long.parseLong(fields.getOrDefault("age_ms", "0")));
    }
}
