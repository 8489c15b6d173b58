package dev.croniq.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.Croniq;
import dev.croniq.OpenStore;
import dev.croniq.engine.Engine;
import dev.croniq.plugin.store.Unreadable;
import dev.croniq.testing.ServerFixture;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A stored record that cannot be read is set aside and reported, and all else carries on. */
class UnreadableTest extends ServerFixture {
    private static final String DIAGNOSTICS = "/v1/system/diagnostics";

    @Test
    void aJobIsSetAsideWithItsWaitingRunsAndReturnsOnceItIsMended() throws Exception {
        job("a:broken");
        job("a:sound");
        String waiting = trigger("a:broken");
        String body = query("SELECT body FROM documents WHERE kind = 'job' AND document_id = 'a:broken'")
                .get(0);

        restartAfter(
                "UPDATE documents SET body = '{\"value\": {\"key\": \"a:broken\"}}' WHERE kind = 'job' AND document_id = 'a:broken'");

        assertThat(admin.column("/v1/jobs", "job_key")).containsExactly("a:sound", "file:report");
        finish(running("a:sound"), "success", 1);
        assertThat(finding()).isEqualTo("documents job a:broken: createdAt is missing");
        assertHas(admin.get("/v1/attention").get(0), "{'id': 'unreadable', 'count': 1}");

        restartAfter(
                "UPDATE documents SET body = '%s' WHERE kind = 'job' AND document_id = 'a:broken'".formatted(body),
                "DELETE FROM documents WHERE kind = 'unreadable'");

        assertThat(poll(admin, "r2", "").get(0).get("execution_id").asText()).isEqualTo(waiting);
        assertThat(admin.column(DIAGNOSTICS, "id")).doesNotContain("unreadable");
    }

    @Test
    void aJobWhoseStatusIsLostIsPausedAndACopyIsKept() throws Exception {
        restartAfter("UPDATE documents SET body = '{\"state\": torn' WHERE kind = 'job-status'");
        restart();

        assertThat(admin.get("/v1/jobs/file:report").at("/pause/by").asText()).contains("could not read");
        assertThat(finding()).startsWith("documents job-status file:report: ");
        assertThat(query("SELECT body FROM documents WHERE kind = 'unreadable-copy'"))
                .containsExactly("{\"state\": torn");
    }

    @Test
    void aJobWhoseStatusIsLostHandsOutNothingUntilItIsResumed() throws Exception {
        job("a:b");
        trigger("a:b");
        restartAfter("UPDATE documents SET body = 'X' || body WHERE kind = 'job-status'");
        restart();

        assertThat(poll(admin, "r1", "")).isEmpty();
        admin.post("/v1/jobs/a:b/activate", "").expect(200);
        assertThat(poll(admin, "r1", "")).hasSize(1);
    }

    @Test
    void aJobThatIsMadeAgainHasOnlyItsNewSchedules() throws Exception {
        String register = "{'job_key': 'a:b', 'schedule': '* * * * *'}";
        admin.post("/v1/jobs/register", register);
        restartAfter("UPDATE documents SET body = 'X' || body WHERE kind = 'job'");
        assertThat(finding()).contains("the schedule '* * * * *' belongs to the job 'a:b'");

        admin.post("/v1/jobs/register", register);
        restart();
        pass(Duration.ofMinutes(1));

        assertThat(admin.get("/v1/executions?job_key=a:b")).hasSize(1);
        assertThat(query("SELECT body FROM documents WHERE kind = 'unreadable-copy'"))
                .hasSize(2);
    }

    @Test
    void aDamagedMaintenanceSettingHoldsAllWork() throws Exception {
        job("a:b");
        trigger("a:b");
        admin.put("/v1/maintenance", "{'manual_active': true}").expect(200);
        restartAfter("UPDATE documents SET body = 'X' || body WHERE kind = 'maintenance'");
        restart();

        assertHas(admin.get("/v1/maintenance"), "{'active': true, 'held': true}");
        assertThat(admin.get(DIAGNOSTICS).toString()).contains("maintenance setting could not be read");
        assertThat(poll(admin, "r1", "")).isEmpty();
        admin.put("/v1/maintenance", "{'manual_active': false}").expect(200);
        assertThat(poll(admin, "r1", "")).hasSize(1);
    }

