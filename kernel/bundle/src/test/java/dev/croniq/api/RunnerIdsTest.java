package dev.croniq.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.testing.Api;
import dev.croniq.testing.ServerFixture;
import java.io.IOException;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who may use a runner id, and so gets the jobs that are pinned to it. */
class RunnerIdsTest extends ServerFixture {
    private static final String WORK = "'scopes': ['work:poll', 'work:ack', 'work:renew']";
    private static final String LIMITED = WORK + ", 'job_keys': ['db:*']";
    private static final String POLL = "/v1/work/poll";
    private static final String DUMP = "db:dump";

    @Override
    public String moreCroniqfile() {
        return "job db:dump { disabled; runner { id db1 } }\njob db:sweep { disabled; retry none }";
    }

    private String refusal(Api as, String runner) {
        return as.post(POLL, "{'runner_id': '%s', 'wait_ms': 0}", runner)
                .expect(403)
                .get("message");
    }

    private JsonNode poll(Api as, String runner) {
        return poll(as, runner, ", 'max_inflight': 5");
    }

    @Test
    void aClientUsesOnlyTheIdsThatItNames() {
        Api web = client(LIMITED + ", 'runner_ids': ['web-*']");
        trigger(DUMP);

        assertThat(refusal(web, "db1")).contains("limited to the runner ids web-*");
        String about = "{'runner_id': 'db1', 'execution_id': 'x', 'status': 'success'}";
        web.post("/v1/work/ack", about).expect(403);
        web.post("/v1/work/renew", about).expect(403);
        assertThat(poll(web, "web-7")).isEmpty();
        assertThat(admin.column("/v1/runners", "runner_id")).containsExactly("web-7");
    }

    @ParameterizedTest
    @ValueSource(strings = {WORK, LIMITED + ", 'runner_ids': ['db1']"})
    void theFirstLimitedKeyToAskGetsNoPinnedJobAndLocksNobodyOut(String rightsOfTheRealOne) throws IOException {
        Api early = client(LIMITED);
        Api real = client(rightsOfTheRealOne);
        trigger(DUMP);
        String sweep = trigger("db:sweep");

        assertThat(poll(early, "db1").findValuesAsText("job_key")).containsExactly("db:sweep");
        assertThat(admin.get("/v1/jobs/db:dump/explain").toString()).contains("add it to the client's runner ids");
        address = "127.0.0.1:" + croniq.url().getPort();
        restart();
        assertThat(poll(early, "db1")).isEmpty();

        assertThat(poll(real, "db1").findValuesAsText("job_key")).containsExactly(DUMP);
        assertThat(admin.get("/v1/executions/" + sweep).get("error").asText()).contains("taken over by another client");
        assertThat(refusal(early, "db1")).contains("belongs to another client");
    }

    @Test
    void anIdIsTakenOnlyWithABetterTitle() {
        poll(client(LIMITED), "free");
        poll(client(WORK + ", 'runner_ids': ['db1']"), "db1");

        assertThat(refusal(client(WORK), "free")).contains("belongs to another client");
        assertThat(refusal(client(WORK), "db1")).contains("belongs to another client");
        assertThat(refusal(client(WORK + ", 'runner_ids': ['db1']"), "db1")).contains("belongs to another client");
    }

    @Test
    void nobodyHandsOutAnIdThatIsNotTheirOwn() {
        String manages = "'scopes': ['api-clients:admin', 'work:poll'], 'job_keys': ['db:*']";
        String wanted = "{'name': 'n', 'scopes': ['work:poll'], 'job_keys': ['db:*'], 'runner_ids': [%s]}";
        client(manages).post("/v1/api-clients", wanted, "'db1'").expect(403);

        Api web = client(manages + ", 'runner_ids': ['web-*']");
        web.post("/v1/api-clients", wanted, "'db1'").expect(403);
        web.post("/v1/api-clients", wanted, "").expect(403);
        web.post("/v1/api-clients", wanted, "'web-1'").expect(201);
    }

    @Test
    void clientsAndRunnersThatWereStoredWithoutIdsKeepOnlyWhatWasTheirs() throws Exception {
        address = "127.0.0.1:" + croniq.url().getPort();
        Api handMade = client(LIMITED);
        Api enrolled = client(LIMITED + ", 'capabilities': ['host:web1']");
        String id = admin.get("/v1/api-clients")
                .valueStream()
                .filter(client -> !client.get("capabilities").isEmpty())
                .findFirst()
                .orElseThrow()
                .get("client_id")
                .asText();
        admin.put("/v1/api-clients/" + id, "{'name': 'runner-web1'}").expect(200);
        poll(handMade, "db1");
        poll(enrolled, "db2");
        stop();
        forgetIdsAndTitles();
        start();
        trigger(DUMP);

        assertThat(poll(handMade, "db1")).hasSize(1);
        assertThat(refusal(enrolled, "db2")).contains("limited to the runner ids web1");
        assertThat(poll(enrolled, "web1")).isEmpty();
        assertThat(poll(client(LIMITED + ", 'runner_ids': ['db2']"), "db2")).isEmpty();
        assertHas(admin.put("/v1/api-clients/" + id, "{'name': 'renamed'}").json(), "{'runner_ids': ['web1']}");
    }

    private void forgetIdsAndTitles() throws SQLException {
        try (var store = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("data/croniq.db"));
                var statement = store.createStatement()) {
            assertThat(statement.executeUpdate(
                            "UPDATE documents SET body = json_remove(body, '$.runner_ids', '$.title')"
                                    + " WHERE body LIKE '%\"runner_ids\"%' OR body LIKE '%\"title\"%'"))
                    .isEqualTo(5);
        }
    }
}
