package dev.croniq.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.plugin.Json;
import dev.croniq.testing.Client.Reply;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A client that holds every reply against openapi.yaml. Bodies may use single quotes, and are formatted. */
public record Api(Client client) {

    public JsonNode get(String path) {
        return send("GET", path, "").expect(200).json();
    }

    /** One field of each item of a list. */
    public List<String> column(String path, String field) {
        return get(path).valueStream().map(item -> item.path(field).asText()).toList();
    }

    public Reply ask(String path) {
        return send("GET", path, "");
    }

    public Reply post(String path, String body, Object... values) {
        return send("POST", path, fill(body, values));
    }

    public Reply put(String path, String body, Object... values) {
        return send("PUT", path, fill(body, values));
    }

    public Reply delete(String path) {
        return send("DELETE", path, "");
    }

    public Reply send(String method, String path, String body) {
        Reply reply = client.send(method, path, body);
        Reference.API.check(method, path, reply);
        return reply;
    }

    public static String fill(String body, Object[] values) {
        return body.formatted(values);
    }

    public Feed stream(String path) {
        return new Feed(path, client.lines(path));
    }

    public record Sent(String event, JsonNode data) {}

    public static final class Feed implements AutoCloseable {
        private final String path;
        private final Stream<String> stream;
        private final Iterator<String> lines;

        Feed(String path, Stream<String> stream) {
            this.path = path;
            this.stream = stream;
            lines = stream.filter(line -> !line.isEmpty() && !line.equals(":")).iterator();
        }

        public Sent next() {
            String event = lines.next();
            assertThat(event).startsWith("event: ");
            Sent sent = new Sent(
                    event.substring("event: ".length()),
                    Json.read(lines.next().substring("data: ".length()), JsonNode.class));
            Reference.API.checkEvent(path, sent.event(), sent.data());
            return sent;
        }

        public JsonNode until(Predicate<JsonNode> wanted) {
            return Stream.generate(this::next)
                    .map(Sent::data)
                    .filter(wanted)
                    .findFirst()
                    .orElseThrow();
        }

        public boolean hasEnded() {
            return !lines.hasNext();
        }

        @Override
        public void close() {
            stream.close();
        }
    }
}
