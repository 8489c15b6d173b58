package dev.croniq.schedule;

import com.cronutils.model.field.constraint.FieldConstraintsBuilder;
import com.cronutils.model.field.expression.Between;
import com.cronutils.model.field.expression.Every;
import com.cronutils.model.field.expression.FieldExpression;
import com.cronutils.model.field.expression.On;
import com.cronutils.parser.FieldParser;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One field of a cron expression. cron-utils parses each item of its list; the values are counted out here, because
 * cron-utils refuses or misreads ranges that wrap and steps that are longer than the field.
 */
enum CronField {
    SECOND("second", 0, 59),
    MINUTE("minute", 0, 59),
    HOUR("hour", 0, 23),
    DATE("day-of-month", 1, 31),
    MONTH("month", 1, 12),
    WEEKDAY("weekday", 0, 6),
    YEAR("year", 1970, Days.LAST_YEAR);

    private static final FieldParser PARSER =
            new FieldParser(FieldConstraintsBuilder.instance().createConstraintsInstance());
    // The parser overlooks whatever follows a complete item, as in 1-2-3.
    private static final Pattern ITEM = Pattern.compile("(?:\\*|\\d{1,9}(?:-\\d{1,9})?)(?:/\\d{1,9})?");
    private static final Pattern STEPPED = Pattern.compile("[^/]*+/(\\d{1,9})");
    private static final Pattern NAME = Pattern.compile("[A-Z]{3,}");
    private static final Pattern HASHED = Pattern.compile("H(?:\\((\\d{1,9})-(\\d{1,9})\\))?(?:/(\\d{1,9}))?");
    private static final Pattern RELATIVE_DATE = Pattern.compile("L(?:-([12]?\\d|30))?|(\\d{1,2})W|LW");
    private static final Pattern RELATIVE_WEEKDAY = Pattern.compile("(\\d|[A-Z]{3,}?)(?:L|#([1-5]))");

    private final String label;
    private final int lowest;
    private final int highest;

    CronField(String label, int lowest, int highest) {
        this.label = label;
        this.lowest = lowest;
        this.highest = highest;
    }

    /** The items of a field's list, in upper case and with {@code ?} as {@code *}. */
    static List<String> items(String text) {
        return Vocabulary.split(text.toUpperCase(Locale.ROOT).replace('?', '*').replace(',', ' '));
    }

    long bits(String text, String jobKey) {
        if (text.equals("*")) {
            return Bits.range(lowest, highest);
        }
        // Most other fields are one number, which a cold start should not send through the parser.
        int number = Vocabulary.number(text);
        if (number >= lowest && number <= highest) {
            return 1L << number;
        }
        long[] set = {0};
        for (String item : someItems(text)) {
            expand(item, jobKey, value -> set[0] |= 1L << value);
        }
        return set[0];
    }

    BitSet values(String text, String jobKey) {
        BitSet set = new BitSet();
        someItems(text).forEach(item -> expand(item, jobKey, set::set));
        return set;
    }

    CronDays.Field days(String text, String jobKey) {
        if (text.equals("*") || text.equals("?")) {
            return this == DATE ? CronDays.ANY_DATE : CronDays.ANY_WEEKDAY;
        }
        if (Vocabulary.number(text) >= 0) {
            return new CronDays.Field(bits(text, jobKey), List.of());
        }
        long plain = 0;
        List<RelativeDay> relative = new ArrayList<>();
        for (String item : new LinkedHashSet<>(someItems(text))) {
            RelativeDay day = this == DATE ? relativeDate(item) : relativeWeekday(item);
            if (day != null) {
                relative.add(day);
            } else {
                // As in Quartz, a lone L is the last day of the week.
                plain |= bits(item.equals("L") ? "SAT" : item, jobKey);
            }
        }
        return new CronDays.Field(plain, List.copyOf(relative));
    }

    /** A step starts again in each minute, hour and so on, so a long one is far from the interval that it looks like. */
    Optional<String> stepWarning(String item) {
        Matcher stepped = STEPPED.matcher(item);
        if (this == YEAR || !stepped.matches()) {
            return Optional.empty();
        }
        int step = Integer.parseInt(stepped.group(1));
        int cycle = highest - lowest + 1;
        boolean lopsided = compareTo(HOUR) <= 0 && item.startsWith("*") && 2 * step > cycle && step < cycle;
        if (step <= cycle && !lopsided) {
            return Optional.empty();
        }
        String interval = "every %d %ss".formatted(step, this == DATE || this == WEEKDAY ? "day" : label);
        // Plain days in whole weeks would all fall on Thursdays.
        String written = interval.endsWith("days") && step % 7 == 0
                ? English.every(step / 7, "week") + " at 06:30 from 2031-05-05"
                : interval;
        String within = switch (this) {
            case SECOND -> "minute";
            case MINUTE -> "hour";
            case HOUR -> "day";
            case DATE -> "month";
            case WEEKDAY -> "week";
            case MONTH, YEAR -> "year";
        };
        return Optional.of("%s in the %s field is not %s: a step starts again each %s, so it matches %s%s"
                .formatted(
                        Vocabulary.quote(item),
                        label,
                        interval,
                        within,
                        lopsided ? "0 and " + step : "once in each",
                        this == MONTH ? "" : ". For the interval, write '%s'".formatted(written)));
    }

