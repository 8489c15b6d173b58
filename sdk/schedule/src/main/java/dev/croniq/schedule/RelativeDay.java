package dev.croniq.schedule;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;

/**
 * A day written with {@code L}, {@code W} or {@code #}, which cron-utils finds. It depends only on a month's length and
 * first weekday, so each of those 28 shapes is asked for once.
 */
final class RelativeDay {
    private static final byte ABSENT = -1;

    private final String description;
    private final int shortestMonth;
    private final String dayFields;
    // Threads may race to fill an entry, all with the same value.
    private final byte[] dayByShape = new byte[28];

    /** Loaded on first use, which most programs never reach. */
    private static final class Quartz {
        static final CronParser PARSER = new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.QUARTZ));
    }

    private RelativeDay(String dayFields, int shortestMonth, String description) {
        this.dayFields = dayFields;
        this.shortestMonth = shortestMonth;
        this.description = description;
    }

    static RelativeDay beforeLast(int days) {
        return days == 0
                ? new RelativeDay("L * ?", 0, "last day")
                : new RelativeDay("L-" + days + " * ?", days + 1, English.ordinal(days + 1) + " to last day");
    }

    static RelativeDay lastWeekday() {
        return new RelativeDay("LW * ?", 0, "last weekday");
    }

    static RelativeDay weekdayNearest(int day) {
        return new RelativeDay(day + "W * ?", day, "weekday nearest the " + English.ordinal(day));
    }

    static RelativeDay last(int weekday) {
        return new RelativeDay("? * " + (weekday + 1) + "L", 0, "last " + English.weekday(weekday));
    }

    static RelativeDay nth(int weekday, int nth) {
        return new RelativeDay(
                "? * " + (weekday + 1) + "#" + nth, 0, English.ordinal(nth) + " " + English.weekday(weekday));
    }

    /** Without its article, such as "last Friday". */
    String description() {
        return description;
    }

    boolean isLastDay() {
        return dayFields.startsWith("L ");
    }

    long inMonth(LocalDate first) {
        int shape = (first.lengthOfMonth() - 28) * 7 + Days.weekday(first);
        byte day = dayByShape[shape];
        if (day == 0) {
            day = find(first);
            dayByShape[shape] = day;
        }
        return day == ABSENT ? 0 : 1L << day;
    }

    private byte find(LocalDate first) {
        int length = first.lengthOfMonth();
        if (length < shortestMonth) {
            return ABSENT;
        }
        // cron-utils leaves "31W" on a Sunday that ends the month, and stops at 2099. Its months have every shape.
        String fields = dayFields.startsWith(length + "W") ? "LW * ?" : dayFields;
        LocalDate twin = LocalDate.of(2000, first.getMonth(), 1);
        while (twin.lengthOfMonth() != length || twin.getDayOfWeek() != first.getDayOfWeek()) {
            twin = twin.plusYears(1);
        }
        ZonedDateTime start = twin.atStartOfDay(ZoneOffset.UTC);
        return ExecutionTime.forCron(Quartz.PARSER.parse("0 0 12 " + fields))
                .nextExecution(start)
                .filter(found -> found.isBefore(start.plusMonths(1)))
                .map(found -> (byte) found.getDayOfMonth())
                .orElse(ABSENT);
    }
}
