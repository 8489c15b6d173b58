package dev.croniq.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.testing.Api;
import dev.croniq.testing.Client.Reply;
import dev.croniq.testing.ServerFixture;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rules, with copies that ask only when the test says so. {@code RollingDeployTest} has real ones. */
class JobsInCodeTest extends ServerFixture {
    private final Copy old = new Copy("old", "1h", "", "a:kept", "a:dropped");
    private final Copy next = new Copy("next", "2h", "", "a:kept", "a:new");

    /** Its schedule stands for its version. */
    private final class Copy {
        private final String schedule;
        private final String id;
        private final String more;
        private final List<String> keys;
        private String application = "shop";
        private Api client;

        Copy(String id, String schedule, String more, String... keys) {
            this.id = id;
            this.schedule = schedule;
            this.more = more;
            this.keys = List.of(keys);
        }

        JsonNode ask() {
            JsonNode orders = declare("").expect(200).json();
            for (JsonNode key : orders.get("register")) {
                api().post(
                                "/v1/jobs/register",
                                "{'job_key': '%s', 'schedule': '%s', 'application': '%s', 'version': '%2$s'}",
                                key.asText(),
                                schedule,
                                orders.get("application").asText())
                        .json();
            }
            return orders;
        }

        void leave() {
            declare(", 'leaving': true").expect(200);
        }

        Reply declare(String last) {
            return api().post(
                            "/v1/jobs/declare",
                            "{'application': %s, 'runner_id': '%s', 'version': '%s', 'job_keys': [%s] %s}",
                            application == null ? "null" : "'" + application + "'",
                            id,
                            schedule,
                            keys.stream().map("'%s'"::formatted).collect(Collectors.joining(", ")),
                            more + last);
        }

        private Api api() {
            return client == null ? admin : client;
        }
    }

    @Test
    void onlyItsCodeChangesAJobAndAnybodyMayPauseOrTriggerIt() {
        old.ask();
        String run = trigger("a:kept");
        String schedule = "/v1/schedules/"
                + admin.column("/v1/schedules?job_key=a:kept", "trigger_id").get(0);

        Stream.of(
                        admin.delete("/v1/jobs/a:kept"),
                        admin.delete("/v1/jobs/a:kept?force=true"),
                        admin.put("/v1/jobs/a:kept", "{'priority': 'high'}"),
                        admin.post("/v1/jobs", "{'job_key': 'a:kept'}"),
                        admin.post("/v1/jobs/a:kept/rename", "{'new_key': 'a:other'}"),
                        admin.post("/v1/schedules", "{'job_key': 'a:kept', 'cron_expression': '5m'}"),
                        admin.put(schedule, "{'enabled': false}"),
                        admin.delete(schedule))
                .forEach(reply -> assertThat(reply.expect(409).text()).contains("code_managed", "'shop'"));
        assertThat(admin.post("/v1/jobs/register", "{'job_key': 'a:kept', 'schedule': '9h'}")
                        .text())
                .contains("changed nothing");
        admin.post("/v1/jobs/a:kept/deactivate", "{}").expect(200);

        assertHas(admin.get("/v1/jobs/a:kept"), "{'managed_by': 'code', 'application': 'shop', 'is_active': false}");
        assertHas(admin.get(schedule), "{'managed_by': 'code', 'cron_expression': '1h'}");
        assertHas(admin.get("/v1/executions/" + run), "{'state': 'queued'}");
    }

    @Test
    void theJobsOfAnApplicationThatIsDownStayUntilSomebodyForcesThemOut() {
        old.ask();
        old.leave();

        admin.delete("/v1/jobs/a:kept").expect(409);
        admin.delete("/v1/jobs/a:kept?force=true").expect(204);

        assertThat(jobs()).containsExactly("a:dropped 1h");
    }

