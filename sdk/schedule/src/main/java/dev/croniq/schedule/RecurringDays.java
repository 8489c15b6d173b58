package dev.croniq.schedule;

import static java.time.temporal.ChronoUnit.MONTHS;
import static java.time.temporal.ChronoUnit.WEEKS;
import static java.time.temporal.ChronoUnit.YEARS;

import java.time.LocalDate;
import java.time.temporal.TemporalAdjusters;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The days that a recurrence rule selects in each of its periods. */
final class RecurringDays implements Days {
    private final RecurrenceParts rule;
    private final long months;
    private final Set<Integer> monthDays;
    private final Set<RecurrenceParts.Weekday> weekdays;
    private final long anyWeekdays;
    private final boolean takesFromStart;

    /** @param start gives the month, day or weekday that the rule needs and does not name */
    RecurringDays(RecurrenceParts rule, LocalDate start) {
        boolean namesNoDay = rule.weekdays().isEmpty()
                && rule.monthDays().isEmpty()
                && rule.yearDays().isEmpty();
        boolean ownWeekday =
                namesNoDay && (rule.unit() == WEEKS || !rule.weeks().isEmpty());
        boolean ownDate = namesNoDay && !ownWeekday && rule.unit().compareTo(MONTHS) >= 0;
        long unnamedMonths = ownDate && rule.unit() == YEARS ? 1L << start.getMonthValue() : CronDays.ALL_MONTHS;
        this.rule = rule;
        this.takesFromStart = ownWeekday || ownDate;
        this.months = rule.months() == 0 ? unnamedMonths : rule.months();
        this.monthDays = ownDate ? Set.of(start.getDayOfMonth()) : rule.monthDays();
        this.weekdays =
                ownWeekday ? Set.of(new RecurrenceParts.Weekday(Days.weekday(start), 0)) : Set.copyOf(rule.weekdays());
        this.anyWeekdays = weekdays.isEmpty() ? Bits.range(0, 6) : weekdayBits(weekdays.stream());
    }

    boolean takesFromStart() {
        return takesFromStart;
    }

    private static long weekdayBits(Stream<RecurrenceParts.Weekday> days) {
        return days.mapToLong(day -> 1L << day.day()).reduce(0, (some, more) -> some | more);
    }

    @Override
    public long inMonth(LocalDate first) {
        long matching = matching(first);
        if (matching == 0 || rule.positions().isEmpty()) {
            return matching;
        }
        long picked = 0;
        for (long rest = matching; rest != 0; ) {
            LocalDate from = periodOf(first.withDayOfMonth(Bits.firstFrom(rest, 0)));
            LocalDate to = from.plus(1, rule.unit());
            // A week or a year reaches into other months, whose days take places too.
            int place = count(from, first);
            int size = count(from, to);
            long end = to.toEpochDay() - first.toEpochDay();
            for (; rest != 0 && Bits.firstFrom(rest, 0) <= end; rest &= rest - 1) {
                picked |= isAt(rule.positions(), ++place, size) ? Long.lowestOneBit(rest) : 0;
            }
        }
        return picked;
    }

    private LocalDate periodOf(LocalDate date) {
        return switch (rule.unit()) {
            case YEARS -> date.withDayOfYear(1);
            case MONTHS -> date.withDayOfMonth(1);
            default -> date.with(TemporalAdjusters.previousOrSame(rule.weekStart()));
        };
    }

    /** The matching days from one date to just before another. */
    private int count(LocalDate from, LocalDate to) {
        int count = 0;
        for (LocalDate day = from; day.isBefore(to); day = day.withDayOfMonth(1).plusMonths(1)) {
            long last = Math.min(31, day.getDayOfMonth() + to.toEpochDay() - day.toEpochDay() - 1);
            count += Long.bitCount(matching(day.withDayOfMonth(1)) & Bits.range(day.getDayOfMonth(), (int) last));
        }
        return count;
    }

