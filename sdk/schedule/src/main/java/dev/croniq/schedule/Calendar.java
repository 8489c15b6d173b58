package dev.croniq.schedule;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.model.CalendarDefinition;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** A compiled calendar: open where every {@code include} matches and no {@code exclude} does. Safe to share. */
public final class Calendar {
    private static final int MOST_RULES = 10_000;
    private static final int LONGEST_TEXT = 1_000_000;

    private final String name;
    private final ZoneId zone;
    private final List<Rule> rules;
    private final boolean namesWeekdays;
    private final Days openDays = new OpenDays();
    private final Gate wholeGate;
    private final Gate hoursGate;

    private Calendar(String name, ZoneId zone, List<Rule> rules) {
        this.name = name;
        this.zone = zone;
        // Holidays come last: they cost the most, and are not looked up for a month that is already closed.
        this.rules = rules.stream()
                .sorted(Comparator.comparing(rule -> rule.selection() instanceof Holidays))
                .toList();
        this.namesWeekdays = rules.stream().anyMatch(rule -> rule.selection() instanceof Rule.Weekly);
        BitSet minutes = new BitSet();
        minutes.set(0, Window.MINUTES);
        List<Window> windows = new ArrayList<>();
        for (Rule rule : rules) {
            if (rule.selection() instanceof Rule.Hours hours) {
                minutes.andNot(hours.closedMinutes());
                windows.add(hours.window());
            }
        }
        this.wholeGate = new Gate(zone.getRules(), openDays, minutes, windows, this::whyClosed);
        this.hoursGate = new Gate(zone.getRules(), CronDays.EVERY_DAY, minutes, windows, this::whyOutOfHours);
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
                        selection instanceof Holidays holidays ? holidays.warning().stream() : Stream.empty())
                .distinct()
                .toList();
    }

    /** Names the rule or holiday that closes the whole day, if any does. */
    public Optional<String> closedBy(LocalDate date) {
        return rules.stream()
                .filter(rule -> !Bits.has(rule.openDays(date.withDayOfMonth(1)), date.getDayOfMonth()))
                .findFirst()
                .map(rule -> rule.reason(date));
    }

    private String whyClosed(LocalDate date, int minute) {
        return closedBy(date)
                .map(reason -> "calendar " + name + ": " + reason)
                .orElseGet(() -> whyOutOfHours(date, minute));
    }

    private String whyOutOfHours(LocalDate date, int minute) {
        Rule closing =
                rules.stream().filter(rule -> rule.closes(minute)).findFirst().orElseThrow();
        return "calendar " + name + ": " + closing.reason(date);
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
}
