package dev.croniq.api;

import static dev.croniq.testing.Reference.API;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croniq.Insides;
import dev.croniq.feature.reports.Maintenance;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.input.Requests;
import dev.croniq.plugin.operations.Declaration;
import dev.croniq.plugin.operations.Role;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.plugin.operations.Work;
import dev.croniq.testing.Api;
import dev.croniq.testing.Client.Reply;
import dev.croniq.testing.Reference;
import dev.croniq.testing.Reference.Entry;
import dev.croniq.testing.ServerFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/** Walks all of openapi.yaml, so that a new operation is tested by being described. */
class ReferenceTest extends ServerFixture {
    private static final String JOB = "billing:invoice";
    private static final String PASSWORD = "a long passphrase";
    private static final List<String> BAD_ANYWHERE = List.of("'a\\u0000b'", "'\\ud800'", "1e999", "9".repeat(30));

    /** These need a provider, a mail or an app's code, which the tests of the plugins accounts and sso have. */
    private static final Map<String, Integer> REFUSED_HERE = Map.ofEntries(
            Map.entry("loginWithCode", 401),
            Map.entry("beginEnrollment", 401),
            Map.entry("confirmEnrollment", 401),
            Map.entry("requestPasswordReset", 409),
            Map.entry("confirmPasswordReset", 401),
            Map.entry("beginSingleSignOn", 404),
            Map.entry("finishSingleSignOn", 404),
            Map.entry("approveCommandLine", 400),
            Map.entry("collectCommandLine", 409),
            Map.entry("confirmTotp", 409),
            Map.entry("renewRecoveryCodes", 409),
            Map.entry("acceptInvitation", 401),
            Map.entry("trustIssuer", 409),
            Map.entry("deleteTrustRule", 404));

    @Override
    public String moreCroniqfile() {
        return "alerts { channel ops { fake accept }; channel broken { fake refuse; default_rule off } }";
    }

    @Test
    void theFileHasExactlyTheRoutesOfTheServerAndIsServed() throws IOException {
        assertThat(croniq.routes().stream()
                        .filter(route -> !route.path().endsWith("*"))
                        .map(route -> route.method() + " " + route.path()))
                .containsExactlyInAnyOrderElementsOf(
                        API.entries.stream().map(Entry::toString).toList());
        assertThat(API.entries).extracting(Entry::id).doesNotHaveDuplicates();
        assertThat(nobody.ask("/openapi.yaml").text()).isEqualTo(Files.readString(Reference.FILE));
    }

    @Test
    void aReplyThatDiffersFromTheFileIsNoticed() {
        Reply ready = nobody.ask("/ready");
        for (Reply wrong : List.of(
                new Reply(418, ready.text(), ready.headers()),
                new Reply(200, "{}", ready.headers()),
                new Reply(200, "{\"role\": 1}", ready.headers()),
                new Reply(200, "{\"role\": \"leader\", \"more\": 1}", ready.headers()))) {
            assertThatThrownBy(() -> API.check("GET", "/ready", wrong)).isInstanceOf(AssertionError.class);
        }
    }

    @Test
    void everyOperationNeedsItsScopeAndNoOther() {
        SoftAssertions softly = new SoftAssertions();
        for (Entry entry : API.entries) {
            softly.assertThatCode(() -> walk(entry)).as(entry.toString()).doesNotThrowAnyException();
        }
        softly.assertAll();
    }

    @Test
    void onlyTheRunnerProtocolIgnoresFieldsThatItDoesNotKnow() {
        for (Declaration operation : croniq.operations().declarations()) {
            boolean lenient = operation.method().getDeclaringClass() == Work.class;
            JsonIgnoreProperties ignored = operation.request().getAnnotation(JsonIgnoreProperties.class);
            assertThat(ignored != null && ignored.ignoreUnknown())
                    .as(operation.name())
                    .isEqualTo(lenient);
        }
    }

