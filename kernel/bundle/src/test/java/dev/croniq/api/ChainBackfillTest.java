package dev.croniq.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.testing.ServerFixture;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A backfill goes down a chain by what the history holds. The clock starts at 10:00:30. */
class ChainBackfillTest extends ServerFixture {
    @ParameterizedTest
    @CsvSource({"0, 11:00", "20, 11:20"})
    void aForcedInputRunsItsStepWithThePartnersSuccessAndLeavesNothingOver(int minute, String round)
            throws IOException {
        register("a:x", "0 * * * *");
        register("a:y", minute + " * * * *");
        register("a:load", "after a:x a:y");
        register("a:mail", "after a:load");
        passTo("11:20");
        work();

        for (int time = 0; time < 2; time++) {
            String id = backfill("a:x", "11:00", "11:00", true);
            pass(Duration.ofSeconds(1));
            restart();
            assertThat(work()).containsExactly("a:x 11:00", "a:load " + round, "a:mail " + round);
            assertHas(admin.get("/v1/backfills/" + id), "{'state': 'completed', 'succeeded': 1}");
        }
        backfill("a:x", "11:00", "11:00", true);
        backfill("a:y", round, round, true);
        assertThat(work()).containsExactlyInAnyOrder("a:x 11:00", "a:y " + round, "a:load " + round, "a:mail " + round);

        String id = backfill("a:x", "11:00", "11:00", true);
        work("a:load");
        assertHas(admin.get("/v1/backfills/" + id), "{'failed_slots': ['%s']}", at("11:00"));
        backfill("a:x", "11:00", "11:00", false);
        assertThat(work()).containsExactly("a:load " + round, "a:mail " + round);
        assertThat(admin.get("/v1/dead-letters")).isEmpty();
    }

    @Test
    void aSlotKeepsOnlyItsNewestDeadLetterAndNoneOnceItHasSucceeded() {
        register("a:x", "1h");
        register("a:load", "after a:x");
        for (String hour : List.of("11:00", "12:00")) {
            passTo(hour);
            work("a:x");
        }
        backfill("a:x", "11:00", "11:00", false);
        work("a:x");
        assertThat(admin.get("/v1/dead-letters")).hasSize(2);

        backfill("a:x", "11:00", "11:00", false);
        assertThat(work()).containsExactly("a:x 11:00", "a:load 11:00");
        admin.post("/v1/dead-letters/bulk-replay", "{'all': true}").expect(200);
        assertThat(work()).containsExactly("a:x 12:00", "a:load 12:00");
    }

    @Test
    void aStepCreatedBetweenItsInputsIsMadeUpForAsExplainAdvises() {
        register("a:x", "0 * * * *");
        register("a:y", "20 * * * *");
        passTo("10:20");
        work();
        passTo("11:00");
        work();
        register("a:load", "after a:x a:y");
        passTo("11:20");
        work();
        assertThat(skips()).containsExactly("1 11:20..11:20");
        assertThat(admin.get("/v1/jobs/a:load/explain?at=" + at("11:20"))
                        .get("next_step")
                        .asText())
                .endsWith("croniq backfill a:x --from %s --to %1$s".formatted(at("11:00")));

        backfill("a:x", "11:00", "11:00", false);
        assertThat(work()).containsExactly("a:load 11:20");
        assertThat(skips()).isEmpty();
        trigger("a:x");
        backfill("a:y", "11:20", "11:20", false);
        assertThat(work()).containsExactly("a:x 11:20");
    }

    @Test
    void aStepThatCameLaterRunsOnceForEachSlotThatItsWindowWasOpenFor() {
        register("a:x", "1h");
        register("a:y", "1h");
        for (String job : List.of("a:x", "a:y")) {
            backfill(job, "06:00", "09:00", false);
        }
        work();
        register("a:load", "after a:x a:y { window 06:30..09:30 }");

        backfill("a:x", "06:00", "09:00", false);
        admin.post("/v1/jobs/a:y/backfill", "{'from': '%s', 'to': '%s'}", at("06:00"), at("09:00"))
                .expect(409);
        assertThat(work()).containsExactly("a:load 07:00", "a:load 08:00", "a:load 09:00");
        backfill("a:y", "06:00", "09:00", false);
        assertThat(work()).isEmpty();
        backfill("a:y", "06:00", "07:00", true);
        assertThat(work()).containsExactly("a:y 06:00", "a:y 07:00", "a:load 07:00");
    }

    @Test
    void aStepWhoseCalendarIsGoneFailsItsSlot() {
        String calendar = admin.post("/v1/calendars", "{'name': 'c', 'rules': 'exclude annual 12-24'}")
                .get("calendar_id");
        register("a:x", "1h");
        register("a:load", "after a:x { calendar c }");
        admin.delete("/v1/calendars/" + calendar + "?force=true").expect(204);

        String id = backfill("a:x", "09:00", "09:00", false);
        assertThat(work()).containsExactly("a:x 09:00");
        assertHas(admin.get("/v1/backfills/" + id), "{'succeeded': 0, 'failed': 1}");
    }

    @Test
    void aRoundThatIsReleasedAfterAllLeavesItsStretchOfSkips() {
        register("a:x", "1h");
        register("a:y", "1h");
        register("a:load", "after a:x a:y");
        for (String hour : List.of("11:00", "12:00", "13:00", "14:00")) {
            passTo(hour);
            work("a:x");
        }
        assertThat(skips()).containsExactly("4 11:00..14:00");

        backfill("a:x", "12:00", "12:00", false);
        work();
        assertThat(skips()).containsExactly("2 13:00..14:00", "1 11:00..11:00");
        admin.post("/v1/dead-letters/bulk-replay", "{'all': true}").expect(200);
        work();
        assertThat(skips()).isEmpty();
    }

    private void register(String key, String schedule) {
        admin.post("/v1/jobs/register", "{'job_key': '%s', 'schedule': '%s', 'max_retries': 1}", key, schedule)
                .expect(201);
    }

    private String backfill(String key, String from, String to, boolean force) {
        return admin.post(
                        "/v1/jobs/" + key + "/backfill",
                        "{'from': '%s', 'to': '%s', 'force': %s}",
                        at(from),
                        at(to),
                        force)
                .expect(201)
                .get("id");
    }

    /** Runs all that there is, of which these jobs fail. */
    private List<String> work(String... failing) {
        List<String> ran = new ArrayList<>();
        for (JsonNode taken = poll(admin, "r1", ""); !taken.isEmpty(); taken = poll(admin, "r1", "")) {
            for (JsonNode run : taken) {
                String key = run.get("job_key").asText();
                ran.add(key + " " + time(run, "scheduled_for"));
                finish(run.get("execution_id").asText(), List.of(failing).contains(key) ? "failure" : "success", 5);
            }
        }
        return ran;
    }

    private List<String> skips() {
        return admin.get("/v1/jobs/a:load/skips")
                .valueStream()
                .map(skip -> "%s %s..%s".formatted(skip.get("count"), time(skip, "from"), time(skip, "to")))
                .toList();
    }

    private void passTo(String time) {
        pass(Duration.between(now, at(time)));
    }

    private static String time(JsonNode value, String field) {
        return value.get(field).asText().substring(11, 16);
    }

    private static Instant at(String time) {
        return Instant.parse("2031-03-03T" + time + ":00Z");
    }
}
