package dev.croniq.schedule;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the calendar events of systemd's timers: {@code [weekdays] [year-]month-day [hour:minute[:second]] [zone]}. */
final class OnCalendar {
    private static final Map<String, String> SHORTHANDS = Map.ofEntries(
            Map.entry("minutely", "*:*"),
            Map.entry("hourly", "*:00"),
            Map.entry("daily", "00:00"),
            Map.entry("weekly", "Mon"),
            Map.entry("monthly", "*-01"),
            Map.entry("quarterly", "1,4,7,10-01"),
            Map.entry("semiannually", "1,7-01"),
            Map.entry("semi-annually", "1,7-01"),
            Map.entry("biannually", "1,7-01"),
            Map.entry("bi-annually", "1,7-01"),
            Map.entry("yearly", "01-01"),
            Map.entry("annually", "01-01"),
            Map.entry("anually", "01-01"));
    private static final Pattern DATE = Pattern.compile("(?:([^-~]+)-)?([^-~]+)([-~])([^-~]+)");
    private static final Pattern TIMESTAMP = Pattern.compile("@\\d{1,11}");
    private static final String NUMBER = "(\\d{1,9}(?:\\.\\d++)?)";
    private static final Pattern ITEM = Pattern.compile(NUMBER + "(?:\\.\\." + NUMBER + ")?(?:/" + NUMBER + ")?");
    private static final Pattern FRACTION = Pattern.compile("(?<!\\.)\\.0*+[1-9]");
    private static final long MICROS = 1_000_000;

    private OnCalendar() {}

    /** Whether text with no keyword before it is meant as one of these. No other form looks like it. */
    static boolean looksLikeOne(List<String> words) {
        String first = words.get(0);
        if (Character.isLetter(first.charAt(0))) {
            return SHORTHANDS.containsKey(first.toLowerCase(Locale.ROOT))
                    || (words.size() < 5 && Vocabulary.indexOf(English.WEEKDAYS, first.split("[-.,]", 2)[0]) >= 0);
        }
        return words.size() < 4
                && words.stream().limit(2).anyMatch(word -> word.contains(":") || word.matches("[^-]+-[^-]+[-~].+"));
    }

    static @Nullable ZoneId zone(List<String> words) {
        String last = words.get(words.size() - 1);
        return words.size() > 1 && Character.isLetter(last.charAt(0)) ? Zones.parse(last) : null;
    }

    static List<String> warnings(List<String> words) {
        return words.stream()
                .filter(word -> FRACTION.matcher(word).find())
                .map(word -> Vocabulary.quote(word) + " has parts of a second, which are dropped: fires fall on whole"
                        + " seconds")
                .toList();
    }

    static Expression parse(List<String> written) {
        List<String> words = new ArrayList<>(written.subList(0, written.size() - (zone(written) == null ? 0 : 1)));
        if (words.size() == 1) {
            String only = words.get(0);
            if (TIMESTAMP.matcher(only).matches()) {
                return new Expression.Once(Long.parseLong(only.substring(1)));
            }
            words.set(0, SHORTHANDS.getOrDefault(only.toLowerCase(Locale.ROOT), only));
        }
        long weekdays = Character.isLetter(words.get(0).charAt(0)) ? weekdays(words.remove(0)) : Bits.range(0, 6);
        String date = words.isEmpty() || words.get(0).contains(":") ? "*-*" : words.remove(0);
        Matcher parts = DATE.matcher(date);
        String[] time = (words.isEmpty() ? "0:0" : words.remove(0)).split(":", -1);
        if (!words.isEmpty() || !parts.matches() || time.length < 2 || time.length > 3) {
            throw ScheduleException.schedule(Vocabulary.quote(String.join(" ", written))
                    + " is not a systemd calendar event; write weekdays, a date, a time and a zone, in that order and"
                    + " each optional, as in 'Mon..Fri *-*-* 09:00 Europe/Vienna'");
        }
        TimesOfDay times = new TimesOfDay(
                Field.HOUR.bits(time[0]),
                Field.MINUTE.bits(time[1]),
                Field.SECOND.bits(time.length > 2 ? time[2] : "0"));
        return new Expression.WallClock(times, days(parts, weekdays), time[0].equals("*") || time[1].equals("*"));
    }

