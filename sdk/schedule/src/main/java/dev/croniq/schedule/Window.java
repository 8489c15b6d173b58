package dev.croniq.schedule;

import java.time.ZoneId;
import java.time.zone.ZoneRules;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A part of the day, in minutes. It includes its start, excludes its end, and may wrap past midnight. */
record Window(int start, int end) {
    static final int MINUTES = 1440;

    /** Reads {@code 09:00..17:00} or {@code 09:00 17:00}. */
    static @Nullable Window read(String text) {
        List<String> times = Vocabulary.words(text.replace("..", " "));
        if (times.size() != 2) {
            return null;
        }
        int start = Vocabulary.minuteOfDay(times.get(0));
        int end = times.get(1).equals("24:00") ? MINUTES : Vocabulary.minuteOfDay(times.get(1));
        return start < 0 || end < 0 ? null : new Window(start, end);
    }

    static String unreadable(String text) {
        return Vocabulary.quote(text)
                + " is not a window; write two times of day, such as 09:00..17:00 or 22:00..04:00";
    }

    boolean contains(int minute) {
        return start <= end ? minute >= start && minute < end : minute >= start || minute < end;
    }

    /** The seconds from this reading of the clock until it next opens or closes. */
    int untilEdge(long reading) {
        return 1
                + Math.min(
                        Math.floorMod(start * 60L - reading - 1, Times.DAY),
                        Math.floorMod(end * 60L - reading - 1, Times.DAY));
    }

    boolean containsAny(TimesOfDay times) {
        int beforeStart = times.countBefore(start * 60L);
        int beforeEnd = times.countBefore(end * 60L);
        return start <= end ? beforeStart < beforeEnd : beforeEnd > 0 || beforeStart < times.countBefore(Times.DAY);
    }

    String description() {
        return "between " + English.time(start * 60) + " and " + English.time(end * 60);
    }

    String text() {
        return English.time(start * 60) + ".." + English.time(end * 60);
    }

    Gate in(ZoneId zone) {
        ZoneRules rules = zone.getRules();
        return new Gate() {
            @Override
            public long closedUntil(long at) {
                int second = Math.floorMod(at + ZonedTimes.offsetAt(rules, at), Times.DAY);
                return contains(second / 60)
                        ? at
                        : Gate.after(rules, at, Math.floorMod(start * 60 - second, Times.DAY));
            }

            @Override
            public long sameUntil(long at) {
                return Gate.after(rules, at, untilEdge(at + ZonedTimes.offsetAt(rules, at)));
            }

            @Override
            public String closedBy(long at) {
                return "outside the window " + text();
            }
        };
    }
}
