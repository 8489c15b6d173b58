package dev.croniq.croniqfile;

import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.DirectiveTable;
import dev.croniq.plugin.model.CalendarDefinition;
import dev.croniq.schedule.Calendar;
import dev.croniq.schedule.IcsFile;
import dev.croniq.schedule.ScheduleException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Compiles {@code calendar} blocks. The schedule package reads their rules. */
final class CalendarCompiler {
    private final Inliner inliner;
    private final Report report;
    private final List<CalendarDefinition> definitions = new ArrayList<>();
    private final Map<String, Optional<Calendar>> calendars = new LinkedHashMap<>();

    CalendarCompiler(Inliner inliner, Report report) {
        this.inliner = inliner;
        this.report = report;
    }

    List<CalendarDefinition> definitions() {
        return List.copyOf(definitions);
    }

    /** By name. A faulty calendar is empty, so that its jobs get no second error. */
    Map<String, Optional<Calendar>> calendars() {
        return calendars;
    }

    void add(String name, Directive block, @Nullable ZoneId defaultZone) {
        calendars.put(name, Optional.empty());
        List<Directive> written = new ArrayList<>();
        BiFunction<CalendarDefinition, Directive, CalendarDefinition> rule = (calendar, directive) -> {
            written.add(directive);
            return calendar;
        };
        int faultsBefore = report.faults();
        CalendarDefinition zoned = DirectiveTable.<CalendarDefinition>of("a calendar")
                .on("timezone", (calendar, directive) -> calendar.withTimezone(Values.zone(directive)))
                .on("include", rule)
                .on("exclude", rule)
                .read(block.children(), new CalendarDefinition("dsl:" + name, name, defaultZone, ""), report);
        List<String> rules = new ArrayList<>();
        ZoneId zone = Objects.requireNonNullElse(zoned.timezone(), ZoneOffset.UTC);
        written.forEach(directive -> report.attempt(() -> rules.addAll(rulesOf(directive, zone))));
        if (report.faults() > faultsBefore) {
            return;
        }
        CalendarDefinition definition = zoned.withRules(String.join("\n", rules));
        definitions.add(definition);
        Calendar compiled = Values.at(block.position(), () -> Calendar.of(definition));
        calendars.put(name, Optional.of(compiled));
        compiled.warnings().forEach(warning -> report.warning(block.position(), warning, null));
        if (definition.timezone() == null) {
            report.warning(
                    block.position(),
                    "this calendar has no time zone, so its days are those of UTC",
                    "say which is meant, here or in defaults: timezone UTC");
        }
    }

    private List<String> rulesOf(Directive rule, ZoneId zone) {
        List<String> words = rule.texts();
        if (words.get(0).equalsIgnoreCase("ics")) {
            return eventsOf(rule, zone);
        }
        if (words.get(0).equalsIgnoreCase("event")) {
            return List.of(rule.keyword() + " "
                    + Values.at(rule.position(), () -> Calendar.eventText(words.subList(1, words.size()))));
        }
        return List.of(Values.checked(rule, rule.keyword() + " " + rule.phrase(), Calendar::checkRule));
    }

    private List<String> eventsOf(Directive rule, ZoneId zone) {
        List<Sources.File> files = inliner.calendarFiles(rule.position());
        if (rule.values().size() != 2 || files == null) {
            throw rule.error(
                    "'ics' is written out, and takes one path",
                    "write %s ics \"closures.ics\"".formatted(rule.keyword()));
        }
        List<String> rules = new ArrayList<>();
        for (Sources.File file : files) {
            // Only its own name, so that a calendar is the same wherever its files are checked out.
            String name = file.path().replaceFirst("(?s).*[/\\\\]", "");
            try {
                IcsFile.Contents contents = IcsFile.read(name, file.text(), zone);
                contents.rules().forEach(event -> rules.add(rule.keyword() + " " + event));
                contents.warnings().forEach(text -> report.warning(rule.position(), file.name() + ": " + text, null));
            } catch (ScheduleException e) {
                throw rule.values().get(1).error(file.name() + ": " + e.getMessage(), null);
            }
        }
        if (!files.isEmpty() && rules.isEmpty() && rule.keyword().equals("include")) {
            throw rule.error("this includes no event, so the calendar would never open", "add events to the file");
        }
        return rules;
    }
}
