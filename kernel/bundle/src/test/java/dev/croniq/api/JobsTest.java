package dev.croniq.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croniq.testing.Api;
import dev.croniq.testing.ServerFixture;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JobsTest extends ServerFixture {
    private static final String REGISTER = "/v1/jobs/register";

    @Test
    void anUpdateKeepsWhatIsAbsentAndRestoresWhatIsNull() throws IOException {
        admin.post("/v1/jobs", """
                {'job_key': 'a:b', 'description': 'x', 'timeout': 'none', 'max_retries': 7, 'overlap': 'skip', 'tags': ['t'],
                 'metadata': {'k': 'v'}, 'retry': {'strategy': 'fixed'}, 'queue_ttl': '1h'}""").expect(201);
        assertThat(admin.post("/v1/jobs", "{'job_key': 'a:b', 'create_only': true}")
                        .expect(409)
                        .get("error"))
                .isEqualTo("job_exists");
        admin.put(
                        "/v1/jobs/a:b",
                        "{'description': null, 'max_retries': null, 'queue_ttl': 'none', 'retry': {'delay': '9s'}}")
                .expect(200);
        restart();

        JsonNode job = admin.get("/v1/jobs/a:b");
        assertHas(
                job,
                "{'description': null, 'max_retries': 3, 'timeout': '0s', 'overlap': 'skip', 'queue_ttl': null, 'metadata': {'k': 'v'}, 'managed_by': 'api'}");
        assertHas(job.get("retry"), "{'strategy': 'fixed', 'delay': '9s'}");
        // Its defaults then count as stated, which makes a new version.
        assertHas(
                admin.send("PUT", "/v1/jobs/a:b", job.toString()).json(),
                "%s",
                job.<ObjectNode>deepCopy().<ObjectNode>without("version"));
        assertThat(admin.get("/v1/tags")).isEqualTo(json("[{'tag': 't', 'count': 1}]"));
        assertThat(admin.column("/v1/audit?target_id=a:b", "action")).contains("job.create", "job.update");
    }

    @ParameterizedTest
    @ValueSource(strings = {"month end:a/b c", "übung:日本+100%", "a:?#&;.."})
    void anyKeyWorksInAPath(String key) {
        job(key);
        String path =
                "/v1/jobs/" + URLEncoder.encode(key, StandardCharsets.UTF_8).replace("+", "%20");
        assertThat(admin.post(path + "/deactivate", "").expect(200).get("job_key"))
                .isEqualTo(key);
        admin.delete(path).expect(204);
        admin.ask(path).expect(404);
    }

    @Test
    void ifNoneMatchOnlyCreates() {
        Api creating = new Api(admin.client().with("If-None-Match", "*"));
        creating.post("/v1/jobs", "{'job_key': 'a:b'}").expect(201);
        creating.post("/v1/jobs", "{'job_key': 'a:b'}").expect(409);
    }

    @Test
    void aJobOfTheFileCanOnlyBePausedAndShowsNoSecret() throws IOException {
        for (var reply : List.of(
                admin.put("/v1/jobs/file:report", "{}"),
                admin.delete("/v1/jobs/file:report"),
                admin.post("/v1/jobs", "{'job_key': 'file:report'}"),
                admin.put("/v1/schedules/dsl:file:report", "{'enabled': false}"),
                admin.put("/v1/calendars/dsl:closed-at-christmas", "{'name': 'other'}"))) {
            assertThat(reply.expect(409).get("error")).isEqualTo("dsl_managed");
        }
        assertHas(
                admin.post(REGISTER, "{'job_key': 'file:report', 'schedule': '5m'}")
                        .expect(200)
                        .json(),
                "{'status': 'skipped_dsl_precedence', 'trigger_id': 'dsl:file:report'}");
        admin.post("/v1/jobs/file:report/deactivate", "").expect(200);
        restart();
        assertHas(
                admin.get("/v1/jobs").get(0),
                "{'is_active': false, 'next_fire_at': null, 'managed_by': 'dsl', 'command': {'kind': 'exec', 'argv': ['report', '***']}}");
    }

    @Test
    void aPausedJobRecordsItsSkipsAndResumesWhenTold() {
        admin.post(REGISTER, "{'job_key': 'a:b', 'schedule': '1m'}").expect(201);
        admin.post("/v1/jobs/a:b/deactivate", "");
        pass(Duration.ofMinutes(1));
        assertHas(
                admin.get("/v1/jobs/a:b/skips").get(0),
                "{'from': '2031-03-03T10:01:00Z', 'count': 1, 'reason': 'paused'}");
        assertHas(
                admin.post("/v1/jobs/a:b/activate", "{'at': '2031-03-03T10:05:00Z'}")
                        .json(),
                "{'is_active': false, 'next_fire_at': '2031-03-03T10:05:00Z'}");
        pass(Duration.ofSeconds(210));
        assertHas(
                admin.get("/v1/jobs/states").get(0),
                "{'status': 'active', 'fire_count': 1, 'last_fired_at': '2031-03-03T10:05:00Z'}");
        admin.ask("/v1/jobs/no:such/skips").expect(404);
    }

    @Test
    void registeringAgainKeepsThePauseTheSettingsAndTheState() {
        String first = admin.post(
                        REGISTER,
                        "{'job_key': 'a:b', 'schedule': '1h', 'timezone': 'Europe/Vienna', 'state': {'n': '1'}, 'overlap': 'queue'}")
                .expect(201)
                .get("trigger_id");
        admin.put("/v1/jobs/a:b", "{'tags': ['kept'], 'timeout': '1h'}");
        admin.put("/v1/schedules/" + first, "{'window': '01:00..23:00'}");
        admin.post("/v1/jobs/a:b/deactivate", "");

        assertHas(
                admin.post(
                                REGISTER,
                                "{'job_key': 'a:b', 'schedule': '2h', 'timeout': null, 'runner_id': 'r9', 'state': {'n': '0'}}")
                        .expect(200)
                        .json(),
                "{'status': 'registered_inactive', 'trigger_id': '%s'}",
                first);
        assertHas(
                admin.get("/v1/jobs/a:b"),
                "{'tags': ['kept'], 'timeout': '1h', 'overlap': 'queue', 'state': {'n': '1'}, 'assigned_runner_id': null}");
        assertHas(
                admin.get("/v1/schedules/" + first),
                "{'cron_expression': '2h', 'timezone': 'Europe/Vienna', 'window': '01:00..23:00'}");
    }

    @Test
    void aJobThatFollowsAnotherIsActiveAndNeedsTheRightToBoth() {
        String follower = "{'job_key': 'a:b', 'schedule': 'after file:report'}";
        client("'scopes': ['jobs:register'], 'job_keys': ['a:*']")
                .post(REGISTER, follower)
                .expect(403);
        admin.post(REGISTER, follower).expect(201);
        assertHas(admin.get("/v1/jobs/states").get(0), "{'status': 'active', 'next_fire_at': null}");
    }

    @Test
    void aRefusedRegistrationLeavesNothingBehind() {
        assertHas(
                admin.post(REGISTER, "{'job_key': 'a:b', 'schedule': '0 0 30 2 *'}")
                        .expect(400)
                        .json(),
                "{'error': 'invalid_schedule', 'field': 'schedule'}");
        admin.post(REGISTER, "{'job_key': 'a:b', 'schedule': '1h', 'calendar': 'none such'}")
                .expect(400);
        admin.ask("/v1/jobs/a:b").expect(404);
    }

    @Test
    void everyDescribedSettingCanBeRegisteredAndRestored() {
        for (JsonNode setting : admin.get("/v1/job-settings")) {
            String name = setting.get("name").asText();
            String value = switch (setting.get("kind").asText()) {
                case "flag" -> String.valueOf(!setting.get("by_default").asBoolean());
                case "count" -> "7";
                case "fraction" -> "0.5";
                case "duration" -> "'7m'";
                case "size" -> "'7MiB'";
                case "rate" -> "'7 per 1m'";
                case "choice" ->
                    setting.get("choices")
                            .valueStream()
                            .filter(choice -> !choice.equals(setting.get("by_default")))
                            .findFirst()
                            .orElseThrow()
                            .toString();
                case "list" -> "['x']";
                case "pairs" -> "{'k': 'v'}";
                case "command" -> "{'kind': 'shell', 'command': 'true'}";
                default -> "'https://example.com/x'";
            };
            var reply = admin.post(REGISTER, "{'job_key': 'a:%s', 'schedule': '1h', '%1$s': %s}", name, value);
            if (name.equals("renamed_from")) {
                continue;
            }
            if (setting.get("file_only").asBoolean() || name.equals("command")) {
                assertThat(reply.expect(400).get("field")).isEqualTo(name);
                continue;
            }
            assertThat(reply.expect(201).json().get("warnings")).isEmpty();
            String place = "/" + name.replace('.', '/');
            assertThat(admin.get("/v1/jobs/a:" + name).at(place)).as(name).isEqualTo(json(value));
            assertThat(admin.put("/v1/jobs/a:" + name, "{'%s': null}", name)
                            .expect(200)
                            .json()
                            .at(place))
                    .as(name)
                    .isEqualTo(admin.post("/v1/jobs", "{'job_key': 'usual:%s'}", name)
                            .json()
                            .at(place));
        }
    }

    @Test
    void aSettingThatDoesNotFitIsNamed() {
        Map.of(
                        "'retry': 3", "retry invalid_type",
                        "'retry': {'cap': 'none'}", "retry.cap invalid_duration",
                        "'retry': {'jitter': 2}", "retry.jitter invalid_value",
                        "'tags': ['a', null]", "tags[1] missing_field",
                        "'keep_last': '3'", "keep_last invalid_type",
                        "'keep_last': 0", "keep_last invalid_value",
                        "'priority': 'top'", "priority invalid_value",
                        "'command': {}", "command.kind missing_field")
                .forEach((field, complaint) -> {
                    var reply = admin.post("/v1/jobs", "{'job_key': 'a:b', %s}", field)
                            .expect(400);
                    assertThat(reply.get("field") + " " + reply.get("error")).isEqualTo(complaint);
                });
        assertHas(
                admin.post(
                                REGISTER,
                                "{'job_key': 'a:b', 'schedule': '1h', 'runner_id': 'r', 'retry': {'cap': null}, 'priorty': 'high'}")
                        .expect(400)
                        .json(),
                "{'error': 'unknown_field', 'field': 'priorty'}");
    }

    @Test
    void capabilitiesGivenAtRegistrationRouteTheJob() {
        admin.post(REGISTER, "{'job_key': 'a:b', 'schedule': '1h', 'capabilities': ['gpu']}");
        trigger("a:b");
        assertThat(poll(admin, "plain", "")).isEmpty();
        assertThat(admin.get("/v1/system/diagnostics").get(0).get("detail").asText())
                .contains("a:b", "gpu");
        assertThat(poll(admin, "able", ", 'capabilities': ['gpu']")).hasSize(1);
    }

    @Test
    void onlyAnAdminDecidesWhatACommandRunsAndWhere() {
        Api team = client("'scopes': ['jobs:write', 'jobs:register', 'jobs:read']");
        String withCommand =
                "{'job_key': 'a:b', 'command': {'kind': 'shell', 'command': 'backup', 'env': {'PASS': 'hunter22'}}}";
        team.post("/v1/jobs", withCommand).expect(403);
        JsonNode job = admin.post("/v1/jobs", withCommand).expect(201).json();

        for (String change : List.of(
                "'command': {'kind': 'shell', 'command': 'rm'}",
                "'command': null",
                "'metadata': {'a': 'b'}",
                "'assigned_runner_id': 'prod'",
                "'routing': {'require': ['prod']}")) {
            team.put("/v1/jobs/a:b", "{%s}", change).expect(403);
        }
        team.post(REGISTER, "{'job_key': 'a:b', 'schedule': '1h', 'capabilities': ['prod']}")
                .expect(403);
        team.post(REGISTER, "{'job_key': 'a:b', 'schedule': '1h', 'state': {'a': 'b'}}")
                .expect(403);
        team.post(REGISTER, "{'job_key': 'a:b', 'schedule': '1h'}").expect(200);
        team.send("PUT", "/v1/jobs/a:b", team.get("/v1/jobs/a:b").toString()).expect(200);
        assertThat(admin.get("/v1/jobs/a:b").get("command")).isEqualTo(job.get("command"));
        assertThat(admin.get("/v1/audit").toString()).contains("backup").doesNotContain("hunter22");
    }

    @Test
    void aScheduleCanBeSentBackAsItWasRead() {
        job("a:b");
        JsonNode saved = admin.post(
                        "/v1/schedules",
                        "{'job_key': 'a:b', 'cron_expression': '0 6 13 * FRI { days both; not_after 2040-01-01T00:00:00Z }'}")
                .expect(201)
                .json();
        String path = "/v1/schedules/" + saved.get("trigger_id").asText();
        assertHas(saved, "{'next_fire_at': '2031-06-13T06:00:00Z', 'not_after': '2040-01-01T00:00:00Z'}");
        assertThat(admin.send("PUT", path, saved.toString()).json()).isEqualTo(saved);
        assertThat(admin.put(path, "{'cron_expression': '0 6 */2 * MON', 'timezone': 'asia/tokyo'}")
                        .json()
                        .get("warnings"))
                .isNotEmpty();
        assertHas(
                admin.put(path, "{'timezone': '', 'enabled': false}").json(),
                "{'timezone': null, 'next_fire_at': null}");
    }

    @Test
    void aCalendarReachesItsSchedulesAtOnce() {
        String calendar = "/v1/calendars/"
                + admin.post("/v1/calendars", "{'name': 'c', 'rules': 'exclude annual 03-04'}")
                        .expect(201)
                        .get("calendar_id");
        admin.post(REGISTER, "{'job_key': 'a:b', 'schedule': 'every day at 06:00', 'calendar': 'c'}")
                .expect(201);
        assertHas(admin.get("/v1/jobs/a:b"), "{'next_fire_at': '2031-03-05T06:00:00Z'}");
        assertHas(
                admin.post("/v1/schedules/preview", "{'schedule': '0 6 * * *', 'calendar': 'c', 'count': 1}")
                        .json(),
                "{'next': ['2031-03-05T06:00:00Z']}");
        assertThat(admin.put(calendar, "{'rules': 'exclude nonsense'}")
                        .expect(400)
                        .get("error"))
                .isEqualTo("invalid_rules");
        admin.put(calendar, "{'rules': 'exclude annual 03-05'}").expect(200);
        assertHas(admin.get("/v1/jobs/a:b"), "{'next_fire_at': '2031-03-04T06:00:00Z'}");
        admin.delete(calendar + "?force=true").expect(204);
        assertThat(admin.get("/v1/jobs/states").get(0).get("config_error").asText())
                .contains("no calendar 'c'");
    }

    @Test
    void theForecastCountsOnlyFiresThatWillHappen() {
        admin.post(REGISTER, "{'job_key': 'a:dense', 'schedule': '10s'}");
        admin.post(REGISTER, "{'job_key': 'a:paused', 'schedule': '10s'}");
        admin.post("/v1/jobs/a:paused/deactivate", "");
        job("a:gated");
        admin.post("/v1/schedules", "{'job_key': 'a:gated', 'cron_expression': '1m', 'window': '10:06..10:08'}")
                .expect(201);

        JsonNode buckets = admin.get("/v1/dashboard/forecast?window_minutes=10").get("buckets");
        assertHas(buckets.get(0), "{'start': '2031-03-03T10:00:00Z', 'count': 26, 'jobs': ['a:dense']}");
        assertHas(buckets.get(1), "{'count': 32, 'jobs': ['a:dense', 'a:gated']}");
        assertHas(buckets.get(2), "{'count': 3}");
    }

    @Test
    void textFromARequestReadsNoEnvironmentOrFile() {
        for (String text : List.of("import Croniqfile", "job a:b { every 1 hour; description {env.TOKEN} }")) {
            var reply = admin.post("/v1/croniqfile/validate", "{'text': '%s'}", text)
                    .expect(200);
            assertHas(reply.json(), "{'valid': false, 'jobs': []}");
            assertThat(reply.text()).doesNotContain(SECRET);
        }
        assertHas(
                admin.post("/v1/croniqfile/validate", "{'text': 'job a:b { every 1 hour }'}")
                        .json(),
                "{'valid': true, 'jobs': ['a:b']}");
        assertHas(
                admin.post("/v1/croniqfile/format", "{'text': 'job a:b {'}")
                        .expect(422)
                        .json(),
                "{'line': 1}");
        assertThat(admin.post("/v1/schedules/convert", "{'expression': '30 2 * * *'}")
                        .get("schedule"))
                .isEqualTo("every day at 02:30");
    }
}
