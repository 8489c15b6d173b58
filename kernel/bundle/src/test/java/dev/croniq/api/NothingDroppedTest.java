package dev.croniq.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.testing.ServerFixture;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A call does what it says, or is refused. */
class NothingDroppedTest extends ServerFixture {
    private static final String REGISTER = "/v1/jobs/register";

    @Test
    void whatAJobCannotTakeIsRefusedByName() {
        Map.ofEntries(
                        Map.entry("'concurrency_group': 'db'", "concurrency_group"),
                        Map.entry("'timout': '1m'", "timout"),
                        Map.entry("'retry': {'caps': '1m'}", "retry.caps"),
                        Map.entry("'schedule': '5m'", "schedule"),
                        Map.entry("'is_active': false", "is_active"),
                        Map.entry("'schedules': [{'cron_expression': '5m', 'zone': 'UTC'}]", "schedules[0].zone"),
                        Map.entry("'schedules': ['5m']", "schedules[0]"),
                        Map.entry("'state': {'cursor': '1'}", "state"),
                        Map.entry("'pause': {'by': 'ana'}", "pause"),
                        Map.entry("'metadata': {'__runner_exec': 'rm'}", "metadata"),
                        Map.entry("'command': {'kind': 'shell', 'command': 'x', 'cwd': '/'}", "command.cwd"),
                        Map.entry("'command': {'kind': 'shell', 'command': 'x', 'body': 'y'}", "command.body"),
                        Map.entry("'execution_mode': 'ephemeral', 'max_concurrent': 2", "max_concurrent"),
                        Map.entry("'execution_mode': 'ephemeral', 'coalesce': 'triggers'", "coalesce"),
                        Map.entry("'overlap': 'skip', 'max_concurrent': 2", "max_concurrent"),
                        Map.entry("'external_grace': '1m', 'timeout': '1h'", "timeout"),
                        Map.entry("'external_grace': '5ms'", "external_grace"))
                .forEach((fields, field) -> assertThat(admin.post("/v1/jobs", "{'job_key': 'a:b', %s}", fields)
                                .expect(400)
                                .get("field"))
                        .isEqualTo(field));
        admin.ask("/v1/jobs/a:b").expect(404);

        admin.post("/v1/jobs", "{'job_key': 'a:b', 'max_concurrent': 2, 'unheard_of': null}")
                .expect(201);
        admin.post("/v1/schedules", "{'job_key': 'a:b', 'cron_expression': 'ephemeral every 5 minutes'}")
                .expect(400);
        assertThat(admin.put("/v1/jobs/a:b", "{'job_key': 'a:c'}").expect(400).get("field"))
                .isEqualTo("job_key");
        admin.post("/v1/trigger?run_at=2040-01-01T00:00:00Z", "{'job_key': 'a:b'}")
                .expect(400);
    }

    @Test
    void whatWasReadCanBeSentBackButNotWithAChangeThatWouldBeDropped() {
        job("a:b");
        JsonNode schedule = admin.post("/v1/schedules", "{'job_key': 'a:b', 'cron_expression': '5m'}")
                .json();
        JsonNode calendar = admin.post("/v1/calendars", "{'name': 'c', 'rules': 'exclude annual 12-25'}")
                .json();
        JsonNode client = admin.post("/v1/api-clients", "{'name': 'c', 'scopes': ['jobs:read']}")
                .json();
        String fields = "'username': 'ann', 'password': 'long enough', 'role': 'viewer'";
        admin.post("/v1/users", "{%s, 'jobs': ['a:*']}", fields).expect(400);
        JsonNode user = admin.post("/v1/users", "{%s}", fields).expect(201).json();
        String schedulePath = "/v1/schedules/" + schedule.get("trigger_id").asText();
        String userPath = "/v1/users/" + user.get("user_id").asText();

        Map.of(
                        "/v1/jobs/a:b",
                        admin.get("/v1/jobs/a:b"),
                        schedulePath,
                        schedule,
                        "/v1/calendars/" + calendar.get("calendar_id").asText(),
                        calendar,
                        "/v1/api-clients/" + client.get("client_id").asText(),
                        client,
                        "/v1/maintenance",
                        admin.get("/v1/maintenance"))
                .forEach(
                        (path, read) -> admin.send("PUT", path, read.toString()).expect(200));
        admin.send("PATCH", userPath, user.toString()).expect(200);

        admin.send("PATCH", userPath, "{'username': 'other'}").expect(400);
        admin.put(schedulePath, "{'job_key': 'file:report'}").expect(400);
        admin.put(schedulePath, "{'not_after': '2040-01-01T00:00:00Z'}").expect(400);
    }

    @Test
    void aSecondPostUpdatesTheJob() {
        admin.post("/v1/jobs", "{'job_key': 'a:b', 'timeout': '1m', 'tags': ['t']}")
                .expect(201);
        admin.post("/v1/jobs", "{'job_key': 'a:b', 'timeout': '2m'}").expect(201);

        assertHas(admin.get("/v1/jobs/a:b"), "{'timeout': '2m', 'tags': ['t']}");
    }

    @Test
    void aSettingThatJavaNoLongerGivesGoesBackAndOneFromTheApiStays() {
        String java = "'job_key': 'a:b', 'schedule': '1h', 'restore_omitted': true";
        admin.post(REGISTER, "{%s, 'max_queue_depth': 50, 'metadata': {'k': 'v'}, 'catch_up': 'none'}", java)
                .expect(201);
        admin.put("/v1/jobs/a:b", "{'priority': 'high'}");
        assertHas(admin.get("/v1/jobs/a:b"), "{'max_queue_depth': 50, 'metadata': {'k': 'v'}, 'catch_up': 'none'}");
        admin.post(REGISTER, "{%s, 'catch_up': 'none'}", java).expect(200);

        assertHas(
                admin.get("/v1/jobs/a:b"),
                "{'max_queue_depth': 10, 'metadata': {}, 'catch_up': 'none', 'priority': 'high'}");
    }