    private static Days days(Matcher date, long weekdays) {
        String years = date.group(1);
        boolean fromEnd = date.group(3).equals("~") && !date.group(4).equals("*");
        CronDays days = new CronDays(
                fromEnd ? CronDays.ANY_DATE : new CronDays.Field(Field.DAY.bits(date.group(4)), List.of()),
                new CronDays.Field(weekdays, List.of()),
                true,
                Field.MONTH.bits(date.group(2)),
                years == null || years.equals("*") ? null : Field.YEAR.values(years));
        return fromEnd ? new LastDays(Field.DAY_FROM_END.bits(date.group(4)), days) : days;
    }

    private static long weekdays(String text) {
        long days = 0;
        for (String item : text.replaceFirst(",$", "").split(",", -1)) {
            String[] ends = item.split("\\.\\.|-", -1);
            int first = Vocabulary.indexOf(English.WEEKDAYS, ends[0]);
            int last = Vocabulary.indexOf(English.WEEKDAYS, ends[ends.length - 1]);
            if (first < 0 || last < 0 || ends.length > 2) {
                throw ScheduleException.schedule(Vocabulary.quote(item) + " is not a weekday; write Mon, Mon..Fri or"
                        + " Sat,Sun, or alone one of minutely, hourly, daily, weekly, monthly, quarterly,"
                        + " semiannually and yearly");
            }
            if ((first + 6) % 7 > (last + 6) % 7) {
                throw ScheduleException.schedule("the range " + Vocabulary.quote(item)
                        + " runs backwards, since systemd's week starts on Monday; write two, as in Sat..Sun,Mon");
            }
            days |= Vocabulary.weekdays(String.join("..", ends));
        }
        return days;
    }

    private enum Field {
        YEAR("year", 1970, Days.LAST_YEAR),
        MONTH("month", 1, 12),
        DAY("day", 1, 31),
        DAY_FROM_END("day after ~", 1, 28),
        HOUR("hour", 0, 23),
        MINUTE("minute", 0, 59),
        SECOND("second", 0, 59);

        private final String label;
        private final int lowest;
        private final int highest;

        Field(String label, int lowest, int highest) {
            this.label = label;
            this.lowest = lowest;
            this.highest = highest;
        }

        long bits(String list) {
            return list.equals("*") ? Bits.range(lowest, highest) : values(list).toLongArray()[0];
        }

        BitSet values(String list) {
            BitSet values = new BitSet();
            for (String item : list.split(",", -1)) {
                add(item, values);
            }
            return values;
        }

        /** Counts in millionths, which only the seconds may have. */
        private void add(String item, BitSet values) {
            Matcher parts = ITEM.matcher(item);
            if (!parts.matches() || (this != SECOND && item.replace("..", "").contains("."))) {
                throw refusal(
                        item, "write *, a number, a range (1..5), a repetition (1/2, never */2) or a list of these");
            }
            long first = value(parts.group(1));
            long last = parts.group(2) == null ? first : value(parts.group(2));
            long step = parts.group(3) == null ? MICROS : micros(parts.group(3));
            if (last < first || step == 0) {
                throw refusal(item, step == 0 ? "a repetition is above zero" : "write the lower end of a range first");
            }
            if (parts.group(2) == null && parts.group(3) != null) {
                // Days that count from the month's end repeat towards that end.
                first = this == DAY_FROM_END ? (first - MICROS) % step + MICROS : first;
                last = this == DAY_FROM_END ? last : (highest + 1) * MICROS - 1;
                if (first + step > last) {
                    throw refusal(item, "it would not repeat even once, since a repetition starts again in each field");
                }
            }
            for (long at = first; at <= last; at += (MICROS - at % MICROS + step - 1) / step * step) {
                values.set((int) (at / MICROS));
            }
        }

        private long value(String number) {
            long value = micros(number);
            if (this == YEAR && value < 100 * MICROS) {
                value += (value < 70 * MICROS ? 2000 : 1900) * MICROS;
            }
            if (value / MICROS < lowest || value / MICROS > highest) {
                throw refusal(number, "it takes " + lowest + " to " + highest);
            }
            return value;
        }

        private static long micros(String number) {
            return new BigDecimal(number)
                    .movePointRight(6)
                    .setScale(0, RoundingMode.HALF_UP)
                    .longValue();
        }

        private ScheduleException refusal(String item, String advice) {
            return ScheduleException.schedule("the " + label + " cannot be " + Vocabulary.quote(item) + "; " + advice);
        }
    }
}
