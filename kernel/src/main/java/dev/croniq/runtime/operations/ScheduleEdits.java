package dev.croniq.runtime.operations;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.croniqfile.ScheduleLine;
import dev.croniq.engine.CustomSchedules;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.operations.Schedules;
import dev.croniq.schedule.ScheduleException;
import dev.croniq.schedule.Windows;
import dev.croniq.schedule.Zones;
import java.time.ZoneId;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Checks a change to a schedule, and gives the schedule that results. Its calendar is the engine's to check. */
final class ScheduleEdits {
    static final String DISABLED = "disabled";

    private ScheduleEdits() {}

    static ScheduleDefinition fresh(String id, String jobKey) {
        return ScheduleDefinition.of(id, jobKey, DISABLED);
    }

    /** @param lineField what the request calls the expression */
    static ScheduleLine apply(ScheduleDefinition old, Schedules.Fields edit, String lineField) {
        ScheduleDefinition gates = fresh(old.id(), old.jobKey())
                .with()
                .timezone(edit.timezone() == null ? old.timezone() : zone("timezone", edit.timezone()))
                .calendar(edit.calendar() == null ? old.calendar() : calendar(edit.calendar()))
                .window(edit.window() == null ? old.window() : window(edit.window()))
                .enabled(requireNonNullElse(edit.enabled(), old.enabled()))
                .build();
        String line = edit.cronExpression();
        if (CustomSchedules.EXPRESSION.equals(line)) {
            // The engine refuses this unless an embedding application has given the job a schedule as code.
            return new ScheduleLine(gates.withExpression(CustomSchedules.EXPRESSION), null);
        }
        if (line != null) {
            return reading(lineField, () -> ScheduleLine.parse(line, gates));
        }
        return new ScheduleLine(
                old.with()
                        .timezone(gates.timezone())
                        .calendar(gates.calendar())
                        .window(gates.window())
                        .enabled(gates.enabled())
                        .build(),
                null);
    }

    static @Nullable ZoneId zone(String field, @Nullable String text) {
        return text == null || text.isBlank() ? null : reading(field, () -> Zones.parse(Checks.name(field, text)));
    }

    /** Runs code of the schedule package, whose complaint becomes a refusal of the field. */
    static <T> T reading(String field, Supplier<T> code) {
        try {
            return code.get();
        } catch (ScheduleException e) {
            throw OperationException.invalid(e.code(), field, field + ": " + e.getMessage());
        } catch (RuntimeException bug) {
            // Reading changes nothing, so its fault need not end the term.
            throw OperationException.from(bug);
        }
    }

    private static @Nullable String calendar(String name) {
        return name.isBlank() ? null : Checks.name("calendar", name);
    }

    private static @Nullable String window(String text) {
        return text.isBlank()
                ? null
                : reading("window", () -> {
                    Windows.check(Checks.name("window", text));
                    return text;
                });
    }
}
