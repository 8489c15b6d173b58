package dev.croniq.schedule;

import static dev.croniq.schedule.Examples.assertFires;
import static dev.croniq.schedule.Examples.at;
import static dev.croniq.schedule.Examples.calendar;
import static dev.croniq.schedule.Examples.schedule;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.plugin.model.ScheduleDefinition;
import java.io.IOException;
import java.io.InputStream;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CalendarFileTest {
    private static final ZoneId VIENNA = ZoneId.of("Europe/Vienna");

    private static String sample(String name) throws IOException {
        try (InputStream in = CalendarFileTest.class.getResourceAsStream("/schedule/" + name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private static Calendar from(String verb, String text) {
        return calendar(
                IcsFile.read("a.ics", text, VIENNA).rules().stream()
                        .map(rule -> verb + " " + rule)
                        .collect(Collectors.joining("\n")),
                VIENNA);
    }

    private static String event(String lines) {
        return "BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:Audit\n" + lines.replace(" + ", "\n")
                + "\nEND:VEVENT\nEND:VCALENDAR";
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            outlook.ics | 2027-03-16T07:59 |
            outlook.ics | 2027-03-16T08:00 | Patch window
            outlook.ics | 2027-03-16T11:00 |
            outlook.ics | 2027-03-23T08:00 |
            outlook.ics | 2027-03-30T07:00 | Patch window
            outlook.ics | 2027-04-06T08:00 |
            outlook.ics | 2027-04-07T13:00 | Patch window
            outlook.ics | 2027-04-13T08:00 | Patch window
            outlook.ics | 2027-04-20T08:00 |
            outlook.ics | 2027-05-02T21:59 |
            outlook.ics | 2027-05-03T21:59 | Stocktaking; hall #2, 'north'
            outlook.ics | 2027-03-20T14:00 | Call with Boston
            outlook.ics | 2027-03-20T15:00 |
            google.ics  | 2041-12-26T22:59 | Büro geschlossen
            google.ics  | 2041-12-26T23:00 |
            google.ics  | 2027-01-29T20:59 |
            google.ics  | 2027-02-01T00:59 | Month-end freeze
            google.ics  | 2027-02-27T12:00 |
            google.ics  | 2027-03-28T23:59 | Month-end freeze
            google.ics  | 2027-03-29T00:00 |
            google.ics  | 2027-05-02T12:00 | Month-end freeze
            google.ics  | 2027-05-29T12:00 |
            google.ics  | 2027-06-10T12:00 |
            google.ics  | 2027-06-17T09:29 | Power cut
            google.ics  | 2027-06-17T09:30 |
            """)
    void anExportClosesTheTimesOfItsEventsAndNamesThem(String file, String time, String event) throws IOException {
        Timetable.Slot excluded = Timetables.of(schedule("every minute"), from("exclude", sample(file)))
                .nextSlot(at(time).minusSeconds(1))
                .orElseThrow();
        assertThat(excluded.closedBy())
                .isEqualTo(event == null ? null : "calendar office: " + event + ", by 'exclude ics a.ics'");
        Timetable.Slot included = Timetables.of(schedule("every minute"), from("include", sample(file)))
                .nextSlot(at(time).minusSeconds(1))
                .orElseThrow();
        assertThat(included.closedBy())
                .isEqualTo(event != null ? null : "calendar office: outside the events of 'include ics a.ics'");
    }

    @Test
    void daysThatEventsCoverMoveFiresAndPartsOfDaysSkipThem() throws IOException {
        Calendar calendar = from("exclude", sample("google.ics"));
        assertThat(calendar.closedBy(LocalDate.parse("2027-01-29"))).isEmpty();
        assertThat(calendar.closedBy(LocalDate.parse("2027-01-31")))
                .contains("Month-end freeze, by 'exclude ics a.ics'");
        ScheduleDefinition moving =
                schedule("every 15th 24th of month at 08:00").withIfClosed(ScheduleDefinition.IfClosed.NEXT);
        assertFires(Timetables.of(moving, calendar), "2027-12-20", "2027-12-27T08:00");
        assertFires(Timetables.of(moving, calendar), "2027-06-01", "2027-06-24T08:00");
    }

    @Test
    void aFileReadsAlikeHoweverItWasSaved() throws IOException {
        String clean = sample("google.ics");
        List<String> saved = List.of(
                "\ufeff" + clean.replace("\n", "\r\n"),
                "\n" + clean.replace("END:VEVENT", "\nEND:VEVENT \n").strip(),
                clean.replace("BEGIN:VEVENT", "begin:vevent")
                        .replace("DTSTART", "DtStart")
                        .replace("CANCELLED", "cancelled"));
        assertThat(saved)
                .allSatisfy(text -> assertThat(IcsFile.read("a.ics", text, VIENNA))
                        .isEqualTo(IcsFile.read("a.ics", clean, VIENNA)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            DTEND:20270104                                          | 'Audit': it has no DTSTART
            DTSTART:20270104 + DTEDN:20270108                       | did you mean DTEND?
            DTSTART:20270230                                        | '20270230' is not a date
            DTSTART:20270104 + DTEND:20270103                       | ends before it starts
            DTSTART;TZID=Mars:20270104T090000                       | time zone 'Mars' is unknown
            DTSTART:20270104 + RRULE:FREQ=OFTEN                     | FREQ takes
            DTSTART:20270104 + RRULE:FREQ=SECONDLY                  | at most once a day
            DTSTART:20270104 + DURATION:PT999999999H                | ends after the year 9999
            DTSTART:20270104 + DURATION:PT999999999999999H          | is not a duration
            DTSTART:20270104 + RECURRENCE-ID;RANGE=THISANDFUTURE:20270104 | make two series
            DTSTART:20270104 + stray + STATUS:CANCELLED             | line 5 is no property
            DTSTART:20270104 + BEGIN:VALARM                         | cut short or damaged
            """)
    void aFaultNamesItsEventOrLine(String lines, String cause) {
        assertThatThrownBy(() -> from("exclude", event(lines)))
                .isInstanceOf(ScheduleException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void aHostileFileIsRefused() {
        assertThatThrownBy(() -> from("exclude", event("BEGIN:X\n".repeat(100_000) + "A:b")))
                .hasMessageContaining("nested deeper");
        assertThatThrownBy(() -> calendar("exclude event Daily on 2027-01-04 repeat \"FREQ=DAILY\"\n".repeat(5000)))
                .hasMessageContaining("repeat more often than the limit");
        assertThatThrownBy(() -> from("exclude", event("DTSTART:20270104 + RDATE:" + "20270105,".repeat(20_000))))
                .hasMessageContaining("more events than the limit");
    }

    @Test
    void anEventThatTakesNoTimeIsPointedOut() {
        assertThat(IcsFile.read("a.ics", event("DTSTART:20270104T090000Z"), VIENNA)
                        .warnings())
                .contains("the event 'Audit' takes no time, so it is left out");
    }

    @Test
    void anEventThatClosesForGoodIsPointedOut() {
        Calendar always = from("exclude", event("DTSTART;VALUE=DATE:20270104 + RRULE:FREQ=DAILY"));
        assertThat(always.warnings()).singleElement().asString().contains("every day, for ever", "Audit");

        Calendar nights = from("exclude", event("DTSTART:20270104T000000Z + DURATION:PT6H + RRULE:FREQ=DAILY"));
        assertThat(nights.warnings()).isEmpty();
        assertThat(Timetables.closedForGood(Timetables.of(schedule("0 3 * * *"), nights), at("2027-02-01")))
                .hasValueSatisfying(warning -> assertThat(warning).contains("never fires again", "Audit"));
        assertThat(Timetables.closedForGood(Timetables.of(schedule("0 3,9 * * *"), nights), at("2027-02-01")))
                .isEmpty();
    }

    @Test
    void theRulesOfTheApiNameNoFile() {
        assertThatThrownBy(() -> calendar("exclude ics \"closures.ics\"")).hasMessageContaining("only a Croniqfile");
    }

    @Test
    void readingLeavesTheJvmsZonesAndPropertiesAlone() throws IOException {
        from("exclude", sample("outlook.ics"));
        assertThat(ZoneId.getAvailableZoneIds())
                .noneMatch(zone -> zone.toLowerCase(Locale.ROOT).contains("ical4j"));
        assertThat(System.getProperties().stringPropertyNames()).noneMatch(name -> name.contains("ical4j"));
    }
}
