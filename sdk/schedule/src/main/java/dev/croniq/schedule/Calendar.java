package dev.croniq.schedule;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.model.CalendarDefinition;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A compiled calendar: open where every {@code include} matches and no {@code exclude} does. Safe to share. */
public final class Calendar {
    private static final int MOST_RULES = 10_000;
    private static final int LONGEST_TEXT = 1_000_000;

    private final String name;
    private final ZoneId zone;
    private final ZoneRules zoneRules;
    private final List<Rule> rules;
    private final boolean namesWeekdays;
    private final BitSet openMinutes = new BitSet(Window.MINUTES);
    private final Days openDays = new OpenDays();
    private final Gate wholeGate = new CalendarGate(true);
    private final Gate hoursGate = new CalendarGate(false);

    private Calendar(String name, ZoneId zone, List<Rule> rules) {
        this.name = name;
        this.zone = zone;
        this.zoneRules = zone.getRules();
        // Holidays come last: they cost the most, and are not looked up for a month that is already closed.
        this.rules = rules.stream()
                .sorted(Comparator.comparing(rule -> rule.selection() instanceof Rule.OnHolidays))
                .toList();
        this.namesWeekdays = rules.stream().anyMatch(rule -> rule.selection() instanceof Rule.Weekly);
        openMinutes.set(0, Window.MINUTES);
        rules.stream()
                .filter(rule -> rule.selection() instanceof Rule.Hours)
                .forEach(rule -> IntStream.range(0, Window.MINUTES)
                        .filter(minute -> !rule.allows(minute))
                        .forEach(openMinutes::clear));
    }

    /** @throws ScheduleException naming the line of the first bad rule */
    public static Calendar of(CalendarDefinition definition) {
        if (definition.rules().length() > LONGEST_TEXT) {
            throw ScheduleException.rules("the rules are longer than the limit of " + LONGEST_TEXT + " characters");
        }
        List<Rule> rules = new ArrayList<>();
        List<String> lines = definition.rules().lines().toList();
        for (int line = 0; line < lines.size(); line++) {
            try {
                addRules(lines.get(line), rules);
            } catch (ScheduleException e) {
                throw lines.size() == 1 ? e : ScheduleException.rules("line " + (line + 1) + ": " + e.getMessage());
            }
        }
        return new Calendar(definition.name(), requireNonNullElse(definition.timezone(), ZoneOffset.UTC), rules);
    }

    /** @throws ScheduleException unless the text is one good rule, such as {@code exclude annual 12-25} */
    public static void checkRule(String rule) {
        Rule.parse(Vocabulary.words(rule));
    }

    private static void addRules(String line, List<Rule> rules) {
        int comment = line.indexOf('#');
        for (String statement : (comment < 0 ? line : line.substring(0, comment)).split(";", -1)) {
            List<String> words = Vocabulary.words(statement);
            if (!words.isEmpty()) {
                rules.add(Rule.parse(words));
            }
            if (rules.size() > MOST_RULES) {
                throw ScheduleException.rules(
                        "a calendar has at most " + MOST_RULES + " rules; one can list many dates");
            }
        }
    }

    /** What is allowed, but may not be what the writer meant. */
    public List<String> warnings() {
        return rules.stream()
                .map(Rule::selection)
                .flatMap(selection ->
                        selection instanceof Rule.OnHolidays days ? days.holidays().warning().stream() : Stream.empty())
                .distinct()
                .toList();
    }

    /** Names the rule or holiday that closes the whole day, if any does. */
    public Optional<String> closedBy(LocalDate date) {
        return ruleClosing(date).map(rule -> rule.reason(date));
    }

    private Optional<Rule> ruleClosing(LocalDate date) {
        return rules.stream()
                .filter(rule -> !Bits.has(rule.openDays(date.withDayOfMonth(1)), date.getDayOfMonth()))
                .findFirst();
    }

    String name() {
        return name;
    }

    ZoneId zone() {
        return zone;
    }

    /** Whether a rule says which days of the week are open. */
    boolean namesWeekdays() {
        return namesWeekdays;
    }

    /** The days that the rules leave open, windows aside. */
    Days openDays() {
        return openDays;
    }

    Gate gate() {
        return wholeGate;
    }

    /** The windows alone, for a schedule that picks open days itself. */
    Gate hoursGate() {
        return hoursGate;
    }

    private final class OpenDays implements Days {
        private final Map<LocalDate, Long> byMonth = new ConcurrentHashMap<>();

        @Override
        public long inMonth(LocalDate first) {
            return byMonth.computeIfAbsent(first, this::applyRules);
        }

        private long applyRules(LocalDate first) {
            long open = Days.all(first);
            for (int index = 0; index < rules.size() && open != 0; index++) {
                open &= rules.get(index).openDays(first);
            }
            return open;
        }

        @Override
        public String description() {
            return "when calendar " + name + " is open";
        }
    }

    private final class CalendarGate implements Gate {
        private final boolean closesDays;

        CalendarGate(boolean closesDays) {
            this.closesDays = closesDays;
        }

        @Override
        public long closedUntil(long at) {
            long reading = at + ZonedTimes.offsetAt(zoneRules, at);
            long today = Math.floorDiv(reading, Times.DAY);
            int minute = openMinutes.nextSetBit(Math.floorMod(reading, Times.DAY) / 60);
            long earliest = minute < 0 ? today + 1 : today;
            long day = closesDays ? openDays.firstFrom(earliest) : earliest;
            if (day == Times.NONE || openMinutes.isEmpty()) {
                return Times.NONE;
            }
            long opening = day * Times.DAY + 60L * (day == today ? minute : openMinutes.nextSetBit(0));
            return Gate.after(zoneRules, at, Math.max(0, opening - reading));
        }

        @Override
        public long sameUntil(long at) {
            long reading = at + ZonedTimes.offsetAt(zoneRules, at);
            int wait = Times.DAY - Math.floorMod(reading, Times.DAY);
            for (Rule rule : rules) {
                if (rule.selection() instanceof Rule.Hours hours) {
                    wait = Math.min(wait, hours.window().untilEdge(reading));
                }
            }
            return Gate.after(zoneRules, at, wait);
        }

        @Override
        public String closedBy(long at) {
            long reading = at + ZonedTimes.offsetAt(zoneRules, at);
            LocalDate date = LocalDate.ofEpochDay(Math.floorDiv(reading, Times.DAY));
            int minute = Math.floorMod(reading, Times.DAY) / 60;
            return (closesDays ? ruleClosing(date) : Optional.<Rule>empty())
                    .or(() ->
                            rules.stream().filter(rule -> !rule.allows(minute)).findFirst())
                    .map(rule -> "calendar " + name + ": " + rule.reason(date))
                    .orElseThrow();
        }
    }
}
