package dev.croniq.api.reference;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.croniq.plugin.operations.Api;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Declaration;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.testing.Reference;
import dev.croniq.testing.ServerFixture;
import io.vertx.core.Future;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** With {@code -Dopenapi=write}, this rewrites openapi.yaml. */
class CurrentReferenceTest extends ServerFixture {
    private static final YAMLMapper YAML = new YAMLMapper();

    interface Memos {
        @Api(route = "POST /v1/jobs/{job_key}/memos", scope = "notes:write", creates = true)
        Future<MemoView> add(Caller caller, NewMemo request);

        record NewMemo(String jobKey, String text, @Nullable Duration keep) {}

        record MemoView(Jobs.JobView job, @Nullable String text) {}
    }

    @Test
    void theFileIsCurrent() throws IOException {
        ObjectNode current = writer(List.of()).update(file());
        Path written = "write".equals(System.getProperty("openapi")) ? Reference.FILE : Path.of("target/openapi.yaml");
        Files.writeString(written, Layout.of(current));
        assertThat(YAML.readTree(written.toFile()).equals(current)).isTrue();
        assertThat(current.equals(file()))
                .withFailMessage(
                        "openapi.yaml differs from %s; run this test with -Dopenapi=write", written.toAbsolutePath())
                .isTrue();
    }

    @Test
    void aNewOperationAppearsAndLeavesWithoutATrace() throws IOException {
        ObjectNode before = writer(List.of()).update(file());
        ObjectNode after = writer(Declaration.in(Memos.class)).update(before);

        JsonNode added = after.get("paths").get("/v1/jobs/{job_key}/memos").get("post");
        assertHas(added, """
                {'operationId': 'addMemos', 'x-scope': 'notes:write',
                 'parameters': [{'name': 'job_key', 'in': 'path', 'required': true, 'schema': {'type': 'string'}}]}""");
        assertThat(added.get("responses").fieldNames()).toIterable().containsExactly("201", "404", "default");
        assertHas(after.at("/components/schemas"), """
                {'NewMemo': {'type': 'object', 'required': ['text'], 'properties': {
                   'text': {'type': 'string'},
                   'keep': {'oneOf': [{'$ref': '#/components/schemas/Duration'}, {'type': 'null'}]}}},
                 'Memo': {'type': 'object', 'required': ['job', 'text'], 'properties': {
                   'job': {'$ref': '#/components/schemas/Job'},
                   'text': {'type': ['string', 'null']}}}}""");
        assertThat(writer(List.of()).update(after).equals(before)).isTrue();
    }

    @Test
    void driftIsMendedAndProseIsKept() throws IOException {
        ObjectNode right = writer(List.of()).update(file());
        ObjectNode wrong = right.deepCopy();
        wrong.withObject("/paths/~1v1~1executions/get").put("x-scope", "admin");
        wrong.withArray("/paths/~1v1~1executions/get/parameters").remove(0);
        wrong.withArray("/components/schemas/ExecutionState/enum").add("asleep");
        wrong.withObject("/components/schemas/Execution").remove("required");
        wrong.withObject("/components/schemas/Execution/properties").remove("attempt");
        wrong.withObject("/components/schemas/Execution/properties/fire_at").put("type", "integer");
        wrong.withObject("/components/schemas/Execution/properties/mood").put("type", "string");

        assertThat(writer(List.of()).update(wrong).equals(right)).isTrue();
    }

    private ReferenceWriter writer(List<Declaration> more) {
        return new ReferenceWriter(
                Stream.concat(croniq.operations().declarations().stream(), more.stream())
                        .toList(),
                croniq.routes().stream()
                        .map(route -> route.method() + " " + route.path())
                        .collect(Collectors.toSet()),
                Scope.known(croniq.operations()));
    }

    private static JsonNode file() throws IOException {
        return YAML.readTree(Reference.FILE.toFile());
    }
}
