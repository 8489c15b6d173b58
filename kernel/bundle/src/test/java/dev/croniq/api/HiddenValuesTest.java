package dev.croniq.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.operations.Role;
import dev.croniq.testing.Api;
import dev.croniq.testing.Client.Reply;
import dev.croniq.testing.ServerFixture;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What only those may read who may set it. Every such value here holds "sesame". */
class HiddenValuesTest extends ServerFixture {
    private static final List<String> JOBS = List.of("a:shell", "a:exec", "a:http");

    private Api operator;

    @Override
    public String moreCroniqfile() {
        return "job file:imported { disabled; runner shell { command \"curl -u me:sesame0 x\"; env { A sesame } } }";
    }

    @BeforeEach
    void define() {
        operator = client("'scopes': ['jobs:read', 'jobs:write', 'executions:read', 'dead-letters:read']");
        create(
                        "a:shell",
                        "'kind': 'shell', 'command': 'curl -u me:sesame1 x', 'stdin': 'sesame2', 'env': {'A': 'sesame3', 'B': 'sesame4'}")
                .expect(201);
        create("a:exec", "'kind': 'exec', 'argv': ['sync', '--token', 'sesame5']")
                .expect(201);
        create(
                        "a:http",
                        "'kind': 'http', 'url': 'https://a.example/?key=sesame6', 'headers': {'A': 'sesame7'}, 'body': 'sesame8'")
                .expect(201);
    }

    private Reply create(String key, String command) {
        return admin.post("/v1/jobs", "{'job_key': '%s', 'max_retries': 1, 'command': {%s}}", key, command);
    }

    private JsonNode command(Api as, String key) {
        return as.get("/v1/jobs/" + key).get("command");
    }

    @Test
    void othersSeeTheNamesButNoValues() {
        assertThat(command(operator, "a:shell"))
                .isEqualTo(
                        json(
                                "{'kind': 'shell', 'command': 'curl -u me:*** x', 'stdin': '***', 'env': {'A': '***', 'B': '***'}}"));
        assertThat(command(operator, "a:http"))
                .isEqualTo(
                        json(
                                "{'kind': 'http', 'url': 'https://a.example/?key=***', 'headers': {'A': '***'}, 'body': '***'}"));
        assertThat(List.of(
                        operator.get("/v1/jobs").toString(),
                        operator.get("/v1/dashboard/jobs").toString(),
                        operator.post("/v1/jobs/file:imported/deactivate", "")
                                .expect(200)
                                .text(),
                        operator.put("/v1/jobs/a:exec", "{'description': 'd'}")
                                .expect(200)
                                .text(),
                        admin.get("/v1/audit").toString()))
                .allSatisfy(answer -> assertThat(answer).contains("***").doesNotContain("sesame"));
        assertThat(command(admin, "a:exec").toString()).contains("sesame5");
    }

    @Test
    void noRouteShowsAViewerAValue() {
        Api viewer = client("'scopes': " + Json.write(Role.VIEWER.scopes()));
        String id = trigger("a:shell");
        poll(admin, "r1", ", 'capabilities': ['shell-runner']");
        finish(id, "failure", 5);
        List<String> answers = croniq.routes().stream()
                .filter(route -> route.method().equals("GET") && !route.path().matches(".*(stream|scheduler/events)"))
                .flatMap(route -> Stream.concat(JOBS.stream(), Stream.of("file:imported", id))
                        .map(name -> route.path().replaceAll("\\{.*?}", name)))
                .distinct()
                .map(path -> viewer.client().send("GET", path, "").text())
                .toList();

        assertThat(answers).filteredOn(answer -> answer.contains("me:***")).hasSize(7);
        assertThat(answers).noneMatch(answer -> answer.contains("sesame"));
    }

    @Test
    void aCredentialThatTheCommandPrintsIsMasked() {
        String id = trigger("a:shell");
        poll(admin, "r1", ", 'capabilities': ['shell-runner']");
        admin.post("/v1/work/" + id + "/events", "[{'message': '+ curl -u me:sesame1 x'}]")
                .expect(200);
        admin.post(
                        "/v1/work/ack",
                        "{'runner_id': 'r1', 'execution_id': '%s', 'status': 'failure', 'error': 'bad sesame1'}",
                        id)
                .expect(200);

        assertThat(operator.column("/v1/executions/" + id + "/logs", "message")).containsExactly("+ curl -u me:*** x");
        assertThat(operator.column("/v1/dead-letters", "error")).containsExactly("bad ***");
    }

    @Test
    void aJobThatIsReadAndSentBackKeepsItsValues() {
        for (String key : JOBS) {
            JsonNode before = command(admin, key);
            ObjectNode read = ((ObjectNode) operator.get("/v1/jobs/" + key)).put("description", "edited");
            for (Api sender : List.of(operator, admin)) {
                sender.send("PUT", "/v1/jobs/" + key, read.toString()).expect(200);
                assertThat(command(admin, key)).isEqualTo(before);
            }
        }
    }

    @Test
    void metadataAndStateThatHoldAnotherJobsSecretAreKept() {
        String value = SECRET + "-main";
        admin.post("/v1/jobs/register", "{'job_key': 'b:c', 'schedule': 'disabled', 'state': {'db': '%s'}}", value);
        admin.put("/v1/jobs/b:c", "{'metadata': {'db': '%s'}}", value).expect(200);
        JsonNode read = operator.get("/v1/jobs/b:c");
        assertHas(read, "{'metadata': {'db': '***-main'}, 'state': {'db': '***-main'}}");

        operator.send("PUT", "/v1/jobs/b:c", read.toString()).expect(200);
        operator.put("/v1/jobs/b:c", "{'metadata': {'db': '***-spare'}}").expect(400);

        trigger("b:c");
        JsonNode work = poll(admin, "r1", "").get(0);
        assertThat(List.of(
                        work.at("/metadata/db").asText(), work.at("/state/db").asText()))
                .containsOnly(value);
    }

    @Test
    void anEditOfOnePartKeepsTheOthersAndIsAudited() {
        JsonNode read = command(operator, "a:shell");
        ((ObjectNode) read.get("env")).put("B", "sesame9");
        operator.put("/v1/jobs/a:shell", "{'command': %s}", read).expect(403);
        admin.put("/v1/jobs/a:shell", "{'command': %s}", read).expect(200);

        assertHas(
                command(admin, "a:shell"),
                "{'command': 'curl -u me:sesame1 x', 'stdin': 'sesame2', 'env': {'A': 'sesame3', 'B': 'sesame9'}}");
        assertThat(admin.get("/v1/audit?action=job.update").toString())
                .contains("command")
                .doesNotContain("sesame");
    }

    @Test
    void aMaskThatStandsForNothingIsRefused() {
        for (String key : JOBS) {
            admin.post("/v1/jobs", "{'job_key': 'a:copy', 'command': %s}", command(operator, key))
                    .expect(400);
        }
        String edit = "{'command': {'kind': 'shell', 'command': '%s', 'env': {'%s': '***'}}}";
        assertHas(
                admin.put("/v1/jobs/a:shell", edit, "curl -u me:*** y", "A")
                        .expect(400)
                        .json(),
                "{'field': 'command.command'}");
        assertHas(admin.put("/v1/jobs/a:shell", edit, "true", "C").expect(400).json(), "{'field': 'command.env.C'}");
        create("a:stars", "'kind': 'shell', 'command': 'echo *** done ***'").expect(201);
    }

    @Test
    void aRightGuessIsAnsweredLikeAWrongOne() {
        operator.put("/v1/jobs/a:exec", "{'command': %s}", command(admin, "a:exec"))
                .expect(403);
    }
}
