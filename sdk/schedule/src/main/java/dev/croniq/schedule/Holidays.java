package dev.croniq.schedule;

import de.focus_shift.jollyday.core.CalendarHierarchy;
import de.focus_shift.jollyday.core.Holiday;
import de.focus_shift.jollyday.core.HolidayManager;
import de.focus_shift.jollyday.core.HolidayType;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Year;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** The public holidays of a country or region. Jollyday is reached only from here, so it loads when a rule needs it. */
final class Holidays implements Rule.Selection {
    /** A fixed date meets one of the later workdays within this many years, either way. */
    private static final int YEARS_AROUND = 5;

    /** Jollyday may list only regions with days of their own, so one or two are exceptions, and not most of the country. */
    private static final int FEWEST_REGIONS = 3;

    /** A holiday may leave a Monday only to make way for the substitute of another. */
    private static final Set<DayOfWeek> LATER_WORKDAYS = EnumSet.range(DayOfWeek.TUESDAY, DayOfWeek.FRIDAY);

    private static final Map<String, Optional<String>> WARNINGS = new ConcurrentHashMap<>();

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
        country = HolidayFiles.of(codes.get(0));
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

    @Override
    public long inMonth(LocalDate first) {
        long days = 0;
        for (LocalDate date : around(first.getYear()).keySet()) {
            days |= date.withDayOfMonth(1).equals(first) ? 1L << date.getDayOfMonth() : 0;
        }
        return days;
    }

    Optional<String> nameOf(LocalDate date) {
        return Optional.ofNullable(around(date.getYear()).get(date)).map(day -> day.getDescription(Locale.ENGLISH));
    }

    /** For a country alone, names the holidays that it leaves out although most of its regions keep them. */
    Optional<String> warning() {
        CalendarHierarchy whole = country.getCalendarHierarchy();
        return region.length > 0 || whole.getChildren().size() < FEWEST_REGIONS
                ? Optional.empty()
                : WARNINGS.computeIfAbsent(whole.getId(), code -> warning(whole));
    }

    private Optional<String> warning(CalendarHierarchy whole) {
        int year = Days.RECENT_YEAR;
        Set<String> parts = new TreeSet<>(whole.getChildren().keySet());
        Map<LocalDate, Holiday> national = around(year);
        Map<LocalDate, Map<String, Holiday>> keptBy = new TreeMap<>();
        for (String part : parts) {
            for (Holiday holiday : ofYear(year, part)) {
                if (holiday.getDate().getYear() == year && !national.containsKey(holiday.getDate())) {
                    keptBy.computeIfAbsent(holiday.getDate(), date -> new TreeMap<>())
                            .put(part, holiday);
                }
            }
        }
        List<String> names = keptBy.values().stream()
                .filter(keepers -> 2 * keepers.size() > parts.size())
                .map(keepers -> keepers.values().iterator().next().getDescription(Locale.ENGLISH))
                .distinct()
                .toList();
        return names.isEmpty()
                ? Optional.empty()
                : Optional.of("'holidays %s' alone leaves out %s, which most of its regions keep; add one of %s"
                        .formatted(
                                whole.getId().toUpperCase(Locale.ROOT),
                                String.join(", ", names),
                                String.join(", ", parts).toUpperCase(Locale.ROOT)));
    }

    /**
     * Whether the law moves it, as Colombia's does to a Monday, so that its own date is an ordinary day. One that leaves
     * only a weekend has gained a substitute, and is kept on both.
     */
    private boolean isMoved(Holiday holiday) {
        int year = holiday.getActualDate().getYear();
        return !holiday.getDate().equals(holiday.getActualDate())
                && IntStream.rangeClosed(year - YEARS_AROUND, year + YEARS_AROUND)
                        .mapToObj(other -> ofYear(other, region))
                        .flatMap(Set::stream)
                        .anyMatch(same -> same.getPropertiesKey().equals(holiday.getPropertiesKey())
                                && LATER_WORKDAYS.contains(same.getActualDate().getDayOfWeek())
                                && !same.getDate().equals(same.getActualDate()));
    }

    /** None for a year past Java's table of the Islamic calendar, which ends in 2174. */
    private Set<Holiday> ofYear(int year, String... place) {
        try {
            return country.getHolidays(Year.of(year), HolidayType.PUBLIC_HOLIDAY, place);
        } catch (DateTimeException pastTheTable) {
            return Set.of();
        }
    }

    /** A holiday may be observed in the year before or after its own. */
    private Map<LocalDate, Holiday> around(int year) {
        return byYear.computeIfAbsent(year, unused -> {
            Map<LocalDate, Holiday> days = new HashMap<>();
            IntStream.rangeClosed(year - 1, year + 1)
                    .mapToObj(near -> ofYear(near, region))
                    .flatMap(Set::stream)
                    .sorted(Comparator.comparing(Holiday::getPropertiesKey))
                    .forEach(holiday -> {
                        if (!isMoved(holiday)) {
                            days.put(holiday.getActualDate(), holiday);
                        }
                        days.putIfAbsent(holiday.getDate(), holiday);
                    });
            days.keySet().removeIf(date -> date.getYear() != year);
            return days;
        });
    }
}