    private void walk(Entry entry) {
        admin.delete("/v1/jobs/" + JOB);
        admin.delete("/v1/jobs/billing:send-invoice");
        admin.delete("/v1/runners/worker-1");
        job(JOB);
        Maintenance maintenance = entry.id().equals("dropHeldWork")
                ? new Maintenance(now, null, null, null, null, now, true)
                : Maintenance.OFF;
        Insides.scheduler(croniq)
                .tell(engine -> engine.setMaintenance(maintenance))
                .await();
        Api rightful = switch (entry.scope()) {
            case "none" -> nobody;
            case "teams:admin" -> admin;
            case "any" -> client("'scopes': ['notes:write']");
            case "user" -> new Api(nobody.client().bearer(signIn().get("access_token")));
            // Who makes a client or a user must have what it is given.
            case "users:admin", "api-clients:admin", "api-keys:admin" ->
                client("'scopes': "
                        + Json.write(Stream.concat(Role.VIEWER.scopes().stream(), Stream.of(entry.scope()))
                                .toList()));
            default ->
                client("'scopes': ['%s'%s]"
                        .formatted(
                                entry.scope(),
                                entry.scope().startsWith("work:")
                                                && !entry.scope().equals("work:poll")
                                        ? ", 'work:poll'"
                                        : ""));
        };
        String path = entry.path().contains("{")
                ? entry.path()
                        .replaceFirst("\\{\\w+}", subject(entry, rightful))
                        .replace("{signal}", "0")
                        .replace("{channel}", "chat")
                        .replace("{id}", "order-42")
                        .replace("{username}", "member")
                : entry.path();
        String body =
                entry.body().isMissingNode() ? "" : example(entry, rightful).toString();

        if (!entry.scope().equals("none")) {
            nobody.send(entry.method(), path, body).expect(401);
            if (!entry.scope().equals("any")) {
                var others = Scope.known(croniq.operations()).stream()
                        .filter(scope ->
                                !scope.equals(Scope.ADMIN) && !scope.toString().equals(entry.scope()));
                client("'scopes': " + Json.write(others.toList()))
                        .send(entry.method(), path, body)
                        .expect(403);
            }
        }
        if (!entry.scope().equals("none")
                && !entry.scope().startsWith("work:")
                && !entry.path().startsWith("/v1/auth/")) {
            assertThat(rightful.send(entry.method(), path + "?unheard_of=1", body)
                            .expect(400)
                            .get("field"))
                    .isEqualTo("unheard_of");
            if (!entry.method().equals("GET")) {
                ObjectNode more = Json.read(body.isEmpty() ? "{}" : body, ObjectNode.class)
                        .put("unheard_of", 1);
                assertThat(rightful.send(entry.method(), path, more.toString())
                                .expect(400)
                                .get("field"))
                        .isEqualTo("unheard_of");
            }
        }
        if (entry.streams()) {
            try (Api.Feed feed = rightful.stream(path)) {
                assertThat(feed.next().event()).isNotEqualTo("error");
            }
        } else {
            Reply reply = rightful.send(entry.method(), path, body);
            if (REFUSED_HERE.containsKey(entry.id())) {
                reply.expect(REFUSED_HERE.get(entry.id()));
            } else {
                assertThat(reply.status()).as(reply.text()).isBetween(200, 204);
            }
        }
    }

