package dev.croniq.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import de.focus_shift.jollyday.core.CalendarHierarchy;
import de.focus_shift.jollyday.core.HolidayManager;
import de.focus_shift.jollyday.core.ManagerParameters;
import java.time.Year;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HolidayFilesTest {
    @Test
    void everyRegionHasTheHolidaysThatJollydaysOwnReaderFinds() {
        assertThat(HolidayManager.getSupportedCalendarCodes())
                .hasSizeGreaterThan(50)
                .allSatisfy(code -> {
                    String country = code.toLowerCase(Locale.ROOT);
                    HolidayManager theirs = HolidayManager.getInstance(ManagerParameters.create(country));
                    compare(HolidayFiles.of(country), theirs, theirs.getCalendarHierarchy());
                });
    }

    private static void compare(HolidayManager ours, HolidayManager theirs, CalendarHierarchy area, String... place) {
        for (int year : List.of(1995, 2021, 2027, 2032)) {
            assertThat(holidays(ours, year, place)).isEqualTo(holidays(theirs, year, place));
        }
        area.getChildren()
                .forEach((code, part) -> compare(
                        ours,
                        theirs,
                        part,
                        Stream.concat(Stream.of(place), Stream.of(code)).toArray(String[]::new)));
    }

    private static List<String> holidays(HolidayManager manager, int year, String... place) {
        return manager.getHolidays(Year.of(year), place).stream()
                .map(day -> day.getDate() + " " + day.getActualDate() + " " + day.getPropertiesKey() + day.getType())
                .sorted()
                .toList();
    }
}
