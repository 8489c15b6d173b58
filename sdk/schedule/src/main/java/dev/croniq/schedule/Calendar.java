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
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A compiled calendar: open where every {@code include} matches and no {@code exclude} does. Safe to share. */
public final class Calendar {
    static final int MOST_RULES = 10_000;
    private static final int MOST_EFFORT = 2_000_000;
    private static final Pattern STATEMENT = Pattern.compile("#.*|((?:\"[^\"]*+\"|[^;#])++)");
    private static final Pattern EVENT = Pattern.compile("(?i)\\h*+(include|exclude)\\h++event\\b");
    private static final Pattern WORD = Pattern.compile("\"([^\"]*+)\"|[^\\h,]++");
    private static final int LONGEST_TEXT = 1_000_000;

    private final String name;
    private final ZoneId zone;
    private final List<Rule> rules;
    private final boolean namesWeekdays;
    private final Days openDays = new OpenDays();
    private final Gate wholeGate;
    private final Gate hoursGate;
    private final List<Gate> eventGates;

    private Calendar(String name, ZoneId zone, List<Rule> rules) {
        this.eventGates = rules.stream()
                .map(Rule::selection)
                .<Gate>flatMap(selection ->
                        selection instanceof Events events && events.hasTimes() ? Stream.of(events) : Stream.empty())
                .toList();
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
        this.wholeGate = new ClockGate(zone.getRules(), openDays, minutes, windows, this::whyClosed);
        this.hoursGate = new ClockGate(zone.getRules(), CronDays.EVERY_DAY, minutes, windows, this::whyOutOfHours);
    }

    /** @throws ScheduleException naming the line of the first bad rule */
    public static Calendar of(CalendarDefinition definition) {
        if (definition.rules().length() > LONGEST_TEXT) {
            throw ScheduleException.rules("the rules are longer than the limit of " + LONGEST_TEXT + " characters");
        }
        Reading reading = new Reading(definition.name(), requireNonNullElse(definition.timezone(), ZoneOffset.UTC));
        List<String> lines = definition.rules().lines().toList();
        for (int line = 0; line < lines.size(); line++) {
            try {
                statements(lines.get(line)).forEach(reading::add);
            } catch (ScheduleException e) {
                // An event's fault names the event, and its line may be one that nobody wrote.
                boolean placed = lines.size() == 1 || e.getMessage().startsWith("the event");
                throw placed ? e : ScheduleException.rules("line " + (line + 1) + ": " + e.getMessage());
            }
        }
        return reading.calendar();
    }

    /** The rules of a text one by one, without its comments. */
    public static List<String> statements(String rules) {
        return rules.lines()
                .flatMap(line -> STATEMENT.matcher(line).results())
                .map(found -> found.group(1))
                .filter(statement ->
                        statement != null && !Vocabulary.words(statement).isEmpty())
                .toList();
    }

    /** The usual text of an {@code event} rule, or none if this is another kind. */
    public static Optional<String> eventRule(String statement) {
        return event(statement)
                .map(rule -> rule.getKey() + " " + rule.getValue().text());
    }

    /** @param words those after {@code event} */
    public static String eventText(List<String> words) {
        return CalendarEvent.parse(words).text();
    }

    /** By {@code include} or {@code exclude}. */
    private static Optional<Map.Entry<String, CalendarEvent>> event(String statement) {
        Matcher head = EVENT.matcher(statement);
        if (!head.lookingAt()) {
            return Optional.empty();
        }
        List<String> words = WORD.matcher(statement.substring(head.end()))
                .results()
                .map(word -> requireNonNullElse(word.group(1), word.group()))
                .toList();
        return Optional.of(Map.entry(head.group(1).toLowerCase(Locale.ROOT), CalendarEvent.parse(words)));
    }

    /** @throws ScheduleException unless the text is one good rule, such as {@code exclude annual 12-25} */
    public static void checkRule(String rule) {
        Rule.parse(Vocabulary.words(rule));
    }

    /** The rules so far. Its events are gathered, since those that it includes are alternatives. */
    private static final class Reading {
        private final String name;
        private final ZoneId zone;
        private final List<Rule> rules = new ArrayList<>();
        private final List<EventSeries> included = new ArrayList<>();
        private final List<EventSeries> excluded = new ArrayList<>();
        private long effort;

        Reading(String name, ZoneId zone) {
            this.name = name;
            this.zone = zone;
        }

        void add(String statement) {
            event(statement)
                    .ifPresentOrElse(
                            rule -> add(rule.getValue(), rule.getKey().equals("include") ? included : excluded),
                            () -> rules.add(Rule.parse(Vocabulary.words(statement))));
            if (rules.size() + included.size() + excluded.size() > MOST_RULES) {
                throw ScheduleException.rules(
                        "a calendar has at most " + MOST_RULES + " rules; one can list many dates");
            }
        }

        private void add(CalendarEvent event, List<EventSeries> into) {
            EventSeries series = new EventSeries(event, zone);
            into.add(series);
            effort += series.effort();
            if (effort > MOST_EFFORT) {
                throw event.refusal("with it, the calendar's events repeat more often than the limit allows; give those"
                        + " that repeat for ever an end");
            }
        }

        Calendar calendar() {
            addEvents(true, included);
            // Apart, since whole days must close no time of a business day in another zone.
            excluded.stream()
                    .collect(Collectors.partitioningBy(series -> series.event().allDay()))
                    .values()
                    .forEach(some -> addEvents(false, some));
            return new Calendar(name, zone, rules);
        }

        private void addEvents(boolean include, List<EventSeries> series) {
            if (!series.isEmpty()) {
                rules.add(new Events(name, zone, include, series).rule());
            }
        }
    }

    /** What is allowed, but may not be what the writer meant. */
    public List<String> warnings() {
        return rules.stream()
                .flatMap(rule -> rule.selection() instanceof Holidays holidays
                        ? holidays.warning().stream()
                        : closesForEver(rule).stream())
                .distinct()
                .toList();
    }

    private static Optional<String> closesForEver(Rule rule) {
        LocalDate far = LocalDate.of(Days.LAST_YEAR - 1, 1, 1);
        return rule.selection() instanceof Events && !rule.include() && (rule.openDays(far) & Days.all(far)) == 0
                ? Optional.of("an event closes every day, for ever (" + rule.reason(far) + "); give it an end")
                : Optional.empty();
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

    /** For the events that take up only a part of a day. */
    List<Gate> eventGates() {
        return eventGates;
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
