package dev.croniq.schedule;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;

/**
 * Finds a time that is on one day for its schedule and on another for its calendar, where one of the two days is open and
 * the other closed.
 *
 * @param times the schedule without its calendar
 */
record TwoZones(Timetable times, ZoneId zone, Calendar calendar) {
    private static final int DAYS_AHEAD = 366;
    private static final DateTimeFormatter WHEN = DateTimeFormatter.ofPattern("EEEE yyyy-MM-dd HH:mm", Locale.ENGLISH);
    private static final DateTimeFormatter DAY = DateTimeFormatter.ofPattern("EEEE", Locale.ENGLISH);

    static Optional<String> warning(Plan plan, Instant now) {
        Calendar calendar = plan.calendar();
        // An interval has no days of its own, and business days are counted by their dates in any zone.
        if (calendar == null
                || calendar.zone().getRules().equals(plan.zone().getRules())
                || !plan.followsWallClock()
                || plan.countsBusinessDays()) {
            return Optional.empty();
        }
        // A calendar judges a time before the spread shifts it.
        Plan bare = new Plan(plan.definition().withSpread(null), plan.expression(), plan.zone(), plan.window(), null);
        TwoZones zones = new TwoZones(bare.timetable(), plan.zone(), calendar);
        return zones.times.next(now).flatMap(zones::firstFrom).map(zones::inWords);
    }

    /** Only the hours between the two zones' midnights can differ, and only where the calendar opens or closes. */
    private Optional<Instant> firstFrom(Instant start) {
        LocalDate first = LocalDate.ofInstant(start, zone);
        return first.datesUntil(first.plusDays(DAYS_AHEAD))
                .filter(day -> isOpen(day) != isOpen(day.minusDays(1)))
                .flatMap(day -> {
                    Instant own = day.atStartOfDay(zone).toInstant();
                    Instant other = day.atStartOfDay(calendar.zone()).toInstant();
                    return times.next((own.isBefore(other) ? own : other).minusSeconds(1)).stream();
                })
                .filter(time -> !time.isBefore(start) && isOpen(time, zone) != isOpen(time, calendar.zone()))
                .findFirst();
    }

    private boolean isOpen(Instant time, ZoneId in) {
        return isOpen(LocalDate.ofInstant(time, in));
    }

    private boolean isOpen(LocalDate day) {
        return Bits.has(calendar.openDays().inMonth(day.withDayOfMonth(1)), day.getDayOfMonth());
    }

    private String inWords(Instant time) {
        return "calendar %s goes by %s, where %s in %s is on %s, and so counts as %s; if the schedule's own days are meant, give both the same zone"
                .formatted(
                        calendar.name(),
                        nameOf(calendar.zone()),
                        WHEN.format(time.atZone(zone)),
                        nameOf(zone),
                        DAY.format(time.atZone(calendar.zone())),
                        isOpen(time, calendar.zone()) ? "open" : "closed");
    }

    private static String nameOf(ZoneId zone) {
        return zone.normalized().equals(ZoneOffset.UTC) ? "UTC" : zone.getId();
    }
}