    @Test
    void whatSomebodySetBeforeAJobCameIntoCodeStaysAndAnExtraScheduleCanBeDeleted() {
        admin.post("/v1/jobs/register", "{'job_key': 'a:kept', 'schedule': '3h', 'priority': 'high'}");
        now = now.plusMillis(1);
        String extra = admin.post("/v1/schedules", "{'job_key': 'a:kept', 'cron_expression': '5m'}")
                .get("trigger_id");
        old.ask();

        admin.delete("/v1/schedules/" + extra).expect(204);

        assertHas(admin.get("/v1/jobs/a:kept"), "{'managed_by': 'code', 'priority': 'high'}");
        assertThat(jobs()).contains("a:kept 1h");
    }

    @Test
    void anOldCopyThatStaysGetsItsOwnJobsBackButRevertsNone() {
        rollOut();

        assertThat(old.ask().get("held").toString()).contains("a:kept", "a:dropped");
        assertThat(jobs()).containsExactly("a:kept 2h", "a:new 2h");

        pass(Duration.ofMinutes(5));
        old.ask();
        assertThat(jobs()).containsExactly("a:dropped 1h", "a:kept 2h", "a:new 2h");
    }

    @Test
    void aNewLeaderWaitsToHearEveryCopyBeforeItRetiresOrRevertsAnything() throws Exception {
        old.ask();
        next.ask();
        restart();

        old.ask();
        assertThat(jobs()).containsExactly("a:dropped 1h", "a:kept 2h", "a:new 2h");

        next.leave();
        old.ask();
        assertThat(jobs()).containsExactly("a:dropped 1h", "a:kept 1h");
    }

    @Test
    void aVersionThatWasNeverSeenTakesOverOnlyWhileItLives() {
        next.ask();
        old.ask();
        next.ask();
        assertThat(jobs()).containsExactly("a:dropped 1h", "a:kept 1h", "a:new 2h");

        old.leave();
        next.ask();
        assertThat(jobs()).containsExactly("a:kept 2h", "a:new 2h");
    }

    @Test
    void aJobThatIsOnlyHandledNowAndARetiredOneThatIsCreatedAgainBelongToTheApi() {
        old.ask();
        new Copy("old", "2h", ", 'handles': ['a:kept']", "a:new").ask();
        admin.post("/v1/jobs", "{'job_key': 'a:dropped'}").json();

        assertThat(admin.column("/v1/jobs", "managed_by")).containsExactly("api", "api", "code", "dsl");
    }

    @Test
    void ofTwoApplicationsWithOneJobTheFirstKeepsItAndNeitherRetiresTheOthers() {
        old.ask();
        next.application = "bank";

        assertHas(next.ask(), "{'retired': []}");
        assertThat(jobs()).containsExactly("a:dropped 1h", "a:kept 1h", "a:new 2h");

        old.leave();
        next.ask();
        assertThat(jobs()).containsExactly("a:dropped 1h", "a:kept 2h", "a:new 2h");
    }

    @Test
    void runnersWithNoNameAreOneApplicationIfTheyShareAJob() {
        Copy stranger = new Copy("stranger", "3h", "", "b:own");
        Stream.of(old, next, stranger).forEach(copy -> copy.application = null);
        stranger.ask();
        stranger.leave();

        rollOut();

        assertThat(jobs()).containsExactly("a:kept 2h", "a:new 2h", "b:own 3h");
    }

    @Test
    void anotherClientCannotPassForACopyNorDeclareBeyondItsJobs() {
        old.ask();
        old.leave();
        Api limited = client("'scopes': ['jobs:register'], 'job_keys': ['b:*']");
        Copy impostor = new Copy("x", "3h", "", "b:own");
        impostor.client = limited;
        next.client = limited;

        impostor.ask();
        next.declare("").expect(403);

        assertThat(jobs()).containsExactly("a:dropped 1h", "a:kept 1h", "b:own 3h");
    }

    private void rollOut() {
        old.ask();
        next.ask();
        old.leave();
        assertHas(next.ask(), "{'retired': ['a:dropped']}");
    }

    private List<String> jobs() {
        return admin.get("/v1/schedules")
                .valueStream()
                .map(one -> one.get("job_key").asText() + " "
                        + one.get("cron_expression").asText())
                .filter(line -> !line.startsWith("file:"))
                .toList();
    }
}
