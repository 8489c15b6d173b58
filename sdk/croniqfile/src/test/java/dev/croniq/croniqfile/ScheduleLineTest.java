package dev.croniq.croniqfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.schedule.ScheduleException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleLineTest {
    private static final ScheduleDefinition BASE =
            ScheduleDefinition.of("id", "a:b", "").withTimezone(ZoneId.of("Asia/Tokyo"));

    @ParameterizedTest
    @ValueSource(
            strings = {"5m", "0,30 9 * * 5#2", "@every 1h30m", "cron \"0 9 * * *\"", "every day at 06:30", "disabled"})
    void anExpressionKeepsWhatTheBaseSays(String text) {
        assertThat(ScheduleLine.parse(" " + text + "\n", BASE))
                .isEqualTo(new ScheduleLine(BASE.withExpression(text), null));
    }

    @Test
    void aPrefixAndOptionsAreTakenOff() {
        assertThat(ScheduleLine.parse("Ephemeral every 5s { timezone Europe/Oslo; calendar c }", BASE))
                .isEqualTo(new ScheduleLine(
                        BASE.withExpression("every 5s")
                                .withTimezone(ZoneId.of("Europe/Oslo"))
                                .withCalendar("c"),
                        Job.Mode.EPHEMERAL));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "soon",
                "5m {",
                "5m { } x",
                "5m { nope }",
                "5m { calendar {env.PATH} }",
                "5m {env.PATH}",
                "5m\0",
                "5m { timezone Nowhere }"
            })
    void aFaultyLineIsRefused(String text) {
        assertThatThrownBy(() -> ScheduleLine.parse(text, BASE)).isInstanceOf(ScheduleException.class);
    }

    @Test
    void aPreviewListsTheFiresUntilTheScheduleEnds() {
        ScheduleDefinition schedule = ScheduleLine.parse("every day at 09:00 { not_after 2030-01-03T12:00:00Z }", BASE)
                .definition();

        Preview preview = Preview.among(schedule, List.of(), Instant.parse("2030-01-01T00:00:00Z"), 5);

        assertThat(preview.next())
                .containsExactly(Instant.parse("2030-01-02T00:00:00Z"), Instant.parse("2030-01-03T00:00:00Z"));
        assertThat(preview.description()).contains("09:00", "Asia/Tokyo");
    }
}
