package dev.croniq.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.plugin.Json;
import dev.croniq.testing.ServerFixture;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Whatever is accepted reads back, from every kind of stored record and after a restart. */
class ReadBackTest extends ServerFixture {
    private static final List<String> PIECES = List.of(
            "a", " ", "’", "ü", "😀", "\"", "\\", "\\u0000", "%s", "{env.X}", "\n", "\t", "\u007f", "\u2028", "\ufeff",
            "\uffff", "null", "$1", "?", "*");
    private static final List<String> LISTS = List.of(
            "/v1/jobs",
            "/v1/schedules",
            "/v1/calendars",
            "/v1/executions?limit=1000",
            "/v1/dead-letters?limit=1000",
            "/v1/audit?limit=1000",
            "/v1/users",
            "/v1/api-clients",
            "/v1/maintenance",
            "/v1/alerts/mutes",
            "/v1/alerts/acks",
            "/v1/alerts/deliveries?state=snoozed");

    private final Map<String, JsonNode> sent = new LinkedHashMap<>();
    private final List<String> paths = new ArrayList<>(LISTS);
    private SplittableRandom random;

    @Override
    public String moreCroniqfile() {
        return "alerts { channel team { fake accept } }";
    }

    @Test
    void everyStoredRecordIsTheSameAfterARestart() throws IOException {
        long seed = Long.getLong("seed", 17);
        random = new SplittableRandom(seed);
        send("POST", "/v1/alerts/mutes", Map.of("until", "2040-01-01T00:00:00Z", "note", text(200)));
        for (int round = 0; round < 12; round++) {
            store(round);
        }

        Map<String, List<JsonNode>> before = paths.stream().collect(Collectors.toMap(path -> path, this::stored));
        List<String> runners = admin.column("/v1/runners", "tags");

        restart();

        before.forEach((path, answer) ->
                assertThat(stored(path)).as("%s, seed %d", path, seed).isEqualTo(answer));
        assertThat(admin.column("/v1/runners", "tags")).isEqualTo(runners);
        sent.forEach(
                (place, value) -> assertThat(admin.get(place.split("#", -1)[0]).at(place.split("#", -1)[1]))
                        .as("%s, seed %d", place, seed)
                        .isEqualTo(value));
        assertThat(admin.column("/v1/system/diagnostics", "id")).doesNotContain("unreadable");
    }

    /** What the Croniqfile defines is not stored. */
    private List<JsonNode> stored(String path) {
        return admin.get(path)
                .valueStream()
                .filter(item -> !item.path("managed_by").asText().equals("dsl"))
                .toList();
    }

    private void store(int round) {
        String key = "job:n" + round;
        String job = "/v1/jobs/" + key;
        send(
                "POST",
                "/v1/jobs",
                Map.of(
                        "job_key",
                        key,
                        "max_retries",
                        1,
                        "description",
                        expect(job + "#/description", text(500)),
                        "tags",
                        List.of(name()),
                        "metadata",
                        expect(job + "#/metadata", map(round)),
                        "dead_letter_operator_hint",
                        text(100)));
        send(
                "POST",
                "/v1/jobs",
                Map.of(
                        "job_key",
                        key + "c",
                        "command",
                        Map.of("kind", "shell", "command", "x" + text(50), "stdin", text(50))));
        send("POST", "/v1/calendars", Map.of("name", round + name(), "rules", "exclude annual 12-25 # " + name()));
        send("POST", "/v1/schedules", Map.of("job_key", key, "cron_expression", "@yearly"));
        send(
                "POST",
                "/v1/users",
                Map.of(
                        "username",
                        "user" + round,
                        "password",
                        "a long password " + round,
                        "role",
                        "viewer",
                        "display_name",
                        name()));
        send(
                "POST",
                "/v1/api-clients",
                Map.of("name", round + name(), "scopes", List.of("jobs:read"), "capabilities", List.of(name())));
        send("PUT", "/v1/maintenance", Map.of("note", text(200)));

        for (String status : List.of("success", "failure", "")) {
            now = now.plusMillis(1);
            String id = send(
                            "POST",
                            "/v1/trigger",
                            Map.of(
                                    "job_key",
                                    key,
                                    "metadata",
                                    map(round + 1),
                                    "prefer",
                                    List.of(name()),
                                    "idempotency_key",
                                    status + text(40)))
                    .get("execution_id")
                    .asText();
            paths.add("/v1/executions/" + id + "/logs");
            send(
                    "POST",
                    "/v1/work/poll",
                    Map.of(
                            "runner_id",
                            key,
                            "job_keys",
                            List.of(key, name()),
                            "tags",
                            List.of(name()),
                            "wait_ms",
                            0,
                            "boot_id",
                            name()));
            send(
                    "POST",
                    "/v1/work/" + id + "/events",
                    List.of(Map.of(
                            "message",
                            text(200),
                            "fields",
                            expect("/v1/executions/" + id + "/logs#/0/fields", round % 4 == 2 ? map(3) : map(round)))));
            if (!status.isEmpty()) {
                send(
                        "POST",
                        "/v1/work/ack",
                        Map.of(
                                "runner_id",
                                key,
                                "execution_id",
                                id,
                                "status",
                                status,
                                "error",
                                text(200),
                                "state",
                                status.equals("success") ? expect(job + "#/state", map(round + 2)) : Map.of()));
            }
        }
        send(
                "POST",
                "/v1/trigger",
                Map.of(
                        "job_key",
                        key,
                        "metadata",
                        map(round),
                        "require",
                        List.of(name()),
                        "run_at",
                        "9999-12-31T23:59:59Z"));
        send("POST", job + "/deactivate", Map.of());
    }

    /** In turn: names that collide in Jackson's table, those that collide in Java's, one long name, and odd text. */
    private Map<String, String> map(int round) {
        return switch (round % 4) {
            case 0 -> colliding("az", "bY");
            case 1 -> colliding("Aa", "BB");
            case 2 -> Map.of("n".repeat(60_000), text(10));
            default -> IntStream.range(0, 20).boxed().collect(Collectors.toMap(i -> i + text(20), i -> text(200)));
        };
    }

    private static Map<String, String> colliding(String one, String other) {
        return IntStream.range(512, 1024)
                .mapToObj(bits -> Integer.toBinaryString(bits)
                        .substring(1)
                        .replace("0", one)
                        .replace("1", other))
                .collect(Collectors.toMap(name -> name, name -> "v"));
    }

    private String text(int most) {
        return random.ints(random.nextInt(1, most / 2), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(Collectors.joining());
    }

    private String name() {
        return "n" + text(40).replaceAll("\\p{Cc}|\u2028", "") + "n";
    }

    private <T> T expect(String place, T value) {
        sent.put(place, Json.MAPPER.valueToTree(value));
        return value;
    }

    private JsonNode send(String method, String path, Object body) {

        var reply = admin.send(method, path, Json.write(body));
        assertThat(reply.status()).as("%s %s: %s", method, path, reply).isBetween(200, 201);
        return reply.json();
    }
}
