package dev.croniq.croniqfile;

import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.DirectiveTable;
import dev.croniq.plugin.model.CalendarDefinition;
import dev.croniq.schedule.Calendar;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Compiles {@code calendar} blocks. The schedule package reads their rules. */
final class CalendarCompiler {
    private final Report report;
    private final List<CalendarDefinition> definitions = new ArrayList<>();
    private final Map<String, Optional<Calendar>> calendars = new LinkedHashMap<>();

    CalendarCompiler(Report report) {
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
        List<String> rules = new ArrayList<>();
        BiFunction<CalendarDefinition, Directive, CalendarDefinition> rule = (calendar, directive) -> {
            rules.add(Values.checked(directive, directive.keyword() + " " + directive.phrase(), Calendar::checkRule));
            return calendar;
        };
        int faultsBefore = report.faults();
        CalendarDefinition definition = DirectiveTable.<CalendarDefinition>of("a calendar")
                .on("timezone", (calendar, directive) -> calendar.withTimezone(Values.zone(directive)))
                .on("include", rule)
                .on("exclude", rule)
                .read(block.children(), new CalendarDefinition("dsl:" + name, name, defaultZone, ""), report)
                .withRules(String.join("\n", rules));
        if (report.faults() > faultsBefore) {
            return;
        }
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
}
