package dev.croniq.insights;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.testing.ServerFixture;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The clock starts on a Monday at 10:00:30. */
class ExplainTest extends ServerFixture {
    private String more = "";

    @Test
    void aRunIsFollowedFromItsFireToItsResult() {
        hourly("'routing': {'require': ['gpu']}, 'max_retries': 2, 'retry': {'strategy': 'fixed', 'delay': '1m'}");
        explains(null, "not_due_yet", "first fires at 2031-03-03T11:00:00Z");
        explains("12:00", "not_due_yet", "still to come");
        explains("09:00", "not_scheduled", "did not exist");
        passTo("11:00");
        explains("11:00", "waiting_for_runner", "gpu");
        String first = take();
        explains(null, "running", "on runner 'r1'");
        finish(first, "failure", 5);
        explains("11:00", "waiting_for_retry", "waits for attempt 2");
        passTo("11:02");
        String second = finish(take(), "success", 1500);

        JsonNode answer = explains("11:00", "ran", "succeeded on runner 'r1' at attempt 2");
        assertThat(answer.at("/execution/id").asText()).isEqualTo(second);
        explains("11:30", "not_scheduled", "every hour");
    }

    @Test
    void theAnswerForAPastTimeOutlastsEditsOfTheJobAndItsCalendar() throws IOException {
        String calendar = admin.post("/v1/calendars", "{'name': 'office', 'rules': 'exclude annual 03-03'}")
                .expect(201)
                .get("calendar_id");
        job("a:b");
        String schedule = admin.post(
                        "/v1/schedules", "{'job_key': 'a:b', 'cron_expression': 'every 1 hour { calendar office }'}")
                .get("trigger_id");
        passTo("11:00");
        passTo("11:40");
        JsonNode closed = explains("11:00", "closed", "03-03");
        JsonNode unplanned = explains("11:30", "not_scheduled", "every hour");

        admin.put("/v1/calendars/" + calendar, "{'rules': 'exclude annual 12-24'}")
                .expect(200);
        admin.put("/v1/schedules/" + schedule, "{'cron_expression': '30 * * * *'}")
                .expect(200);
        restart();

        explains("11:00", "closed", closed.get("message").asText());
        explains("11:30", "not_scheduled", unplanned.get("message").asText());
        explains("12:00", "not_scheduled", "is not scheduled");
    }

    @Test
    void anEditWithinTheMinuteHidesNothing() {
        hourly("'max_queue_depth': 1");
        passTo("11:00");
        passTo("12:00");
        pass(Duration.ofSeconds(20));
        admin.put(
                        "/v1/schedules/"
                                + admin.column("/v1/schedules?job_key=a:b", "trigger_id")
                                        .get(0),
                        "{'cron_expression': '30 * * * *'}")
                .expect(200);

        explains("12:00", "queue_full", "max_queue_depth 1");
    }

    @Test
    void aPauseMaintenanceAndAnOutageAreNamed() throws IOException {
        hourly("'catch_up': 'none'");
        admin.post("/v1/jobs/a:b/deactivate", "").expect(200);
        explains(null, "paused", "paused by");
        passTo("11:00");
        passTo("12:00");
        admin.post("/v1/jobs/a:b/activate", "").expect(200);
        admin.put("/v1/maintenance", "{'manual_active': true, 'note': 'new disks'}")
                .expect(200);
        passTo("13:00");
        admin.put("/v1/maintenance", "{'manual_active': false}").expect(200);
        stop();
        now = at("15:30");
        start();

        explains("11:00", "paused", "2 fires in a row");
        explains("11:30", "not_scheduled", "was not scheduled");
        explains("13:00", "maintenance", "new disks");
        assertThat(explains("14:00", "server_down", "server was down")
                        .get("next_step")
                        .asText())
                .contains("croniq backfill a:b --from 2031-03-03T14:00:00Z");

        admin.post("/v1/jobs/a:b/backfill", "{'from': '%s', 'to': '%1$s'}", at("14:00"))
                .expect(201);
        finish(take(), "success", 5);
        explains("14:00", "ran", "The backfill for 2031-03-03T14:00:00Z succeeded");
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '"',
            value = {
                "'overlap': 'skip', 12:00, overlap, earlier run",
                "'max_queue_depth': 1, 12:00, queue_full, max_queue_depth 1",
                "'coalesce': 'triggers_and_fires', 12:00, coalesced, merged",
                "'execution_mode': 'ephemeral', 11:00, not_recorded, ephemeral",
                "'external_grace': '2h', 11:00, waiting_for_ping, its ping"
            })
    void aRuleOfTheJobIsNamed(String rule, String time, String reason, String words) {
        hourly(rule);
        passTo("11:00");
        passTo("12:00");

        explains(time, reason, words);
    }

