package dev.croniq.schedule;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The days that cron's date fields select.
 *
 * @param both whether a day must match both day fields, not just either
 * @param years null means all
 */
record CronDays(
        Field ofMonth,
        Field ofWeek,
        boolean both,
        long months,
        @Nullable BitSet years) implements Days {
    static final long ALL_MONTHS = Bits.range(1, 12);
    static final Field ANY_DATE = new Field(Bits.range(1, 31), List.of());
    static final Field ANY_WEEKDAY = new Field(Bits.range(0, 6), List.of());
    static final CronDays EVERY_DAY = of(ANY_DATE, ANY_WEEKDAY);

    record Field(long plain, List<RelativeDay> relative) {
        private long relativeIn(LocalDate first) {
            long days = 0;
            for (RelativeDay day : relative) {
                days |= day.inMonth(first);
            }
            return days;
        }
    }

    static CronDays of(Field ofMonth, Field ofWeek) {
        return new CronDays(ofMonth, ofWeek, true, ALL_MONTHS, null);
    }

    @Override
    public long inMonth(LocalDate first) {
        int year = first.getYear();
        if (!Bits.has(months, first.getMonthValue()) || (years != null && !years.get(year))) {
            return 0;
        }
        long byDate = (ofMonth.plain & Days.all(first)) | ofMonth.relativeIn(first);
        long byWeekday = Days.onWeekdays(ofWeek.plain, first) | ofWeek.relativeIn(first);
        return both ? byDate & byWeekday : byDate | byWeekday;
    }

    boolean anyDate() {
        return ofMonth.plain == ANY_DATE.plain;
    }

    boolean anyWeekday() {
        return ofWeek.plain == ANY_WEEKDAY.plain;
    }

    boolean anyDay() {
        return both ? anyDate() && anyWeekday() : anyDate() || anyWeekday();
    }

    @Override
    public boolean isEveryDay() {
        return anyDay() && months == ALL_MONTHS && years == null;
    }

    @Override
    public String description() {
        if (anyDay()) {
            return "on every day" + inMonths() + inYears();
        }
        return anyDate() ? "on " + weekdays() + inMonths() + inYears() : describeDates(dates());
    }

    /** @param names of the days of the month, such as "the 1st and 15th" */
    String describeDates(String names) {
        String dates = "on " + names + " of " + (months == ALL_MONTHS ? "every month" : monthNames());
        if (anyWeekday()) {
            return dates + inYears();
        }
        return both
                ? dates + inYears() + ", but only on " + weekdays()
                : dates + " and also on " + weekdays() + inMonths() + inYears();
    }

    private String inYears() {
        return years == null ? "" : " in " + English.and(English.runs(years.stream(), String::valueOf));
    }

    private String inMonths() {
        return months == ALL_MONTHS ? "" : " in " + monthNames();
    }

    private String monthNames() {
        return English.and(Bits.stream(months).mapToObj(English::month).toList());
    }

    private String dates() {
        List<String> names = new ArrayList<>(English.runs(Bits.stream(ofMonth.plain), English::ordinal));
        ofMonth.relative.forEach(day -> names.add(day.description()));
        return "the " + English.and(names);
    }

    String weekdays() {
        List<String> names = new ArrayList<>(English.weekdays(ofWeek.plain));
        ofWeek.relative.forEach(day -> names.add("the " + day.description() + " of the month"));
        return English.and(names);
    }
}