    @Test
    void aTimeThatHasPassedIsNotTakenSilently() {
        job("a:b");
        String once = "{'job_key': 'a:b', 'cron_expression': 'once at 2031-03-03T10:01:00Z'}";
        String window = "{'window_end': '2031-03-03T10:01:00Z'}";
        JsonNode schedule = admin.post("/v1/schedules", once).expect(201).json();
        admin.put("/v1/maintenance", window).expect(200);
        pass(Duration.ofMinutes(2));

        admin.send("PUT", "/v1/schedules/" + schedule.get("trigger_id").asText(), schedule.toString())
                .expect(200);
        admin.put("/v1/maintenance", window).expect(200);
        admin.post("/v1/schedules", once).expect(201);
        assertThat(admin.post("/v1/schedules", once.replace("10:01", "10:02"))
                        .expect(400)
                        .get("message"))
                .contains("has passed");
        admin.put("/v1/maintenance", "{'window_end': '2031-03-03T10:01:30Z'}").expect(400);
        assertThat(admin.post(REGISTER, "{'job_key': 'a:c', 'schedule': 'once at 2020-01-01T00:00:00Z'}")
                        .expect(201)
                        .json()
                        .get("warnings")
                        .toString())
                .contains("has passed");
        JsonNode file = admin.post("/v1/croniqfile/validate", "{'text': 'job a:d { once at 2020-01-01T00:00:00Z }'}")
                .json();
        assertThat(file.get("valid").asBoolean()).isTrue();
        assertThat(file.get("warnings").toString()).contains("has passed");
    }

    @Test
    void aPreviewKnowsTheJobsThatItFollows() {
        admin.post("/v1/schedules/preview", "{'schedule': 'after file:report'}").expect(200);
        assertThat(admin.post("/v1/schedules/preview", "{'schedule': 'after file:reprot'}")
                        .expect(400)
                        .get("message"))
                .contains("file:reprot");
        admin.post(REGISTER, "{'job_key': 'a:next', 'schedule': 'after file:report'}")
                .expect(201);
        Map.of(
                        "'schedule': 'after a:next', 'job_key': 'file:report'", "cycle",
                        "'schedule': 'after a:next', 'job_key': 'a:next'", "cycle",
                        "'schedule': 'once at 2020-01-01T00:00:00Z'", "has passed")
                .forEach((fields, words) -> assertThat(admin.post("/v1/schedules/preview", "{%s}", fields)
                                .expect(400)
                                .get("message"))
                        .contains(words));
    }

    @Test
    void aScheduleThatIsSentTwiceFiresOnce() {
        job("a:b");
        String schedule = "{'job_key': 'a:b', 'cron_expression': '%s' %s}";
        String first =
                admin.post("/v1/schedules", schedule, "2h", "").expect(201).get("trigger_id");
        String hourly = admin.post("/v1/schedules", schedule, "0 * * * *", "")
                .expect(201)
                .get("trigger_id");
        assertThat(admin.post("/v1/schedules", schedule, "0  * * * *", ", 'timezone': 'UTC'")
                        .expect(201)
                        .get("trigger_id"))
                .isEqualTo(hourly);
        assertThat(admin.put("/v1/schedules/" + hourly, "{'cron_expression': '2h'}")
                        .expect(409)
                        .get("error"))
                .isEqualTo("duplicate_schedule");
        admin.post(REGISTER, "{'job_key': 'a:b', 'schedule': '0 * * * *'}").expect(200);
        assertThat(admin.column("/v1/schedules?job_key=a:b", "trigger_id")).containsExactly(first);
        pass(Duration.ofHours(1));
        assertThat(admin.get("/v1/executions?job_key=a:b")).hasSize(1);
    }

    @Test
    void schedulesAndStateComeBackOnlyAsTheyWereRead() {
        admin.post(REGISTER, "{'job_key': 'a:b', 'schedule': '1h', 'state': {'cursor': 'first'}}")
                .expect(201);
        String read = admin.get("/v1/jobs/a:b").toString();
        admin.send("PUT", "/v1/jobs/a:b", read).expect(200);
        admin.send("POST", "/v1/jobs", read).expect(201);
        Map.of(
                        read.replace("first", "other"), "state",
                        read.replace("\"1h\"", "\"2h\""), "schedules",
                        read.replace("a:b", "a:copy"), "schedules")
                .forEach((body, field) -> assertThat(
                                admin.send("POST", "/v1/jobs", body).expect(400).get("field"))
                        .isEqualTo(field));
    }

    @Test
    void aRenameCarriesUsersAlongAndADeleteNamesThem() {
        String calendar = "/v1/calendars/"
                + admin.post("/v1/calendars", "{'name': 'old', 'rules': 'exclude annual 12-25'}")
                        .get("calendar_id");
        admin.post(REGISTER, "{'job_key': 'a:first', 'schedule': '1h', 'calendar': 'old'}");
        admin.post(REGISTER, "{'job_key': 'a:next', 'schedule': 'after a:first'}");
        admin.put(calendar, "{'name': 'new'}").expect(200);
        assertHas(admin.get("/v1/schedules?job_key=a:first").get(0), "{'calendar': 'new', 'config_error': null}");

        assertThat(admin.delete(calendar).expect(409).get("message")).contains("a:first");
        assertThat(admin.delete("/v1/jobs/a:first").expect(409).get("message")).contains("a:next");
        List.of(calendar, "/v1/jobs/a:first")
                .forEach(path -> admin.delete(path + "?force=true").expect(204));
    }
}