    @Test
    void anExpiryAndALimitAreNamed() {
        hourly("'queue_ttl': '30m', 'max_concurrent': 1, 'timeout': 'none'");
        passTo("11:00");
        passTo("12:00");
        Awaitility.await().untilAsserted(() -> explains("11:00", "expired", "queue_ttl of 30m"));
        take();
        trigger("a:b");

        explains(null, "waiting_for_limit", "limit");
    }

    @Test
    void aRunnerThatDidNotTakeItsPartIsNamed() {
        hourly("'routing': {'each': true}");
        poll(admin, "r1", "");
        poll(admin, "r2", ", 'max_inflight': 1");
        passTo("11:00");
        finish(take(), "success", 5);

        assertThat(explains("11:00", "waiting_for_runner", "it succeeded on 1 runner")
                        .at("/execution/assigned_runner_id")
                        .asText())
                .isEqualTo("r2");
    }

    @Test
    void aStepOfAChainNamesWhatItWaitsFor() {
        Stream.of("a:x", "a:y", "a:b").forEach(this::job);
        admin.post("/v1/schedules", "{'job_key': 'a:b', 'cron_expression': 'after a:x a:y { on always }'}")
                .expect(201);
        dead("a:x");

        explains(null, "waiting_for_jobs", "after a:y has ended");
        explains("10:00", "waiting_for_jobs", "No run for");
        assertThat(admin.get("/v1/jobs/a:x/chain"))
                .isEqualTo(
                        json("[{'job_key': 'a:b', 'after': ['a:x', 'a:y'], 'on': 'always', 'waiting_for': ['a:y']}]"));
    }

    @Test
    void aRunThatWasTriggeredForLaterIsFoundAtThatTime() {
        job("a:b");
        admin.post("/v1/trigger", "{'job_key': 'a:b', 'run_at': '%s'}", at("14:00"))
                .expect(200);
        explains("14:00", "not_due_yet", "still to come");
        passTo("14:00");
        finish(take(), "success", 5);

        assertThat(explains("14:00", "ran", "succeeded").get("message").asText())
                .doesNotContain("late");
    }

    @Test
    void aLateStartIsExplainedByWhatWasSeenThenAndOutlastsARestart() throws IOException {
        hourly("'catch_up': 'all', 'routing': {'require': ['gpu']}");
        stop();
        now = at("12:30");
        start();
        waitSeconds(65);
        String first = take();
        waitSeconds(35);
        finish(first, "success", 5);
        finish(take(), "success", 5);
        restart();

        explains(
                "11:00",
                "ran",
                "It started 1h 31m late, at 2031-03-03T12:31:05Z. The server was down, and came back at 2031-03-03T12:30:00Z."
                        + " For about 1m, the reason was: no runner");
        explains("12:00", "ran", "For about 30s, the reason was: the job is at its limit");
        assertThat(explains("11:00", "ran", "gpu").get("message").asText()).doesNotContain("not on record");
    }

    @Test
    void maintenanceIsNamedAndAnotherRunsObstacleIsNot() {
        job("a:b");
        poll(admin, "r1", "");
        admin.post("/v1/trigger", "{'job_key': 'a:b', 'require': ['tpu']}").expect(200);
        waitSeconds(30);
        trigger("a:b");
        waitSeconds(15);
        finish(take(), "success", 5);
        explains("10:01", "ran", "It started 15s late, at 2031-03-03T10:01:15Z. Why is not on record.");

        waitSeconds(45);
        trigger("a:b");
        admin.put("/v1/maintenance", "{'manual_active': true, 'note': 'new disks'}")
                .expect(200);
        waitSeconds(25);
        admin.put("/v1/maintenance", "{'manual_active': false}").expect(200);
        take();
        explains("10:02", "running", "For about 20s, the reason was: maintenance (new disks).");
    }

