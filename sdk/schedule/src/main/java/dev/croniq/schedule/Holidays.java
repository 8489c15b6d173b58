package dev.croniq.schedule;

import de.focus_shift.jollyday.core.CalendarHierarchy;
import de.focus_shift.jollyday.core.Holiday;
import de.focus_shift.jollyday.core.HolidayManager;
import de.focus_shift.jollyday.core.HolidayType;
import de.focus_shift.jollyday.core.ManagerParameters;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.Year;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** The public holidays of a country or region. Only this class touches Jollyday, so it loads when a rule needs it. */
final class Holidays {
    private final HolidayManager country;
    private final String[] region;
    private final Map<Integer, Map<LocalDate, Holiday>> byYear = new ConcurrentHashMap<>();

    /** @param place a country code, then the codes of ever smaller regions */
    Holidays(List<String> place) {
        List<String> codes =
                Vocabulary.split(String.join(" ", place).replace('-', ' ').toLowerCase(Locale.ROOT));
        if (codes.isEmpty()
                || HolidayManager.getSupportedCalendarCodes().stream().noneMatch(codes.get(0)::equalsIgnoreCase)) {
            throw ScheduleException.rules("no holidays are known for " + Vocabulary.quote(String.join(" ", place))
                    + "; write a two-letter ISO country code and perhaps a region, such as AT, GB or US NY");
        }
        country = HolidayManager.getInstance(ManagerParameters.create(codes.get(0)));
        region = codes.subList(1, codes.size()).toArray(String[]::new);
        CalendarHierarchy area = country.getCalendarHierarchy();
        for (String code : region) {
            area = part(area, code);
        }
    }

    // Jollyday itself answers for the whole country when it does not know a region.
    private static CalendarHierarchy part(CalendarHierarchy area, String code) {
        Map<String, CalendarHierarchy> parts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        parts.putAll(area.getChildren());
        CalendarHierarchy part = parts.get(code);
        if (part == null) {
            throw ScheduleException.rules(area.getDescription(Locale.ENGLISH) + " has no region "
                    + Vocabulary.quote(code.toUpperCase(Locale.ROOT)) + " with holidays of its own; "
                    + (parts.isEmpty()
                            ? "leave it out"
                            : "write one of "
                                    + String.join(", ", parts.keySet()).toUpperCase(Locale.ROOT)));
        }
        return part;
    }

    long inMonth(LocalDate first) {
        long days = 0;
        for (LocalDate date : around(first.getYear()).keySet()) {
            days |= date.withDayOfMonth(1).equals(first) ? 1L << date.getDayOfMonth() : 0;
        }
        return days;
    }

    Optional<String> nameOf(LocalDate date) {
        return Optional.ofNullable(around(date.getYear()).get(date)).map(day -> day.getDescription(Locale.ENGLISH));
    }

    /** None for a year past Java's table of the Islamic calendar, which ends in 2174. */
    private Set<Holiday> ofYear(int year) {
        try {
            return country.getHolidays(Year.of(year), HolidayType.PUBLIC_HOLIDAY, region);
        } catch (DateTimeException pastTheTable) {
            return Set.of();
        }
    }

    /** A holiday may be observed in the year before or after its own. */
    private Map<LocalDate, Holiday> around(int year) {
        return byYear.computeIfAbsent(year, unused -> {
            Map<LocalDate, Holiday> days = new HashMap<>();
            IntStream.rangeClosed(year - 1, year + 1)
                    .mapToObj(this::ofYear)
                    .flatMap(Set::stream)
                    .sorted(Comparator.comparing(Holiday::getPropertiesKey))
                    .forEach(holiday -> {
                        days.put(holiday.getActualDate(), holiday);
                        days.putIfAbsent(holiday.getDate(), holiday);
                    });
            days.keySet().removeIf(date -> date.getYear() != year);
            return days;
        });
    }
}
