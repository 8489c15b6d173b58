package dev.croniq.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.cli.RestClient;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class McpIT {
    private static final String CRONIQFILE = """
            mcp { allowed_hosts Croniq.Example.com }
            alerts { channel ops { shell "true"; default_rule false } }
            job demo:fails {
              cron "0 0 29 2 *"
              retry none
              runner shell { command "echo no luck; exit 3" }
            }
            """;
    private static final String PING = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}";

    private static Product product;

    private record Reply(int status, String body) {
        JsonNode json() {
            return Json.read(body, JsonNode.class);
        }
    }

    @BeforeAll
    static void start(@TempDir Path folder) {
        product = new Product(folder);
        product.write("Croniqfile", CRONIQFILE);
        product.server();
        product.runner();
    }

    @AfterAll
    static void stop() {
        product.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"http", "stdio"})
    void theOfficialClientCallsEveryTool(String transport) {
        Path croniq = Product.DISTRIBUTION.resolve("bin/croniq");
        String tour = Product.CHECKOUT
                .resolve("distribution/src/test/mcp-client/tour.js")
                .toString();
        try {
            assertThat(product.launcher(Path.of("node"))
                            .run(tour, transport, croniq.toString())
                            .ok())
                    .contains("called all");
        } finally {
            product.launcher(croniq);
        }
    }

    @Test
    void eachScopeAllowsWhatItSaysAndNoMore() {
        String reader = key(List.of(), "mcp:read", "jobs:write");

        assertThat(rpc(reader, "tools/list", Map.of()).findValuesAsText("readOnlyHint"))
                .containsOnly("true");
        assertThat(result(reader, "get_job", Map.of("job_key", "demo:fails"))
                        .path("managed_by")
                        .asText())
                .isNotEmpty();
        assertThat(refusal(reader, "create_job", Map.of("job_key", "a:b"))).contains("lacks the scope mcp:write");
        assertThat(post(key(List.of(), "mcp:write", "jobs:read"), PING).status())
                .isEqualTo(403);
        assertThat(post("croniq_unknown", PING).status()).isEqualTo(401);
        assertThatThrownBy(() -> new RestClient(product.url(), key(List.of(), "mcp:read", "mcp:write")).get("/v1/jobs"))
                .hasMessageContaining("lacks the scope jobs:read");
    }

    @Test
    void aScheduleMaySetItsJobsMode() {
        String key = key(List.of("mode:*"), "mcp:read", "mcp:write");
        result(key, "create_job", Map.of("job_key", "mode:job"));
        result(
                key,
                "create_schedule",
                Map.of("job_key", "mode:job", "cron_expression", "ephemeral every day at 02:00"));

        assertThat(result(key, "get_job", Map.of("job_key", "mode:job"))
                        .path("execution_mode")
                        .asText())
                .isEqualTo("ephemeral");
        result(key, "delete_job", Map.of("job_key", "mode:job"));
    }

    @Test
    void anEditOfAStaleVersionIsRefused() {
        String key = Product.API_KEY;
        String version = result(key, "create_job", Map.of("job_key", "stale:job"))
                .path("version")
                .asText();
        Map<String, Object> edit = Map.of("job_key", "stale:job", "timeout", "1m", "if_match", version);
        result(key, "update_job", edit);
        assertThat(refusal(key, "update_job", edit)).contains("has changed since");
        result(key, "delete_job", Map.of("job_key", "stale:job"));
    }

    @Test
    void notEvenAnAdminsKeyDecidesWhatACommandDoes() {
        Map<String, Object> job =
                Map.of("job_key", "admin:made", "command", Map.of("kind", "shell", "command", "true"));
        assertThat(refusal(Product.API_KEY, "create_job", job)).contains("command is no argument");

        product.api().post("/v1/jobs", job);
        assertThat(refusal(
                        Product.API_KEY, "update_job", Map.of("job_key", "admin:made", "metadata", Map.of("a", "b"))))
                .contains("lacks the scope admin");
    }

    @Test
    void aClientKeepsItsJobLimitsAndIsAuditedAsItself() {
        JsonNode client = product.api()
                .post(
                        "/v1/api-clients",
                        Map.of(
                                "name",
                                "team",
                                "scopes",
                                List.of("mcp:read", "mcp:write"),
                                "job_keys",
                                List.of("team:*")));
        String team = keyOf(client);

        result(team, "create_job", Map.of("job_key", "team:own"));

        assertThat(result(team, "list_jobs", Map.of()).findValuesAsText("job_key"))
                .containsExactly("team:own");
        assertThat(refusal(team, "job_trigger", Map.of("job_key", "demo:fails")))
                .contains("limited to the jobs team:*");
        assertThat(product.api().get("/v1/audit"))
                .anySatisfy(event -> assertThat(event.toString())
                        .contains(
                                "job.create",
                                "team:own",
                                client.path("client_id").asText()));
    }

    @Test
    void aLargeResultIsCutAndTheRestIsOnTheNextPage() {
        String key = key(List.of("big:*"), "mcp:read", "mcp:write");
        result(key, "create_job", Map.of("job_key", "big:job"));
        for (int i = 0; i < 8; i++) {
            result(
                    key,
                    "job_trigger",
                    Map.of(
                            "job_key",
                            "big:job",
                            "run_at",
                            "2999-01-01T00:00:00Z",
                            "metadata",
                            Map.of("pad", "x".repeat(9000))));
        }

        JsonNode first = result(key, "list_executions", Map.of());
        JsonNode rest = result(
                key,
                "list_executions",
                Map.of("until_id", first.at("/items/4/id").asText()));
        result(key, "delete_job", Map.of("job_key", "big:job"));

        assertThat(first.toString()).hasSizeLessThanOrEqualTo(50_000).contains("truncated");
        assertThat(first.path("items")).hasSize(5);
        assertThat(rest.path("items")).hasSize(3);
        assertThat(rest.has("truncated")).isFalse();
    }

    @Test
    void faultyArgumentsAreNamedAsTheToolNamesThem() {
        String key = Product.API_KEY;
        assertThat(refusal(key, "cancel_execution", Map.of())).contains("execution_id is required");
        assertThat(refusal(key, "get_dead_letter", Map.of("dead_letter_id", "7")))
                .contains("dead_letter_id must be a UUID");
        assertThat(refusal(key, "list_executions", Map.of("limit", 101))).contains("from 1 to 100");
        assertThat(refusal(key, "job_trigger", Map.of("job_key", "demo:fails", "dry_run", true)))
                .contains("dry_run is no argument");
        assertThat(refusal(key, "create_job", Map.of("job_key", "a:b", "description", "\0")))
                .contains("NUL");
    }

    @Test
    void faultyMessagesAreRefused() {
        assertThat(post(Product.API_KEY, "[" + PING + "]").status()).isEqualTo(400);
        assertThat(post(Product.API_KEY, "{").json().at("/error/code").asInt()).isEqualTo(-32700);
        assertThat(post(Product.API_KEY, "").status()).isEqualTo(400);
        assertThat(post(Product.API_KEY, "null").status()).isEqualTo(400);
        assertThat(post(Product.API_KEY, PING.replace("ping", "nothing"))
                        .json()
                        .at("/error/code")
                        .asInt())
                .isEqualTo(-32601);
        assertThat(post(Product.API_KEY, PING.replace("ping", "tools/call"))
                        .json()
                        .has("error"))
                .isTrue();
        assertThat(post(Product.API_KEY, PING, "MCP-Protocol-Version: 1999-01-01")
                        .status())
                .isEqualTo(400);
    }

    @Test
    void onlyAllowedHostsAndOriginsAreServedAndAReloadSwitchesItOff() {
        assertThat(post(Product.API_KEY, PING, "Host: croniq.example.com:8443", "Origin: https://croniq.example.com")
                        .status())
                .isEqualTo(200);
        assertThat(post(Product.API_KEY, PING, "Host: [::1]:4000").status()).isEqualTo(200);
        assertThat(post(Product.API_KEY, PING, "Host: localhost.example.net").body())
                .contains("forbidden", "allowed_hosts");
        assertThat(post(Product.API_KEY, PING, "Origin: http://example.net").status())
                .isEqualTo(403);
        assertThat(post(Product.API_KEY, PING, "Origin: null").status()).isEqualTo(403);

        try {
            reload(CRONIQFILE.replace("allowed_hosts Croniq.Example.com", "enabled false"));
            assertThat(post(Product.API_KEY, PING).body()).contains("switched off");
        } finally {
            reload(CRONIQFILE);
        }
        assertThat(result(
                                Product.API_KEY,
                                "validate_croniqfile",
                                Map.of("text", "mcp { allowed_hosts \"*.example.com\" }"))
                        .toString())
                .contains("no wildcard");
    }

    @Test
    void aPlanChangesNothingAndReadsNothingOfTheServers() {
        Function<String, Map<String, Object>> draft =
                text -> Map.of("name", "draft", "files", List.of(Map.of("path", "Croniqfile", "text", text)));

        assertThat(result(Product.API_KEY, "plan_source", draft.apply("job draft:a { every 1h }"))
                        .toString())
                .contains("draft:a", "next_fires");
        assertThat(refusal(
                        Product.API_KEY,
                        "plan_source",
                        draft.apply("job draft:a { every 1h; description {env.HOME} }")))
                .contains("not granted");
        assertThat(product.api().get("/v1/sources").toString()).doesNotContain("draft");
    }

    @Test
    void theVersionWithoutAHandshakeHasTheSameTools() {
        String version = "MCP-Protocol-Version: 2026-07-28";
        Map<String, Object> meta = Map.of(
                "io.modelcontextprotocol/protocolVersion",
                "2026-07-28",
                "io.modelcontextprotocol/clientCapabilities",
                Map.of());
        String call = request(
                "tools/call", Map.of("_meta", meta, "name", "get_job", "arguments", Map.of("job_key", "demo:fails")));

        JsonNode listed = post(
                        Product.API_KEY,
                        request("tools/list", Map.of("_meta", meta)),
                        version,
                        "Mcp-Method: tools/list")
                .json();
        JsonNode called = post(Product.API_KEY, call, version, "Mcp-Method: tools/call", "Mcp-Name: get_job")
                .json();

        assertThat(listed.at("/result/tools"))
                .isEqualTo(rpc(Product.API_KEY, "tools/list", Map.of()).path("tools"));
        assertThat(called.at("/result/structuredContent/job_key").asText()).isEqualTo("demo:fails");
        assertThat(post(Product.API_KEY, call, version, "Mcp-Method: tools/call", "Mcp-Name: list_jobs")
                        .status())
                .isEqualTo(400);
    }

    @Test
    void stdioIsReadOnlyUnlessAskedOtherwise() throws IOException {
        Program.Result result =
                stdio(request("tools/call", Map.of("name", "create_job", "arguments", Map.of("job_key", "a:b"))));

        assertThat(result.ok()).hasLineCount(1).contains("--mutations");
    }

    @Test
    void stdioSaysWhenTheServerIsAway() throws IOException {
        String nowhere = "http://127.0.0.1:" + Product.freePort();

        Program.Result result = stdio(PING, "--url", nowhere);

        assertThat(Json.read(result.ok(), JsonNode.class).at("/error/message").asText())
                .contains(nowhere, "is the server running");
        assertThat(result.err()).hasLineCount(1).contains(nowhere);
    }

    private static Program.Result stdio(String line, String... options) throws IOException {
        Program relay = product.start(
                Stream.concat(Stream.of("mcp"), Stream.of(options)).toArray(String[]::new));
        relay.process().getOutputStream().write((line + "\r\n\n").getBytes(StandardCharsets.UTF_8));
        return relay.finish();
    }

    private static void reload(String text) {
        product.write("Croniqfile", text);
        product.api().post("/v1/admin/reload-config", null);
    }

    private static String key(List<String> jobKeys, String... scopes) {
        return keyOf(product.api()
                .post(
                        "/v1/api-clients",
                        Map.of("name", "c" + UUID.randomUUID(), "scopes", scopes, "job_keys", jobKeys)));
    }

    private static String keyOf(JsonNode client) {
        return product.api()
                .post("/v1/api-keys", Map.of("client_id", client.path("client_id")))
                .path("raw_key")
                .asText();
    }

    private static JsonNode result(String key, String tool, Map<String, ?> arguments) {
        JsonNode result = rpc(key, "tools/call", Map.of("name", tool, "arguments", arguments));
        assertThat(result.path("isError").asBoolean(true)).as("%s", result).isFalse();
        return result.path("structuredContent");
    }

    private static String refusal(String key, String tool, Map<String, ?> arguments) {
        JsonNode result = rpc(key, "tools/call", Map.of("name", tool, "arguments", arguments));
        assertThat(result.path("isError").asBoolean()).as("%s", result).isTrue();
        return result.at("/content/0/text").asText();
    }

    private static JsonNode rpc(String key, String method, Map<String, ?> params) {
        Reply reply = post(key, request(method, params));
        assertThat(reply.json().has("result")).as("%s", reply).isTrue();
        return reply.json().path("result");
    }

    private static String request(String method, Map<String, ?> params) {
        return Json.write(Map.of("jsonrpc", "2.0", "id", 1, "method", method, "params", params));
    }

    /** On a bare socket, since the JDK's clients do not let a test choose the Host header. */
    private static Reply post(String key, String body, String... headers) {
        List<String> lines =
                new ArrayList<>(List.of("POST /mcp HTTP/1.1", "Connection: close", "Authorization: Bearer " + key));
        lines.addAll(List.of(headers));
        if (lines.stream().noneMatch(line -> line.startsWith("Host:"))) {
            lines.add("Host: localhost");
        }
        lines.addAll(List.of("Content-Length: " + body.getBytes(StandardCharsets.UTF_8).length, "", body));
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), product.port)) {
            socket.setSoTimeout(60_000);
            OutputStream out = socket.getOutputStream();
            out.write(String.join("\r\n", lines).getBytes(StandardCharsets.UTF_8));
            String reply = new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            return new Reply(Integer.parseInt(reply.substring(9, 12)), reply.substring(reply.indexOf("\r\n\r\n") + 4));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
