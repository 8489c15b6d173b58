package dev.croniq.schedule;

import static java.time.temporal.ChronoUnit.DAYS;
import static java.time.temporal.ChronoUnit.MONTHS;
import static java.time.temporal.ChronoUnit.WEEKS;
import static java.time.temporal.ChronoUnit.YEARS;

import dev.croniq.plugin.model.ScheduleDefinition;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads {@code every N unit [on days] [at time] from start}. Days and longer units follow the wall clock. */
final class AnchoredIntervals {
    private static final Pattern PERIOD =
            Pattern.compile("(?:(\\d{1,9}) ?|(other) )?(days?|d|weeks?|w|months?|years?|fortnight)(?: on (.+))?");
    private static final List<String> PLACES = List.of("first", "second", "third", "fourth", "fifth");
    private static final int HOUR = 3600;

    private AnchoredIntervals() {}

    /** @param words in lower case, after {@code every} */
    static boolean isOne(List<String> words) {
        int at = words.indexOf("at");
        Matcher period = PERIOD.matcher(String.join(" ", at < 0 ? words : words.subList(0, at)));
        return words.contains("from")
                || (period.matches()
                        && (period.group(4) != null
                                || unit(period) != DAYS
                                || (at > 0 && !period.group().equals("day"))));
    }

    static Expression parse(List<String> all, ZoneId zone, @Nullable Calendar calendar) {
        int from = all.indexOf("from");
        List<String> words = from < 0 ? all : all.subList(0, from);
        TemporalAccessor start = from < 0 ? null : start(String.join("T", all.subList(from + 1, all.size())));
        int at = words.indexOf("at");
        List<String> head = at < 0 ? words : words.subList(0, at);
        Matcher period = PERIOD.matcher(String.join(" ", head));
        if (at < 0 && start != null && !period.matches()) {
            return elapsed(head, start, zone);
        }
        String written = "every " + String.join(" ", head);
        if (start instanceof OffsetDateTime || (at >= 0 && start instanceof LocalDateTime)) {
            throw ScheduleException.schedule(
                    "this follows the clock of the job's zone, so 'from' takes only a date; write "
                            + Vocabulary.quote(written + " at 06:30 from " + LocalDate.from(start)));
        }
        TimesOfDay time;
        if (start instanceof LocalDateTime local) {
            time = new TimesOfDay(1L << local.getHour(), 1L << local.getMinute(), 1L << local.getSecond());
        } else if (at >= 0) {
            time = Words.time(words.subList(at + 1, words.size()));
        } else {
            throw ScheduleException.schedule(
                    "the time of day is missing; write " + Vocabulary.quote(written + " at 06:30 from 2031-05-05"));
        }
        LocalDate date = start == null ? null : LocalDate.from(start);
        Days days = period.matches()
                ? periodic(period, date, calendar)
                : counted(Words.days(head, calendar), DAYS, 1, Objects.requireNonNull(date));
        return new Expression.WallClock(time, days, false);
    }

    private static Expression elapsed(List<String> length, TemporalAccessor start, ZoneId zone) {
        if (length.isEmpty()) {
            throw ScheduleException.schedule("the interval is missing; write 'every 90 minutes from 2031-05-05T09:00'");
        }
        long seconds = Words.interval(length).seconds();
        if (start instanceof OffsetDateTime fixed) {
            return new Expression.Anchored(seconds, fixed.atZoneSameInstant(ZoneOffset.UTC), false);
        }
        return new Expression.Anchored(
                seconds,
                start instanceof LocalDateTime local
                        ? local.atZone(zone)
                        : LocalDate.from(start).atStartOfDay(zone),
                true);
    }

    private static TemporalAccessor start(String text) {
        try {
            String upper = text.toUpperCase(Locale.ROOT);
            TemporalAccessor start = upper.contains("T")
                    ? DateTimeFormatter.ISO_DATE_TIME.parseBest(upper, OffsetDateTime::from, LocalDateTime::from)
                    : LocalDate.parse(upper);
            int year = LocalDate.from(start).getYear();
            if (year >= 1970 && year <= Days.LAST_YEAR) {
                return start;
            }
        } catch (DateTimeException e) {
            throw notAStart(text);
        }
        throw notAStart(text);
    }

    private static ScheduleException notAStart(String text) {
        return ScheduleException.schedule("'from' comes last and takes a date from 1970 to " + Days.LAST_YEAR
                + ", such as 2031-05-05 or 2031-05-05T09:00, not " + Vocabulary.quote(text.replace('T', ' ')));
    }

    private static ChronoUnit unit(Matcher period) {
        return switch (period.group(3).charAt(0)) {
            case 'd' -> DAYS;
            case 'm' -> MONTHS;
            case 'y' -> YEARS;
            default -> WEEKS;
        };
    }

