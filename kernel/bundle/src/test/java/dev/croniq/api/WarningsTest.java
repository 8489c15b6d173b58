package dev.croniq.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.plugin.Json;
import dev.croniq.testing.ServerFixture;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WarningsTest extends ServerFixture {
    @Test
    void aCalendarWarnsOfTheHolidaysThatItLeavesOutAndCanBeSentBack() {
        JsonNode made = admin.post("/v1/calendars", "{'name': 'uk', 'rules': 'exclude holidays GB'}")
                .expect(201)
                .json();
        String path = "/v1/calendars/" + made.path("calendar_id").asText();

        assertThat(warnings(made)).contains("Easter Monday");
        assertThat(warnings(admin.post("/v1/schedules/preview", "{'schedule': '@daily', 'calendar': 'uk'}")
                        .json()))
                .contains("Easter Monday");
        admin.put(path, "{'warnings': ['as it was read']}").expect(200);
        assertThat(admin.put(path, "{'rules': 'exclude holidays GB ENG'}")
                        .json()
                        .get("warnings"))
                .isEmpty();
    }

    @Test
    void aConversionWarnsOfAStepThatItsWordsHide() {
        assertThat(warnings(admin.post("/v1/schedules/convert", "{'expression': '0 0 */45 * *'}")
                        .json()))
                .contains("every 45 days");
    }

    @Test
    void aCalendarThatPutsAFireOnAnotherDayIsPointedOutWhereverAScheduleIsRead() {
        admin.post(
                        "/v1/calendars",
                        "{'name': 'la', 'timezone': 'America/Los_Angeles', 'rules': 'include weekly Mon..Fri'}")
                .expect(201);
        admin.post("/v1/jobs", "{'job_key': 'tokyo:open'}").expect(201);
        String rest = "'0 9 * * 1-5', 'timezone': 'Asia/Tokyo', 'calendar': 'la'}";
        String warning = "in Asia/Tokyo is on Sunday, and so counts as closed";

        assertThat(warnings(admin.post("/v1/schedules/preview", "{'schedule': " + rest)
                        .json()))
                .contains(warning);
        assertThat(warnings(admin.post("/v1/schedules", "{'job_key': 'tokyo:open', 'cron_expression': " + rest)
                        .json()))
                .contains(warning);
        String job = "job tokyo:close { cron \"0 9 * * 1-5\" { timezone Asia/Tokyo; calendar la } }";
        assertThat(warnings(admin.post(
                                "/v1/sources/tokyo/plan",
                                Json.write(Map.of("files", List.of(Map.of("path", "Croniqfile", "text", job)))))
                        .json()))
                .contains(warning);
    }

    @Test
    void executionsAreFoundByTheTimeAtWhichTheyAreDue() {
        admin.post("/v1/jobs", "{'job_key': 'due:later'}").expect(201);
        admin.post("/v1/trigger", "{'job_key': 'due:later', 'run_at': '2099-01-01T09:44:40Z'}");

        assertThat(admin.get("/v1/executions?due_since=2099-01-01T09:44:40Z&due_until=2099-01-01T09:44:40Z"))
                .hasSize(1);
        assertThat(admin.get("/v1/executions?due_until=2099-01-01T09:44:39Z")).isEmpty();
        assertThat(admin.get("/v1/executions?since=2099-01-01T09:44:00Z")).isEmpty();
    }

    private static String warnings(JsonNode answer) {
        return answer.path("warnings").toString();
    }
}