    /** Makes the thing that the path names. */
    private String subject(Entry entry, Api caller) {
        return switch (entry.path().replaceFirst("/\\{.*", "")) {
            case "/v1/jobs" -> {
                if (entry.path().contains("ping-url")) {
                    pingToken();
                } else if (entry.path().contains("/tasks/")) {
                    admin.put("/v1/jobs/" + JOB + "/tasks/order-42", "{}").expect(201);
                } else if (entry.path().matches(".*/(backfill|rerun)")) {
                    hourly();
                }
                admin.post("/v1/jobs/" + JOB + "/alert-ack", "{}").expect(200);
                yield JOB;
            }
            case "/ping" -> pingToken();
            case "/v1/backfills" -> {
                hourly();
                yield admin.post("/v1/jobs/" + JOB + "/backfill", "{'from': '2031-03-01T00:00:00Z', 'to': '%s'}", now)
                        .get("id");
            }
            case "/v1/teams" -> {
                admin.post("/v1/users", "{'username': 'member', 'password': '%s', 'role': 'none'}", PASSWORD);
                admin.post("/v1/teams", "{'name': 'data', 'job_keys': ['data:*']}");
                admin.send("PATCH", "/v1/teams/data", "{\"grant\": {\"channels\": [\"*\"]}}")
                        .expect(200);
                admin.put("/v1/teams/data/members/member", "{'role': 'viewer'}").expect(200);
                admin.put("/v1/teams/data/channels/chat", "{'definition': 'fake accept'}")
                        .expect(200);
                yield "data";
            }
            case "/v1/alerts/channels" -> "ops";
            case "/v1/alerts/deliveries" ->
                admin.post("/v1/alerts/channels/broken/test", "").get("delivery_id");
            case "/v1/alerts/rules" ->
                admin.post("/v1/alerts/rules/default/disable", "{}").get("rule_name");
            case "/v1/alerts/mutes" ->
                admin.post("/v1/alerts/mutes", "{'until': '2032-01-01T00:00:00Z'}")
                        .get("id");
            case "/v1/runners" -> {
                poll(admin, "worker-1", "");
                yield "worker-1";
            }
            case "/v1/work" -> heldBy(caller);
            case "/v1/dead-letters" -> dead(JOB);
            case "/v1/executions" -> {
                String id = running(JOB);
                admin.post("/v1/work/" + id + "/events", "[{'message': 'hello'}]")
                        .expect(200);
                yield id;
            }
            case "/v1/schedules" -> hourly();
            case "/v1/notes" ->
                caller.post("/v1/notes", "{'job_key': '%s', 'kind': 'ack'}", JOB)
                        .get("id");
            case "/v1/sources" -> {
                for (String period : List.of("2h", "3h")) {
                    admin.put(
                                    "/v1/sources/shop",
                                    "{'files': [{'path': 'a', 'text': 'job shop:report { every %s }'}]}",
                                    period)
                            .expect(200);
                }
                yield "shop";
            }
            case "/v1/calendars" ->
                admin.post("/v1/calendars", "{'name': '%s', 'rules': 'exclude annual 12-24'}", entry.id())
                        .get("calendar_id");
            case "/v1/users" -> user().get("user_id");
            case "/v1/users/me/tokens" ->
                caller.post("/v1/users/me/tokens", "{'name': 'old'}").get("token_id");
            case "/v1/users/me/sign-ins" ->
                caller.get("/v1/users/me/sign-ins").at("/0/sign_in_id").asText();
            case "/v1/invitations" ->
                admin.post("/v1/invitations", "{'email': 'a@example.com', 'role': 'viewer'}")
                        .get("invitation_id");
            case "/v1/trusted-issuers" -> "none";
            case "/v1/api-clients" -> readingClient();
            case "/v1/api-keys" ->
                admin.post("/v1/api-keys", "{'client_id': '%s'}", readingClient())
                        .get("key_id");
            default -> throw new AssertionError("say here what to call " + entry + " with");
        };
    }

    private String hourly() {
        return admin.post("/v1/schedules", "{'job_key': '%s', 'cron_expression': '1h'}", JOB)
                .get("trigger_id");
    }

    private String pingToken() {
        admin.put("/v1/jobs/" + JOB, "{'external_grace': '10m'}").expect(200);
        return admin.get("/v1/jobs/" + JOB + "/ping-url").get("path").asText().substring("/ping/".length());
    }

    /** The file's own example, with its ids made real. */
    private JsonNode example(Entry entry, Api caller) {
        JsonNode example = entry.body().required("example").deepCopy();
        API.check(entry, entry.body().get("schema"), example);
        Map<String, Supplier<String>> real = Map.of(
                "execution_id", () -> heldBy(caller),
                "client_id", this::readingClient,
                "definition", () -> "fake accept",
                "refresh_token", () -> signIn().get("refresh_token"),
                "username", () -> entry.id().equals("login") ? user().get("username") : "somebody");
        real.forEach((field, value) -> {
            if (example.has(field)) {
                ((ObjectNode) example).put(field, value.get());
            }
        });
        return example;
    }

    private String heldBy(Api runner) {
        trigger(JOB);
        return poll(runner, "worker-1", ", 'job_keys': ['%s']".formatted(JOB))
                .get(0)
                .get("execution_id")
                .asText();
    }

    private String readingClient() {
        return admin.post("/v1/api-clients", "{'name': '%s', 'scopes': ['jobs:read']}", UUID.randomUUID())
                .get("client_id");
    }

    private Reply user() {
        return admin.post(
                        "/v1/users",
                        "{'username': 'u%s', 'password': '%s', 'role': 'viewer'}",
                        UUID.randomUUID(),
                        PASSWORD)
                .expect(201);
    }

    private Reply signIn() {
        return nobody.post("/v1/auth/login", "{'username': '%s', 'password': '%s'}", user().get("username"), PASSWORD)
                .expect(200);
    }