    /** Whether an item is a range that runs backwards, other than one that merely ends on Sunday. */
    boolean wraps(String item) {
        String numeric = withNumbers(item);
        return ITEM.matcher(numeric).matches()
                && range(PARSER.parse(numeric)) instanceof Between range
                && from(range) > to(range)
                && !(this == WEEKDAY && to(range) == 0);
    }

    private List<String> someItems(String text) {
        List<String> items = items(text);
        if (items.isEmpty()) {
            throw unreadable(text);
        }
        return items;
    }

    private @Nullable RelativeDay relativeDate(String item) {
        Matcher date = RELATIVE_DATE.matcher(item);
        if (!date.matches()) {
            return null;
        }
        if (date.group(2) != null) {
            return RelativeDay.weekdayNearest(checked(Integer.parseInt(date.group(2))));
        }
        return item.equals("LW")
                ? RelativeDay.lastWeekday()
                : RelativeDay.beforeLast(date.group(1) == null ? 0 : Integer.parseInt(date.group(1)));
    }

    private @Nullable RelativeDay relativeWeekday(String item) {
        Matcher day = RELATIVE_WEEKDAY.matcher(item);
        int number = day.matches() ? Vocabulary.number(withNumbers(day.group(1))) : -1;
        if (number < 0) {
            return null;
        }
        int weekday = checked(number) % 7;
        return day.group(2) == null
                ? RelativeDay.last(weekday)
                : RelativeDay.nth(weekday, Integer.parseInt(day.group(2)));
    }

    private void expand(String item, String jobKey, IntConsumer values) {
        String numeric = item.startsWith("H") ? hashed(item, jobKey) : withNumbers(item);
        if (!ITEM.matcher(numeric).matches()) {
            throw unreadable(item);
        }
        FieldExpression parsed = PARSER.parse(numeric);
        int step = parsed instanceof Every every ? checkedStep(every.getPeriod().getValue()) : 1;
        int from = lowest;
        int to = highest;
        if (range(parsed) instanceof Between range) {
            from = checked(from(range));
            to = checked(to(range));
        } else if (range(parsed) instanceof On on) {
            from = checked(on.getTime().getValue());
            to = parsed instanceof Every ? highest : from;
        }
        if (this == YEAR && from > to) {
            throw ScheduleException.schedule("the years " + item + " run backwards; write the earlier one first");
        }
        int cycle = highest - lowest + 1;
        for (int value = from; value <= (from > to ? to + cycle : to); value += step) {
            values.accept(lowest + (value - lowest) % cycle);
        }
    }

    private static FieldExpression range(FieldExpression item) {
        return item instanceof Every every ? every.getExpression() : item;
    }

    private static int from(Between range) {
        return (Integer) range.getFrom().getValue();
    }

    private static int to(Between range) {
        return (Integer) range.getTo().getValue();
    }

    private String withNumbers(String item) {
        if (this != MONTH && this != WEEKDAY) {
            return item;
        }
        return NAME.matcher(item).replaceAll(name -> {
            int index = Vocabulary.indexOf(this == MONTH ? English.MONTHS : English.WEEKDAYS, name.group());
            return index < 0 ? name.group() : String.valueOf(index + lowest);
        });
    }

    private String hashed(String item, String jobKey) {
        Matcher hash = HASHED.matcher(item);
        if (this == YEAR || !hash.matches()) {
            throw unreadable(item);
        }
        boolean bounded = hash.group(1) != null;
        int from = bounded ? checked(Integer.parseInt(hash.group(1))) : lowest;
        // As in Jenkins, a hashed day of the month is one that every month has.
        int to = bounded ? checked(Integer.parseInt(hash.group(2))) : this == DATE ? 28 : highest;
        if (from > to) {
            throw ScheduleException.schedule("the range of " + item + " runs backwards; write the lower value first");
        }
        if (hash.group(3) == null) {
            return String.valueOf(from + StableHash.below(to - from + 1, jobKey, label));
        }
        int step = checkedStep(Integer.parseInt(hash.group(3)));
        return (from + StableHash.below(Math.min(step, to - from + 1), jobKey, label)) + "-" + to + "/" + step;
    }

    private int checked(int value) {
        if (value < lowest || value > highestWritten()) {
            throw ScheduleException.schedule(
                    "the " + label + " field takes " + lowest + " to " + highestWritten() + ", not " + value);
        }
        return value;
    }

    private int checkedStep(int step) {
        if (step == 0) {
            throw ScheduleException.schedule("the " + label + " field has a step of 0; write 1 or more after the /");
        }
        return step;
    }

    private int highestWritten() {
        return this == WEEKDAY ? 7 : highest;
    }

    private ScheduleException unreadable(String item) {
        String more = switch (this) {
            case DATE -> ", L, L-2, LW, 15W";
            case MONTH -> ", a name (JAN)";
            case WEEKDAY -> ", a name (MON), FRIL, MON#2";
            default -> "";
        };
        return ScheduleException.schedule("the " + label + " field cannot be " + Vocabulary.quote(item)
                + "; write *, a number from " + lowest + " to " + highestWritten() + more
                + ", a range (a-b), a step (*/n) or a list of these");
    }
}
