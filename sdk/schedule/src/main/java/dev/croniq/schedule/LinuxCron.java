package dev.croniq.schedule;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.model.ScheduleDefinition;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/**
 * A schedule as Linux cron writes it: the reverse of {@link CronConversion}.
 *
 * @param fields five, or {@code @reboot}
 * @param zone in which they must be read
 */
public record LinuxCron(String fields, ZoneId zone) {
    /** Far enough ahead that a zone's lasting rules hold, in winter and in summer. */
    private static final List<Instant> SEASONS =
            List.of(Instant.parse("2100-01-15T00:00:00Z"), Instant.parse("2100-07-15T00:00:00Z"));

    private static final ZoneId UTC = ZoneId.of("UTC");

    /**
     * Leaves the spread out.
     *
     * @param hostZone is kept for a schedule that fires alike there
     * @throws ScheduleException if cron cannot fire at the same times
     */
    public static LinuxCron of(ScheduleDefinition schedule, ZoneId hostZone) {
        if (schedule.calendar() != null || schedule.window() != null) {
            throw lacks("calendars or windows");
        }
        if (schedule.notBefore() != null || schedule.notAfter() != null) {
            throw lacks("not_before or not_after");
        }
        Source source = Source.of(schedule.expression());
        Expression expression = source.compile(schedule, null);
        if (expression instanceof Expression.Cued cued && cued.cue() instanceof EventSchedule.HostBoot) {
            return new LinuxCron("@reboot", hostZone);
        }
        if (expression instanceof Expression.Interval interval) {
            return every(interval.seconds(), hostZone);
        }
        if (expression instanceof Expression.WallClock clock
                && clock.days() instanceof CronDays days
                && clock.times().seconds() == 1
                && days.years() == null
                && days.ofMonth().relative().isEmpty()
                && days.ofWeek().relative().isEmpty()) {
            return new LinuxCron(
                    times(clock) + " " + days(days),
                    requireNonNullElse(source.zone(), requireNonNullElse(schedule.timezone(), UTC)));
        }
        throw lacks("schedule like '" + schedule.expression() + "'");
    }

    private static LinuxCron every(long seconds, ZoneId hostZone) {
        long minutes = seconds / 60;
        long hours = seconds / 3600;
        String fields;
        if (seconds % 60 == 0 && 60 % minutes == 0) {
            fields = (minutes == 60 ? "0" : step(minutes)) + " * * * *";
        } else if (seconds % 3600 == 0 && 24 % hours == 0) {
            fields = "0 " + (hours == 24 ? "0" : step(hours)) + " * * *";
        } else {
            throw lacks("interval of " + English.duration(seconds));
        }
        boolean alike = SEASONS.stream()
                .allMatch(at -> hostZone.getRules().getOffset(at).getTotalSeconds() % seconds == 0);
        return new LinuxCron(fields, alike ? hostZone : UTC);
    }

    /** A leading star decides what a change of the clock does, so there is one exactly where the schedule needs it. */
    private static String times(Expression.WallClock clock) {
        long minutes = clock.times().minutes();
        long hours = clock.times().hours();
        if (!clock.asClockReads()) {
            return list(minutes) + " " + list(hours);
        }
        String minute = shortest(minutes, 0, 59);
        String hour = shortest(hours, 0, 23);
        if (minute.startsWith("*") || hour.startsWith("*")) {
            return minute + " " + hour;
        }
        return Bits.has(minutes, 0) ? starred(minutes, 0, 59) + " " + hour : minute + " " + starred(hours, 0, 23);
    }

    /** Here a leading star decides whether both day fields must match. */
    private static String days(CronDays days) {
        String months = " " + shortest(days.months(), 1, 12) + " ";
        long dates = days.ofMonth().plain();
        long weekdays = days.ofWeek().plain();
        if (days.anyDay()) {
            return "*" + months + "*";
        }
        if (!days.both()) {
            return list(dates) + months + list(weekdays);
        }
        String date = shortest(dates, 1, 31);
        String weekday = shortest(weekdays, 0, 6);
        if (date.startsWith("*") || weekday.startsWith("*")) {
            return date + months + weekday;
        }
        if (Bits.has(dates, 1)) {
            return starred(dates, 1, 31) + months + weekday;
        }
        if (Bits.has(weekdays, 0)) {
            return date + months + starred(weekdays, 0, 6);
        }
        throw lacks("way to demand both these days of the month and these weekdays");
    }

    private static String shortest(long set, int lowest, int highest) {
        String list = list(set);
        String starred = Bits.has(set, lowest) ? starred(set, lowest, highest) : list;
        return starred.contains(",") || starred.length() > list.length() ? list : starred;
    }

    /** For a set that holds the field's lowest value: the densest step in it, and then the rest. */
    private static String starred(long set, int lowest, int highest) {
        for (int step = 1; ; step++) {
            long steps = 0;
            for (int value = lowest; value <= highest; value += step) {
                steps |= 1L << value;
            }
            if ((steps & ~set) == 0) {
                return step(step) + (steps == set ? "" : "," + list(set & ~steps));
            }
        }
    }

    private static String step(long step) {
        return step == 1 ? "*" : "*/" + step;
    }

    private static String list(long set) {
        List<String> runs = new ArrayList<>();
        for (int first = Bits.firstFrom(set, 0); first >= 0; ) {
            int last = Bits.firstFrom(~set, first) - 1;
            runs.add(first == last ? String.valueOf(first) : first + "-" + last);
            first = Bits.firstFrom(set, last + 1);
        }
        return String.join(",", runs);
    }

    private static ScheduleException lacks(String what) {
        return ScheduleException.schedule("cron has no " + what);
    }
}