    @Test
    void aMovedFireNamesItsHolidayItsNewTimeAndTheCalendarsZone() {
        admin.post("/v1/calendars", "{'name': 'office', 'timezone': 'Asia/Tokyo', 'rules': 'exclude holidays JP'}")
                .expect(201);
        job("a:b");
        admin.post(
                        "/v1/schedules",
                        "{'job_key': 'a:b', 'cron_expression': '0 20 28 * * { calendar office; if_closed next }'}")
                .expect(201);

        JsonNode answer = admin.get("/v1/jobs/a:b/explain?at=2031-04-28T20:00:00Z");

        assertThat(answer.get("reason").asText()).isEqualTo("closed");
        assertThat(answer.get("message").asText())
                .contains(
                        "is moved to 2031-04-29T20:00:00Z: calendar office: Sh",
                        "Asia/Tokyo, where that is Tuesday 2031-04-29 05:00",
                        "The fire of 2031-04-29T20:00:00Z is still to come");
    }

    @Test
    void aFireThatAnEditMovesAcrossThePresentIsAccountedFor() {
        String calendar = admin.post("/v1/calendars", "{'name': 'office', 'rules': 'exclude annual 12-24'}")
                .expect(201)
                .get("calendar_id");
        admin.post("/v1/jobs", "{'job_key': 'a:b', 'catch_up': 'none'}").expect(201);
        admin.post(
                        "/v1/schedules",
                        "{'job_key': 'a:b', 'cron_expression': '0 11 4 * * { calendar office; if_closed previous }'}")
                .expect(201);
        passTo("12:00");
        admin.put("/v1/calendars/" + calendar, "{'rules': 'exclude annual 03-04'}")
                .expect(200);

        explains("11:00", "closed", "moved it here only after this time had passed");
        JsonNode named = admin.get("/v1/jobs/a:b/explain?at=2031-03-04T11:00:00Z");
        assertThat(named.get("message").asText()).contains("moved to 2031-03-03T11:00:00Z", "had passed");
    }

    @Test
    void noFireIsPromisedWhileItsCalendarIsGone() {
        String calendar = admin.post("/v1/calendars", "{'name': 'office', 'rules': 'exclude annual 12-24'}")
                .expect(201)
                .get("calendar_id");
        job("a:b");
        admin.post("/v1/schedules", "{'job_key': 'a:b', 'cron_expression': 'every 1 hour { calendar office }'}")
                .expect(201);
        admin.delete("/v1/calendars/" + calendar + "?force=true").expect(204);

        explains("12:00", "closed", "will be skipped: there is no calendar 'office'");
    }

    @Test
    void aPingThatAnOutageMayHaveSwallowedIsSaidSo() throws IOException {
        hourly("'external_grace': '1s'");
        passTo("11:00");
        stop();
        now = at("11:05");
        start();

        Awaitility.await()
                .untilAsserted(
                        () -> explains("11:00", "no_ping", "until 2031-03-03T11:05:00Z, so a ping may have been lost"));
    }

    @Test
    void aRetirementIsNamedForTheFiresThatItSkippedAndTheRunThatItHeld() throws IOException {
        more = "job a:b { every 1 hour }";
        restart();
        passTo("11:00");
        stop();
        more = "";
        now = at("11:01");
        start();
        stop();
        more = "job a:b { every 1 hour }";
        now = at("13:30");
        start();
        waitSeconds(5);
        finish(take(), "success", 5);

        explains("11:00", "ran", "For about 2h 29m, the reason was: the job was retired.");
        explains("12:00", "retired", "2 fires in a row");
        explains("12:30", "not_scheduled", "every hour");
        explains("13:15", "not_scheduled", "deleted or retired at 2031-03-03T11:01:00Z");
    }

    @Test
    void aTriggerForThePastInventsNoOutage() {
        job("a:b");
        admin.post("/v1/trigger", "{'job_key': 'a:b', 'run_at': '%s'}", at("09:00"))
                .expect(200);
        finish(take(), "success", 5);

        assertThat(explains("09:00", "ran", "after its planned time, at 2031-03-03T10:00:30Z")
                        .get("message")
                        .asText())
                .doesNotContain("down", "late");
    }

