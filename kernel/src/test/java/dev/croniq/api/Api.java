package dev.croniq.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.http.Client;
import dev.croniq.http.Client.Reply;
import dev.croniq.plugin.Json;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A client that holds every reply against openapi.yaml. Bodies may use single quotes, and are formatted. */
record Api(Client client) {

    JsonNode get(String path) {
        return send("GET", path, "").expect(200).json();
    }

    /** One field of each item of a list. */
    List<String> column(String path, String field) {
        return get(path).valueStream().map(item -> item.path(field).asText()).toList();
    }

    Reply ask(String path) {
        return send("GET", path, "");
    }

    Reply post(String path, String body, Object... values) {
        return send("POST", path, fill(body, values));
    }

    Reply put(String path, String body, Object... values) {
        return send("PUT", path, fill(body, values));
    }

    Reply delete(String path) {
        return send("DELETE", path, "");
    }

    Reply send(String method, String path, String body) {
        Reply reply = client.send(method, path, body);
        Reference.API.check(method, path, reply);
        return reply;
    }

    static String fill(String body, Object[] values) {
        return body.formatted(values);
    }

    Feed stream(String path) {
        return new Feed(path, client.lines(path));
    }

    record Sent(String event, JsonNode data) {}

    static final class Feed implements AutoCloseable {
        private final String path;
        private final Stream<String> stream;
        private final Iterator<String> lines;

        Feed(String path, Stream<String> stream) {
            this.path = path;
            this.stream = stream;
            lines = stream.filter(line -> !line.isEmpty() && !line.equals(":")).iterator();
        }

        Sent next() {
            String event = lines.next();
            assertThat(event).startsWith("event: ");
            Sent sent = new Sent(
                    event.substring("event: ".length()),
                    Json.read(lines.next().substring("data: ".length()), JsonNode.class));
            Reference.API.checkEvent(path, sent.event(), sent.data());
            return sent;
        }

        JsonNode until(Predicate<JsonNode> wanted) {
            return Stream.generate(this::next)
                    .map(Sent::data)
                    .filter(wanted)
                    .findFirst()
                    .orElseThrow();
        }

        boolean hasEnded() {
            return !lines.hasNext();
        }

        @Override
        public void close() {
            stream.close();
        }
    }
}
