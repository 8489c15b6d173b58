package dev.croniq.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.testing.Api;
import dev.croniq.testing.Client.Reply;
import dev.croniq.testing.ServerFixture;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class RenameApiTest extends ServerFixture {
    private static final String PAUSED = "every 1 minute; paused }";

    private String more = "job file:old { " + PAUSED;

    @Override
    public String moreCroniqfile() {
        return more;
    }

    @Test
    void historyLettersTroubleAndSilencesFollowTheJob() throws IOException {
        job("a:old");
        String dead = dead("a:old");
        admin.post("/v1/jobs/a:old/alert-ack", "{}");
        admin.post("/v1/alerts/mutes", "{'job_key': 'a:old,b:*', 'until': '2032-01-01T00:00:00Z'}")
                .expect(201);
        assertHas(rename(admin, "a:old", "a:new").expect(200).json(), "{'job_key': 'a:new'}");
        restart();

        assertThat(admin.ask("/v1/executions?job_key=a:new").text()).contains(dead);
        assertThat(admin.ask("/v1/attention").text()).contains("a:new").doesNotContain("a:old");
        admin.ask("/v1/jobs/a:new/alert-ack").expect(200);
        assertThat(admin.ask("/v1/alerts/mutes").json().findValuesAsText("job_key"))
                .containsExactly("b:*,a:new");
        admin.post("/v1/dead-letters/" + dead + "/replay", "{}").expect(200);
        assertThat(poll(admin, "r1", "").findValuesAsText("job_key")).containsExactly("a:new");
        assertThat(admin.post("/v1/trigger", "{'job_key': 'a:old'}").expect(404).text())
                .contains("renamed to 'a:new'");
        assertThat(admin.ask("/v1/audit?action=job.rename").text()).contains("a:old");
    }

    @Test
    void bothKeysMustBeTheCallers() {
        job("a:own");
        job("b:other");
        Api team = client("'scopes': ['jobs:write', 'jobs:register'], 'job_keys': ['a:*']");
        rename(team, "a:own", "b:free").expect(403);
        rename(team, "b:other", "a:free").expect(403);
        register(team, "a:free", "b:other", "5m").expect(403);
        assertHas(rename(team, "a:own", "a:").expect(400).json(), "{'field': 'new_key'}");
        rename(team, "a:own", "a:free").expect(200);
    }

    @Test
    void aRegistrationRenamesOnceAndOneThatIsRefusedDoesNot() {
        String schedule = register(admin, "a:old", "a:never", "5m").expect(201).get("trigger_id");
        String waiting = trigger("a:old");
        register(admin, "a:new", "a:old", "nonsense").expect(400);
        admin.ask("/v1/jobs/a:old").expect(200);

        assertThat(register(admin, "a:new", "a:old", "5m").get("trigger_id")).isEqualTo(schedule);
        job("a:old");
        register(admin, "a:new", "a:old", "5m").expect(200);
        admin.ask("/v1/jobs/a:old").expect(200);
        assertHas(admin.ask("/v1/executions/" + waiting).json(), "{'job_key': 'a:new'}");
    }

    @Test
    void timesFromBeforeAndDuringARenameAreExplained() throws IOException {
        pass(Duration.ofMinutes(1));
        stop();
        more = "job file:new { renamed_from file:old; " + PAUSED;
        now = now.plus(Duration.ofMinutes(5));
        start();
        for (String at : new String[] {"10:01", "10:04"}) {
            assertHas(
                    admin.ask("/v1/jobs/file:new/explain?at=2031-03-03T" + at + ":00Z")
                            .json(),
                    "{'reason': 'paused'}");
        }
    }

    @Test
    void aWaitingTriggerOfARenamedJobWithASpreadIsExplainedByItself() {
        register(admin, "a:old", "a:never", "every 1 hour { spread 1h }").expect(201);
        pass(Duration.ofSeconds(5));
        String waiting = trigger("a:old");
        rename(admin, "a:old", "a:new").expect(200);
        assertThat(admin.ask("/v1/jobs/a:new/explain?at=" + now).text()).contains(waiting);
    }

    @Test
    void aPreviewShowsTheTimesThatTheJobKept() {
        job("a:old");
        String question = "{'schedule': 'H H * * *', 'job_key': '%s'}";
        var before = admin.post("/v1/schedules/preview", question, "a:old")
                .expect(200)
                .json()
                .get("next");
        rename(admin, "a:old", "a:new").expect(200);
        assertThat(admin.post("/v1/schedules/preview", question, "a:new").json().get("next"))
                .isEqualTo(before);
    }

    private static Reply rename(Api as, String from, String to) {
        return as.post("/v1/jobs/" + from + "/rename", "{'new_key': '%s'}", to);
    }

    private static Reply register(Api as, String key, String old, String schedule) {
        return as.post(
                "/v1/jobs/register", "{'job_key': '%s', 'renamed_from': '%s', 'schedule': '%s'}", key, old, schedule);
    }
}
