package dev.croniq.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.testing.Api;
import dev.croniq.testing.ServerFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class AttentionTest extends ServerFixture {
    private static final String SHELL = ", 'capabilities': ['shell-runner']";

    private String lease = "";

    @Override
    public String moreCroniqfile() {
        return lease + """
                job host:clean { disabled; runner { each; require fleet }; retry none }
                alerts { channel ops { fake accept } }
                """;
    }

    private JsonNode finding(Api as, String id) {
        return as.get("/v1/attention")
                .valueStream()
                .filter(finding -> finding.get("id").asText().equals(id))
                .findAny()
                .orElse(json("{'cases': []}"));
    }

    private JsonNode cases(String id) {
        return finding(admin, id).get("cases");
    }

    private List<String> jobs(String id) {
        return cases(id).findValuesAsText("job_key");
    }

    @Test
    void aFreshServerAndARestartNeedNoAttentionButARunnerThatStaysAwayDoes() throws IOException {
        assertThat(admin.get("/v1/attention")).isEmpty();
        poll(admin, "sh", SHELL);
        Instant lastSeen = now;
        assertThat(admin.get("/v1/attention")).isEmpty();

        now = now.plus(Duration.ofHours(1));
        restart();
        assertThat(admin.get("/v1/attention")).isEmpty();

        // Leases run on the machine's own clock.
        lease = "pull_api { lease_ttl 2s }\n";
        restart();
        await().untilAsserted(() -> assertThat(jobs("no_runner")).containsExactly("file:report"));
        assertHas(cases("no_runner").get(0), "{'since': '%s'}", lastSeen);
        assertThat(cases("no_runner").get(0).get("detail").asText()).contains("'sh' could take it");
        await().untilAsserted(() -> {
            poll(admin, "sh", SHELL);
            assertThat(admin.get("/v1/attention")).isEmpty();
        });
    }

    @Test
    void aJobThatNoRunnerCouldTakeShowsBeforeItsFireUnlessItIsPaused() {
        poll(admin, "sh", SHELL);
        poll(admin, "r1", ", 'capabilities': ['host:util1'], 'job_keys': ['a:*']");
        admin.post("/v1/jobs/register", "{'job_key': 'a:typo', 'schedule': '1h', 'capabilities': ['host:utl1']}");
        admin.post("/v1/jobs/register", "{'job_key': 'b:unasked', 'schedule': '1h'}");
        job("a:picky");
        admin.post("/v1/trigger", "{'job_key': 'a:picky', 'require': ['gpu']}").expect(200);

        assertThat(jobs("no_runner")).containsExactly("a:picky", "a:typo", "b:unasked");
        assertThat(finding(admin, "no_runner").get("detail").asText())
                .contains("gpu", "host:utl1", "asks for this job");
        admin.post("/v1/jobs/a:typo/deactivate", "");
        assertThat(jobs("no_runner")).containsExactly("a:picky", "b:unasked");
    }

    @Test
    void aJobFailsFromItsFirstFinalFailureUntilItsNextSuccess() throws IOException {
        admin.post("/v1/jobs", "{'job_key': 'a:retries', 'max_retries': 3}");
        dead("a:retries");
        job("a:backup");
        dead("a:backup");
        Instant first = now;
        String last = dead("a:backup");
        restart();

        assertThat(jobs("failing")).containsExactly("a:backup");
        assertHas(finding(admin, "failing"), "{'severity': 'critical', 'count': 1}");
        assertHas(cases("failing").get(0), "{'detail': 'boom', 'since': '%s', 'execution_id': '%s'}", first, last);
        assertHas(admin.get("/v1/last-results").get(0), "{'job_key': 'a:backup', 'succeeded': false}");
        assertThat(finding(client("'scopes': ['executions:read'], 'job_keys': ['a:*']"), "failing")
                        .get("cases"))
                .hasSize(1);
        assertThat(client("'scopes': ['executions:read'], 'job_keys': ['b:*']").get("/v1/attention"))
                .isEmpty();

        finish(running("a:backup"), "success", 5);
        assertThat(jobs("failing")).isEmpty();
        assertHas(admin.get("/v1/last-results").get(0), "{'job_key': 'a:backup', 'succeeded': true}");
    }

    @Test
    void aFailureEndsWithItsJobAndFadesIfNothingWillRunTheJobAgain() {
        job("a:again");
        job("a:once");
        dead("a:once");
        dead("a:again");
        admin.delete("/v1/jobs/a:again");
        job("a:again");
        assertThat(jobs("failing")).containsExactly("a:once");
        assertThat(admin.column("/v1/jobs/states", "status"))
                .contains("trigger_only")
                .doesNotContain("disabled");

        pass(Duration.ofDays(8));
        assertThat(jobs("failing")).isEmpty();
    }

    @Test
    void oneHostsSuccessHidesNeitherAnothersFailureNorAHostThatIsLeftOut() {
        String fleet = ", 'capabilities': ['fleet']";
        poll(client("'scopes': ['work:poll'], 'job_keys': ['other:*']"), "web3", fleet);
        poll(admin, "r1", fleet);
        poll(admin, "r2", fleet);
        assertThat(jobs("hosts_left_out")).isEmpty();

        trigger("host:clean");
        finish(poll(admin, "r1", fleet).at("/0/execution_id").asText(), "failure", 5);
        pass(Duration.ofSeconds(1));
        admin.post(
                        "/v1/work/ack",
                        "{'runner_id': 'r2', 'execution_id': '%s', 'status': 'success'}",
                        poll(admin, "r2", fleet).at("/0/execution_id").asText())
                .expect(200);

        assertHas(cases("failing").get(0), "{'detail': 'on r1: boom'}");
        assertThat(cases("hosts_left_out").get(0).get("detail").asText()).contains("does not run on web3,");
    }

    @Test
    void theLossOfMostJobsShowsUntilTheyReturn() throws IOException {
        Path file = folder.resolve("Croniqfile");
        String whole = Files.readString(file);
        Files.writeString(file, "job a:left { disabled }");
        croniq.reload().await();
        assertThat(jobs("retired_jobs")).contains("file:report", "host:clean");

        Files.writeString(file, whole);
        croniq.reload().await();
        assertThat(jobs("retired_jobs")).isEmpty();
    }

    @Test
    void aDroppedFireShowsUntilALaterRunSucceeds() {
        admin.post("/v1/jobs/register", "{'job_key': 'a:full', 'schedule': '1m', 'max_queue_depth': 1}");
        pass(Duration.ofMinutes(1));
        pass(Duration.ofMinutes(1));
        assertHas(cases("dropped_fires").get(0), "{'job_key': 'a:full', 'since': '2031-03-03T10:02:00Z'}");

        finish(poll(admin, "r1", "").at("/0/execution_id").asText(), "success", 5);
        assertThat(jobs("dropped_fires")).containsExactly("a:full");
        finish(running("a:full"), "success", 5);
        assertThat(jobs("dropped_fires")).isEmpty();
    }

    @Test
    void anOverlongRunShowsAcrossARestart() throws IOException {
        admin.post("/v1/jobs", "{'job_key': 'a:slow', 'timeout': '2h'}");
        finish(running("a:slow"), "success", 180_000);
        String id = running("a:slow");
        assertThat(jobs("overlong_runs")).isEmpty();

        now = now.plus(Duration.ofMinutes(10));
        restart();
        assertHas(cases("overlong_runs").get(0), "{'detail': 'it has run for 10m on r1, and usually takes up to 3m'}");
        finish(id, "success", 600_000);
        assertThat(jobs("overlong_runs")).isEmpty();
    }

    @Test
    void everyoneLearnsOfABadReloadButOnlyAdminsOfItsCause() throws IOException {
        Files.writeString(folder.resolve("Croniqfile"), "job a:b { nonsense }");
        admin.post("/v1/admin/reload-config", "").expect(422);

        assertThat(finding(admin, "reload_failed").toString()).contains("nonsense");
        Api viewer = client("'scopes': ['executions:read', 'runners:read']");
        assertThat(finding(viewer, "reload_failed").toString())
                .contains("an admin can")
                .doesNotContain("nonsense");
        assertThat(viewer.get("/v1/cluster").toString()).doesNotContain("nonsense");
    }

    @Test
    void brokenChannelsAndJobsThatNobodyHearsOfAreNamed() throws IOException {
        Files.writeString(folder.resolve("Croniqfile"), """
                job a:heard { disabled; retry none }
                job b:unheard { disabled }
                alerts {
                  channel ops { fake refuse; default_rule off }
                  rule some { when job_failed; job_key "a:*"; channels ops }
                }
                """);
        admin.post("/v1/admin/reload-config", "").expect(200);
        assertThat(jobs("unheard_failures")).containsExactly("b:unheard");

        dead("a:heard");
        await().untilAsserted(() -> assertThat(cases("alert_channels")).hasSize(1));
        assertHas(cases("alert_channels").get(0), "{'since': '%s'}", now);
    }
}
