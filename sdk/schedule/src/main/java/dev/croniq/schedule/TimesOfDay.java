package dev.croniq.schedule;

import java.util.stream.IntStream;

/** Each combination of some hours, minutes and seconds, held as {@link Bits}. */
record TimesOfDay(long hours, long minutes, long seconds) {
    private static final int FEW = 6;

    static TimesOfDay at(int minuteOfDay) {
        return new TimesOfDay(1L << (minuteOfDay / 60), 1L << (minuteOfDay % 60), 1);
    }

    /** The first of these times at or after a second of the day, or -1. */
    int firstFrom(int secondOfDay) {
        int hour = secondOfDay / 3600;
        int minute = secondOfDay / 60 % 60;
        if (Bits.has(hours, hour)) {
            int second = Bits.firstFrom(seconds, secondOfDay % 60);
            if (second >= 0 && Bits.has(minutes, minute)) {
                return hour * 3600 + minute * 60 + second;
            }
            int laterMinute = Bits.firstFrom(minutes, minute + 1);
            if (laterMinute >= 0) {
                return hour * 3600 + laterMinute * 60 + Bits.firstFrom(seconds, 0);
            }
        }
        int laterHour = Bits.firstFrom(hours, hour + 1);
        return laterHour < 0 ? -1 : laterHour * 3600 + Bits.firstFrom(minutes, 0) * 60 + Bits.firstFrom(seconds, 0);
    }

    /** How many of these times come before a second, which may lie outside the day. */
    int countBefore(long secondOfDay) {
        int second = (int) Math.max(0, Math.min(Times.DAY, secondOfDay));
        int hour = second / 3600;
        int minute = second / 60 % 60;
        int perMinute = Long.bitCount(seconds);
        int count = Bits.countBelow(hours, hour) * Long.bitCount(minutes) * perMinute;
        if (Bits.has(hours, hour)) {
            count += Bits.countBelow(minutes, minute) * perMinute;
            count += Bits.has(minutes, minute) ? Bits.countBelow(seconds, second % 60) : 0;
        }
        return count;
    }

    /** Whether the description names each time. */
    boolean isFew() {
        return countBefore(Times.DAY) <= FEW;
    }

    String description() {
        if (isFew()) {
            return "at "
                    + English.and(IntStream.iterate(firstFrom(0), time -> time >= 0, time -> firstFrom(time + 1))
                            .mapToObj(English::time)
                            .toList());
        }
        int hourStep = Bits.step(hours, 24);
        if (seconds == 1 && minutes == 1 && hourStep > 0) {
            return English.every(hourStep, "hour") + " on the hour";
        }
        int minuteStep = Bits.step(minutes, 60);
        if (seconds == 1) {
            return minuteStep > 0 ? English.every(minuteStep, "minute") + duringHours() : "at " + minutesOfHours();
        }
        int secondStep = Bits.step(seconds, 60);
        if (secondStep > 0) {
            return English.every(secondStep, "second")
                    + (minuteStep == 1 ? duringHours() : " during " + minutesOfHours());
        }
        return "at " + numbered("second", seconds) + " of "
                + (minuteStep == 1 ? "every minute" + duringHours() : minutesOfHours());
    }

    private String minutesOfHours() {
        return numbered("minute", minutes) + " of "
                + (hours == Bits.range(0, 23) ? "every hour" : numbered("hour", hours));
    }

    private String duringHours() {
        int first = Bits.firstFrom(hours, 0);
        int last = first + Long.bitCount(hours) - 1;
        if (hours != Bits.range(first, last)) {
            return " during " + numbered("hour", hours);
        }
        return last - first == 23
                ? ""
                : " from " + English.time(first * 3600) + " to " + English.time(last * 3600 + 3540);
    }

    private static String numbered(String unit, long set) {
        return unit
                + (Long.bitCount(set) == 1 ? " " : "s ")
                + English.and(English.runs(Bits.stream(set), String::valueOf));
    }
}