    private static Days periodic(Matcher period, @Nullable LocalDate start, @Nullable Calendar calendar) {
        ChronoUnit unit = unit(period);
        int count = period.group(1) != null ? Integer.parseInt(period.group(1)) : period.group(2) != null ? 2 : 1;
        int step = period.group(3).equals("fortnight") ? 2 * count : count;
        if (step == 0 || step > ChronoUnit.CENTURIES.getDuration().dividedBy(unit.getDuration())) {
            throw ScheduleException.schedule("an interval cannot be " + Vocabulary.quote(period.group())
                    + "; it lies between a day and 100 years");
        }
        String on = period.group(4);
        if (on != null && unit == DAYS) {
            throw ScheduleException.schedule("'on' needs weeks, months or years, as in 'every 2 weeks on monday'");
        }
        if (start == null) {
            if (step == 1 && unit != YEARS && (on != null || unit == DAYS)) {
                return on == null ? CronDays.EVERY_DAY : named(on, unit, CronDays.ALL_MONTHS, calendar);
            }
            throw ScheduleException.schedule(Vocabulary.quote("every " + period.group())
                    + " needs a date to count from; add one, as in 'at 06:30 from 2031-05-05'");
        }
        long months = unit == YEARS ? 1L << start.getMonthValue() : CronDays.ALL_MONTHS;
        String own = unit == WEEKS ? start.getDayOfWeek().name() : English.ordinal(start.getDayOfMonth());
        return counted(
                unit == DAYS ? CronDays.EVERY_DAY : named(on == null ? own : on, unit, months, calendar),
                unit,
                step,
                start);
    }

    /** The count starts with the first such day, so that a start in the middle of a week or month loses no period. */
    private static Days counted(Days days, ChronoUnit unit, int step, LocalDate start) {
        // Business days are left out, or a new holiday could shift every later period.
        long first = days.countsBusinessDays() ? Times.NONE : days.firstFrom(start.toEpochDay());
        return new PeriodicDays(
                days, unit, step, first == Times.NONE ? start : LocalDate.ofEpochDay(first), DayOfWeek.MONDAY);
    }

    private static Days named(String on, ChronoUnit unit, long months, @Nullable Calendar calendar) {
        List<String> words = new ArrayList<>(Vocabulary.split(on));
        words.removeAll(List.of("the", "and"));
        if (unit == WEEKS) {
            String expected = "a day of the week; write 'on monday', 'on tue thu' or 'on weekdays'";
            long weekdays = Vocabulary.union(
                    words.isEmpty() ? List.of(on) : words, Vocabulary::weekdays, expected, ScheduleException::schedule);
            return CronDays.of(CronDays.ANY_DATE, new CronDays.Field(weekdays, List.of()));
        }
        words.replaceAll(word -> PLACES.contains(word) ? English.ordinal(PLACES.indexOf(word) + 1) : word);
        int weekday = words.size() < 2 ? -1 : Vocabulary.indexOf(English.WEEKDAYS, words.get(words.size() - 1));
        if (weekday >= 0) {
            long places = Words.ranks(words.subList(0, words.size() - 1));
            List<RelativeDay> days = Bits.stream(places)
                    .mapToObj(place -> weekday(weekday, place))
                    .toList();
            return new CronDays(CronDays.ANY_DATE, new CronDays.Field(0, days), true, months, null);
        }
        words.addAll(List.of("of", "month"));
        Days days = Words.days(words, calendar);
        if (days instanceof CronDays dates) {
            return new CronDays(dates.ofMonth(), dates.ofWeek(), true, months, null);
        }
        if (unit == YEARS) {
            throw ScheduleException.schedule(
                    "business days are counted in months; for a year, write 'every 12 months'");
        }
        return days;
    }

    private static RelativeDay weekday(int weekday, int place) {
        if (place > PLACES.size()) {
            throw ScheduleException.schedule(
                    "no month has a " + English.ordinal(place) + " " + English.weekday(weekday));
        }
        return place == 0 ? RelativeDay.last(weekday) : RelativeDay.nth(weekday, place);
    }

    /** For a plain interval whose writer probably expects it to count from its first day. */
    static Optional<String> warning(Expression.Interval interval, ScheduleDefinition definition) {
        long seconds = interval.seconds();
        Instant bound = definition.notBefore();
        boolean weeks = seconds % (7L * Times.DAY) == 0;
        if (bound == null ? !weeks : seconds <= HOUR || bound.getEpochSecond() % seconds == 0) {
            return Optional.empty();
        }
        ZonedDateTime start =
                bound == null || bound.getEpochSecond() < 0 || bound.getEpochSecond() > PlannedTimetable.END
                        ? LocalDate.of(2031, 5, 5).atTime(6, 30).atZone(ZoneOffset.UTC)
                        : bound.atZone(Objects.requireNonNullElse(definition.timezone(), ZoneOffset.UTC));
        String at =
                " at " + English.time(start.getHour() * HOUR + start.getMinute() * 60) + " from " + start.toLocalDate();
        String anchored;
        if (weeks) {
            anchored = English.every((int) (seconds / Times.DAY / 7), "week") + " on "
                    + start.getDayOfWeek().name().toLowerCase(Locale.ROOT) + at;
        } else if (seconds % Times.DAY == 0) {
            anchored = English.every((int) (seconds / Times.DAY), "day") + at;
        } else {
            anchored = "every " + (seconds % 60 == 0 ? seconds / 60 + " minutes" : seconds + " seconds") + " from "
                    + start.toLocalDateTime().withNano(0);
        }
        return Optional.of(Vocabulary.quote(definition.expression()) + " counts from 1970-01-01"
                + (bound == null ? "" : ", not from not_before") + ", so it fires "
                + (weeks
                        ? "on Thursdays at 00:00 UTC"
                        : "first at " + English.instant(Instant.ofEpochSecond(interval.next(start.toEpochSecond()))))
                + ". To choose the start, write '" + anchored + "'");
    }
}