    @Test
    void malformedInputIsRefusedByTheNameOfItsField() {
        job(JOB);
        SoftAssertions softly = new SoftAssertions();
        for (Entry entry : API.entries) {
            String path = somePath(entry);
            BiConsumer<String, Reply> refused = (field, reply) -> {
                softly.assertThat(reply.status())
                        .as("%s with a bad %s: %s", entry, field, reply.text())
                        .isEqualTo(400);
                softly.assertThat(reply.text())
                        .as(entry.toString())
                        .contains(entry.method().equals("HEAD") ? "" : field);
            };
            if (!entry.body().isMissingNode()) {
                refused.accept("", admin.send(entry.method(), path, "{'a': "));
                refused.accept("", admin.send(entry.method(), path, "7"));
                refused.accept("", admin.send(entry.method(), path, "[".repeat(5000)));
                softly.assertThat(admin.send(entry.method(), path, " ".repeat(Requests.MAX_BYTES + 1))
                                .status())
                        .as(entry.toString())
                        .isEqualTo(413);
                eachField(entry, (field, schema) -> {
                    String wrongType = schema.toString().contains("\"boolean\"") ? "7" : "true";
                    Stream.concat(BAD_ANYWHERE.stream(), Stream.of(wrongType))
                            // A payload may be of any type, and its numbers of any size.
                            .filter(bad -> bad.startsWith("'") || !field.equals("payload"))
                            // A run's own text is mended rather than refused.
                            .filter(bad -> !(bad.startsWith("'") && field.matches(".*\\b(error|message)")))
                            .forEach(bad -> refused.accept(
                                    field, admin.send(entry.method(), path, bodyWith(entry, field, bad))));
                });
            }
            for (JsonNode parameter : API.inline(entry.node().path("parameters"))) {
                String name = parameter.get("name").asText();
                if (parameter.get("in").asText().equals("header")) {
                    Api blank = new Api(admin.client().with(name, ""));
                    refused.accept(
                            name,
                            blank.send(
                                    entry.method(),
                                    path,
                                    entry.body().path("example").toString()));
                    continue;
                }
                boolean freeText = parameter.get("schema").equals(json("{'type': 'string'}"));
                for (String bad : freeText ? List.of("a%00b") : List.of("a%00b", "nonsense", "-1", "9".repeat(30))) {
                    String url = parameter.get("in").asText().equals("query")
                            ? path + "?" + name + "=" + bad
                            : entry.path().replace("{" + name + "}", bad).replaceAll("\\{\\w+}", "0");
                    refused.accept(
                            name,
                            admin.send(
                                    entry.method(),
                                    url,
                                    entry.body().path("example").toString()));
                }
            }
        }
        softly.assertAll();
    }

    @Test
    void wellFormedExtremesBreakNothing() {
        job(JOB);
        List<String> extremes = List.of(
                "null",
                "''",
                "' '",
                "'" + "x".repeat(70_000) + "'",
                "'{ } \\n # ; %s'",
                "'9999-12-31T23:59:59Z'",
                "'36500d'",
                "0",
                "-1",
                "2147483647",
                "9223372036854775807",
                "[]",
                "['']",
                "[null]",
                "{}",
                "{'': ''}",
                "{'a': null}");
        String schedule = hourly();
        for (Entry entry : API.entries) {
            String path = entry.path().startsWith("/v1/schedules/{") ? "/v1/schedules/" + schedule : somePath(entry);
            // Passwords are slow to hash on purpose, and a poll that is not told otherwise waits.
            if (!entry.body().path("example").has("password")) {
                eachField(
                        entry,
                        (field, schema) -> extremes.stream()
                                .filter(value -> !field.equals("wait_ms"))
                                .forEach(value -> {
                                    Reply reply = admin.send(entry.method(), path, bodyWith(entry, field, value));
                                    assertThat(reply.status())
                                            .as("%s with %s: %.40s", entry, field, value)
                                            .isLessThan(500);
                                }));
            }
        }
        admin.get("/v1/jobs");
        admin.get("/v1/schedules");
        nobody.get("/ready");
    }

    private static String somePath(Entry entry) {
        return entry.path()
                .replace("{job_key}", JOB)
                .replaceAll("\\{\\w+}", UUID.randomUUID().toString());
    }

    private static void eachField(Entry entry, BiConsumer<String, JsonNode> action) {
        JsonNode schema = API.inline(entry.body().path("schema"));
        (schema.has("items") ? schema.get("items") : schema).path("properties").forEachEntry(action);
    }

    private static String bodyWith(Entry entry, String field, String rawValue) {
        JsonNode body = entry.body().get("example").deepCopy();
        ((ObjectNode) (body.isArray() ? body.get(0) : body)).put(field, "HERE");
        return body.toString().replace("\"HERE\"", rawValue);
    }
}