    @Test
    void aSkipAtTheVeryTimeComesBeforeARunInItsMinute() {
        register("a:x", "30s");
        register("a:y", "30s");
        register("a:b", "after a:x a:y");
        for (String result : List.of("failure", "success")) {
            waitSeconds(30);
            finish(take(), result, 5);
            finish(take(), result, 5);
        }
        finish(take(), "success", 5);

        assertThat(explains("10:01", "waiting_for_jobs", "10:01:00Z was skipped")
                        .get("next_step")
                        .asText())
                .endsWith("--from 2031-03-03T10:01:00Z --to 2031-03-03T10:01:00Z");
    }

    @Test
    void aSlotThatABackfillHasYetToReachIsSaidSo() {
        register("a:x", "1h");
        register("a:b", "after a:x");
        admin.post("/v1/jobs/a:x/backfill", "{'from': '%s', 'to': '%s', 'parallel': 1}", at("07:00"), at("09:00"))
                .expect(201);

        explains("07:00", "waiting_for_jobs", "has yet to run the job for 2031-03-03T07:00:00Z");
        explains("06:00", "not_scheduled", "did not exist");
        assertHas(admin.get("/v1/jobs/a:x/explain?at=" + at("09:00")), "{'reason': 'waiting_for_limit'}");
        admin.post("/v1/jobs/a:x/deactivate", "").expect(200);
        explains("09:00", "paused", "held by the pause of a:x");
        assertHas(admin.get("/v1/jobs/a:x/explain?at=" + at("09:00")), "{'reason': 'paused'}");
    }

    @Test
    void aStepSaysHowLateItWasReleasedAndThroughWhichJobItIsMadeUpFor() {
        register("a:x", "1h");
        register("a:b", "after a:x");
        passTo("11:00");
        String first = take();
        waitSeconds(20);
        finish(first, "success", 5);
        finish(take(), "success", 5);
        admin.post("/v1/jobs/a:b/deactivate", "").expect(200);
        passTo("12:00");
        finish(take(), "success", 5);
        admin.post("/v1/jobs/a:b/activate", "").expect(200);

        explains("11:00", "ran", "It was released 20s after its planned time");
        assertThat(explains("12:00", "paused", "was skipped").get("next_step").asText())
                .contains("croniq backfill a:x --from 2031-03-03T12:00:00Z");
    }

    @Test
    void aRunIsStillKnownAfterTheClockSteppedBack() {
        job("a:b");
        finish(running("a:b"), "success", 5);
        passTo("09:00");

        explains(null, "ran", "succeeded");
    }

    @Test
    void aJobThatIsMadeAgainHasNoPartInTheOldOnesFailure() {
        job("a:b");
        dead("a:b");
        waitSeconds(5);
        admin.delete("/v1/jobs/a:b").expect(204);
        job("a:b");

        explains(null, "not_scheduled", "has not run");
        explains("10:00", "ran", "That was an earlier job with this key");
    }

    private void register(String key, String schedule) {
        admin.post("/v1/jobs/register", "{'job_key': '%s', 'schedule': '%s', 'max_retries': 1}", key, schedule)
                .expect(201);
    }

    @Override
    public String moreCroniqfile() {
        return more;
    }

    /** In steps that do not pass for a jump of the clock. */
    private void waitSeconds(int seconds) {
        for (int passed = 0; passed < seconds; passed += 5) {
            pass(Duration.ofSeconds(5));
        }
    }

    private void hourly(String settings) {
        admin.post("/v1/jobs", "{'job_key': 'a:b', %s}", settings).expect(201);
        admin.post("/v1/schedules", "{'job_key': 'a:b', 'cron_expression': '1h'}")
                .expect(201);
    }

    private String take() {
        // After a jump of the clock, a run may have to come back from disk first.
        return await().pollDelay(Duration.ZERO)
                .until(() -> poll(admin, "r1", ", 'capabilities': ['gpu']"), work -> !work.isEmpty())
                .get(0)
                .get("execution_id")
                .asText();
    }

    private void passTo(String time) {
        pass(Duration.between(now, at(time)));
    }

    private static Instant at(String time) {
        return Instant.parse("2031-03-03T" + time + ":00Z");
    }

    private JsonNode explains(String time, String reason, String words) {
        JsonNode answer = admin.get("/v1/jobs/a:b/explain" + (time == null ? "" : "?at=" + at(time)));
        assertThat(answer.get("reason").asText()).as("%s", answer).isEqualTo(reason);
        assertThat(answer.get("message").asText()).contains(words);
        return answer;
    }
}
