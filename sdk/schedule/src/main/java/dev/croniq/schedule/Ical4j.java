package dev.croniq.schedule;

import dev.croniq.plugin.Texts;
import java.io.IOException;
import java.io.StringReader;
import java.time.DayOfWeek;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Supplier;
import net.fortuna.ical4j.data.CalendarParserImpl;
import net.fortuna.ical4j.data.ContentHandler;
import net.fortuna.ical4j.data.ParserException;
import net.fortuna.ical4j.data.UnfoldingReader;
import net.fortuna.ical4j.model.Recur;
import net.fortuna.ical4j.model.WeekDay;

/**
 * All that we ask of iCal4j: its two parsers. Its calendar model is left alone, since that registers time zones with the
 * whole JVM and may fetch them from the network. Nothing of it is loaded before one of these methods is called.
 */
final class Ical4j {
    private static final int DEEPEST = 8;

    private Ical4j() {}

    /** @throws IllegalArgumentException with the cause, if the rule is malformed */
    static RecurrenceParts rule(String text) {
        return linked(() -> Rules.parse(text));
    }

    /** The {@code VCALENDAR}s of a file. */
    static List<IcsComponent> calendars(String text) {
        return linked(() -> Components.parse(text));
    }

    /** An application that brings an old iCal4j loses these forms, and not its scheduler. */
    private static <T> T linked(Supplier<T> call) {
        try {
            return call.get();
        } catch (LinkageError e) {
            throw ScheduleException.schedule("recurrence rules and calendar files need iCal4j 4, but the class path has"
                    + " another version or none (" + e + "); upgrade it, or use the artifact croniq-embedded");
        }
    }

    private static final class Rules {
        static RecurrenceParts parse(String text) {
            Recur<?> rule = new Recur<>(text, false);
            WeekDay weekStart = rule.getWeekStartDay();
            return new RecurrenceParts(
                    switch (rule.getFrequency().name()) {
                        case "SECONDLY" -> ChronoUnit.SECONDS;
                        case "MINUTELY" -> ChronoUnit.MINUTES;
                        case "HOURLY" -> ChronoUnit.HOURS;
                        case "DAILY" -> ChronoUnit.DAYS;
                        case "WEEKLY" -> ChronoUnit.WEEKS;
                        case "MONTHLY" -> ChronoUnit.MONTHS;
                        default -> ChronoUnit.YEARS;
                    },
                    Math.max(1, rule.getInterval()),
                    Math.max(0, rule.getCount()),
                    rule.getUntil(),
                    new TimesOfDay(bits(rule.getHourList()), bits(rule.getMinuteList()), bits(rule.getSecondList())),
                    rule.getDayList().stream()
                            .map(day -> new RecurrenceParts.Weekday(fromSunday(day), day.getOffset()))
                            .distinct()
                            .toList(),
                    new TreeSet<>(rule.getMonthDayList()),
                    new TreeSet<>(rule.getYearDayList()),
                    new TreeSet<>(rule.getWeekNoList()),
                    bits(rule.getMonthList().stream()
                            .map(month -> month.getMonthOfYear())
                            .toList()),
                    new TreeSet<>(rule.getSetPosList()),
                    weekStart == null ? DayOfWeek.MONDAY : DayOfWeek.SUNDAY.plus(fromSunday(weekStart)));
        }

        private static int fromSunday(WeekDay day) {
            return Objects.requireNonNull(WeekDay.getDayOfWeek(day)).getValue() % 7;
        }

        private static long bits(List<Integer> numbers) {
            return numbers.stream().mapToLong(number -> 1L << number).reduce(0, (some, more) -> some | more);
        }
    }

    private static final class Components implements ContentHandler {
        private final List<IcsComponent> calendars = new ArrayList<>();
        private final Deque<IcsComponent> open = new ArrayDeque<>();
        private final Map<String, String> parameters = new HashMap<>();
        private String value = "";

        static List<IcsComponent> parse(String text) {
            Components components = new Components();
            try {
                new CalendarParserImpl(true).parse(new UnfoldingReader(new StringReader(text), true), components);
            } catch (IOException | ParserException e) {
                throw ScheduleException.rules(
                        "it is cut short or damaged: " + Texts.cut(String.valueOf(e.getMessage()), 200));
            }
            return components.calendars;
        }

        @Override
        public void startCalendar() {
            open.push(IcsComponent.empty("VCALENDAR"));
        }

        @Override
        public void endCalendar() {
            calendars.add(open.pop());
        }

        @Override
        public void startComponent(String name) {
            if (open.size() >= DEEPEST) {
                throw new IllegalArgumentException("its parts are nested deeper than the limit of " + DEEPEST);
            }
            IcsComponent component = IcsComponent.empty(name);
            open.element().parts().add(component);
            open.push(component);
        }

        @Override
        public void endComponent(String name) {
            open.pop();
        }

        @Override
        public void startProperty(String name) {
            parameters.clear();
        }

        @Override
        public void parameter(String name, String text) {
            parameters.put(name.toUpperCase(Locale.ROOT), text.replace("\"", ""));
        }

        @Override
        public void propertyValue(String text) {
            value = text.strip();
        }

        @Override
        public void endProperty(String name) {
            open.element()
                    .properties()
                    .add(new IcsComponent.Property(name.toUpperCase(Locale.ROOT), Map.copyOf(parameters), value));
        }
    }
}