    @Test
    void aDamagedSigningSecretIsReplaced() throws Exception {
        String tokens = "/v1/api-clients/%s/tokens"
                .formatted(admin.column("/v1/api-clients", "client_id").get(0));
        admin.post(tokens, "").expect(200);
        restartAfter("UPDATE documents SET body = 'X' || body WHERE document_id = 'jwt-secret'");

        String token = admin.post(tokens, "").expect(200).get("access_token");

        nobody.client().bearer(token).get("/v1/jobs").expect(200);
        assertThat(finding()).startsWith("documents access-setting jwt-secret");
    }

    @Test
    void damageIsFoundBeforeAServerHasMetIt() throws Exception {
        job("a:b");
        stop();
        query("UPDATE documents SET body = 'X' || body WHERE kind = 'job'");

        try (OpenStore open =
                Croniq.builder().dataDirectory(folder.resolve("data")).readStore()) {
            assertThat(open.unreadable()).extracting(Unreadable::place).containsExactly("documents job a:b");
        }
        start();
    }

    @ParameterizedTest
    @ValueSource(strings = {"not json", "{\"id\": []}", "null"})
    void noKindOfDocumentStopsTheServer(String body) throws Exception {
        Set<String> kinds = new TreeSet<>(Engine.DOCUMENT_KINDS);
        kinds.addAll(query("SELECT DISTINCT kind FROM documents"));
        kinds.addAll(List.of("user", "alert-delivery", "alert-trouble", "alert-override", "alert-mute", "alert-ack"));

        restartAfter(kinds.stream()
                .map(kind -> "INSERT INTO documents VALUES ('%s', 'x', '%s')".formatted(kind, body))
                .toArray(String[]::new));

        job("a:b");
        finish(running("a:b"), "success", 1);
        assertThat(admin.get("/v1/users")).isEmpty();
        assertThat(admin.get("/v1/api-keys")).hasSize(1);
        assertThat(finding()).contains("more");
        assertThat(query("SELECT body FROM documents WHERE kind = 'job' AND document_id = 'x'"))
                .containsExactly(body);
    }

    @Test
    void rowsArePassedOverAndPagesStayFull() throws Exception {
        job("a:b");
        String oldest = dead("a:b");
        String second = finish(running("a:b"), "success", 1);
        admin.post("/v1/trigger", "{'job_key': 'a:b', 'metadata': {'bad': 'x'}}")
                .expect(200);
        admin.post("/v1/trigger", "{'job_key': 'a:b', 'metadata': {'bad': 'y'}}")
                .expect(200);
        String newest = trigger("a:b");

        restartAfter(
                "UPDATE executions SET metadata = '{\"bad' WHERE metadata IS NOT NULL",
                "UPDATE cursors SET settled = x'01'");

        assertThat(admin.column("/v1/executions?limit=3", "id")).containsExactly(newest, second, oldest);
        assertHas(admin.get("/health"), "{'queued': 1}");
        assertThat(finding().split("; ", -1)).hasSize(3).anyMatch(note -> note.startsWith("cursors dsl:file:report"));
        assertThat(query("SELECT count(*) FROM executions")).containsExactly("5");
    }

    @Test
    void aDamagedCommitDoesNotBlockThoseBehindIt() throws Exception {
        job("a:b");
        query("INSERT INTO commit_log (body) VALUES (CAST('{\"CREATED\": [[7' AS BLOB))");
        String id = trigger("a:b");

        assertThat(admin.column("/v1/executions", "id")).containsExactly(id);
        assertThat(finding()).startsWith("commit_log ");
        assertThat(Base64.getDecoder()
                        .decode(query("SELECT body FROM documents WHERE kind = 'unreadable-copy'")
                                .get(0)))
                .asString()
                .isEqualTo("{\"CREATED\": [[7");
    }

    private String finding() {
        JsonNode first = admin.get(DIAGNOSTICS).get(0);
        assertHas(first, "{'id': 'unreadable', 'severity': 'critical'}");
        return first.get("detail").asText();
    }

    private void restartAfter(String... statements) throws Exception {
        stop();
        for (String sql : statements) {
            query(sql);
        }
        start();
    }

    private List<String> query(String sql) throws SQLException {
        List<String> cells = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("data/croniq.db"));
                java.sql.Statement statement = connection.createStatement()) {
            for (ResultSet rows = statement.execute(sql) ? statement.getResultSet() : null;
                    rows != null && rows.next(); ) {
                cells.add(rows.getString(1));
            }
        }
        return cells;
    }
}
