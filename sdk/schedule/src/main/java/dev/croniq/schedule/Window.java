package dev.croniq.schedule;

import java.time.ZoneId;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;

/** A part of the day, in minutes. It includes its start, excludes its end, and may wrap past midnight. */
public record Window(int start, int end) {
    static final int MINUTES = 1440;

    /** @throws ScheduleException if the text is no window of a job, or one that is never open */
    public static Window parse(String text) {
        Window window = read(text, ScheduleException::window);
        if (window.start == window.end) {
            throw ScheduleException.window("the window " + window.text()
                    + " ends where it starts, so it is never open; to allow the whole day, leave it out");
        }
        return window;
    }

    /** Reads {@code 09:00..17:00} or {@code 09:00 17:00}. */
    static Window read(String text, Function<String, ScheduleException> refusal) {
        List<String> times = Vocabulary.words(text.replace("..", " "));
        if (times.size() == 2) {
            int start = Vocabulary.minuteOfDay(times.get(0));
            int end = times.get(1).equals("24:00") ? MINUTES : Vocabulary.minuteOfDay(times.get(1));
            if (start >= 0 && end >= 0) {
                return new Window(start, end);
            }
        }
        throw refusal.apply(Vocabulary.quote(text)
                + " is not a window; write two times of day, such as 09:00..17:00 or 22:00..04:00");
    }

    BitSet minutes() {
        BitSet minutes = new BitSet(MINUTES);
        minutes.set(Math.min(start, end), Math.max(start, end));
        if (start > end) {
            minutes.flip(0, MINUTES);
        }
        return minutes;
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
        return new ClockGate(
                zone.getRules(),
                CronDays.EVERY_DAY,
                minutes(),
                List.of(this),
                (date, minute) -> "outside the window " + text());
    }
}