    private long matching(LocalDate first) {
        long days = Bits.has(months, first.getMonthValue()) ? Days.onWeekdays(anyWeekdays, first) : 0;
        if (!monthDays.isEmpty()) {
            long named = 0;
            for (int place : monthDays) {
                named |= 1L << Math.max(0, place > 0 ? place : first.lengthOfMonth() + 1 + place);
            }
            days &= named;
        }
        for (long rest = days; rest != 0; rest &= rest - 1) {
            days &= matches(first.withDayOfMonth(Bits.firstFrom(rest, 0))) ? -1 : ~Long.lowestOneBit(rest);
        }
        return days;
    }

    private boolean matches(LocalDate date) {
        if (!rule.yearDays().isEmpty() && !isAt(rule.yearDays(), date.getDayOfYear(), date.lengthOfYear())) {
            return false;
        }
        if (!rule.weeks().isEmpty()) {
            // A week belongs to the year of its fourth day.
            LocalDate fourth = date.with(TemporalAdjusters.previousOrSame(rule.weekStart()))
                    .plusDays(3);
            int week = (fourth.getDayOfYear() + 6) / 7;
            if (!isAt(rule.weeks(), week, week + (fourth.lengthOfYear() - fourth.getDayOfYear()) / 7)) {
                return false;
            }
        }
        if (weekdays.isEmpty()) {
            return true;
        }
        int weekday = Days.weekday(date);
        int day = countsInYear() ? date.getDayOfYear() : date.getDayOfMonth();
        int length = countsInYear() ? date.lengthOfYear() : date.lengthOfMonth();
        return weekdays.contains(new RecurrenceParts.Weekday(weekday, 0))
                || weekdays.contains(new RecurrenceParts.Weekday(weekday, (day + 6) / 7))
                || weekdays.contains(new RecurrenceParts.Weekday(weekday, -1 - (length - day) / 7));
    }

    private boolean countsInYear() {
        return rule.unit() == YEARS && rule.months() == 0;
    }

    private static boolean isAt(Set<Integer> places, int place, int size) {
        return places.contains(place) || places.contains(place - size - 1);
    }

    @Override
    public boolean isEveryDay() {
        return months == CronDays.ALL_MONTHS
                && monthDays.isEmpty()
                && weekdays.isEmpty()
                && rule.yearDays().isEmpty()
                && rule.weeks().isEmpty()
                && rule.positions().isEmpty();
    }

    @Override
    public String description() {
        List<String> limits = new ArrayList<>();
        if (!monthDays.isEmpty()) {
            limits.add("on the " + places(monthDays) + " day of the month");
        }
        if (!rule.yearDays().isEmpty()) {
            limits.add("on the " + places(rule.yearDays()) + " day of the year");
        }
        if (!weekdays.isEmpty()) {
            limits.add("on " + weekdayNames());
        }
        StringBuilder text = new StringBuilder(limits.isEmpty() ? "on every day" : String.join(", but only ", limits));
        if (!rule.weeks().isEmpty()) {
            text.append(" in the ").append(places(rule.weeks())).append(" week of the year");
        }
        if (months != CronDays.ALL_MONTHS) {
            text.append(" in ")
                    .append(English.and(
                            Bits.stream(months).mapToObj(English::month).toList()));
        }
        if (!rule.positions().isEmpty()) {
            text.append(", but only on the ")
                    .append(places(rule.positions()))
                    .append(" of those in the ")
                    .append(English.unit(rule.unit()));
        }
        return text.toString();
    }

    private String weekdayNames() {
        List<String> names =
                new ArrayList<>(English.weekdays(weekdayBits(weekdays.stream().filter(day -> day.place() == 0))));
        rule.weekdays().stream()
                .filter(day -> day.place() != 0)
                .forEach(day -> names.add("the %s %s of the %s"
                        .formatted(
                                English.place(day.place()),
                                English.weekday(day.day()),
                                countsInYear() ? "year" : "month")));
        return English.and(names);
    }

    private static String places(Set<Integer> places) {
        return English.and(places.stream()
                .sorted(Comparator.<Integer, Boolean>comparing(place -> place < 0)
                        .thenComparing(Comparator.naturalOrder()))
                .map(English::place)
                .toList());
    }
}
