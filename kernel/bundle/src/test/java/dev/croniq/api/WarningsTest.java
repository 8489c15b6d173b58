package dev.croniq.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.testing.ServerFixture;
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

    private static String warnings(JsonNode answer) {
        return answer.path("warnings").toString();
    }
}
