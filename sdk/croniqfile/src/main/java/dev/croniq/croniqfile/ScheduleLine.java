package dev.croniq.croniqfile;

import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.DirectiveTable;
import dev.croniq.plugin.language.Problems;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.schedule.ScheduleException;
import dev.croniq.schedule.Timetables;
import dev.croniq.schedule.Window;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A schedule as one line: {@code [ephemeral|queued] expression [{ options }]}.
 *
 * @param mode what the prefix asks for, if there is one
 */
public record ScheduleLine(ScheduleDefinition definition, Job.@Nullable Mode mode) {
    private static final List<String> PREFIXES = List.of("ephemeral", "queued");
    private static final List<String> FORMS =
            List.of("every", "cron", "oncalendar", "rrule", "once", "on", "after", "fixed_delay", "disabled");
    static final List<String> FIRST_WORDS =
            Stream.concat(FORMS.stream(), PREFIXES.stream()).toList();

    private static final int LONGEST = 4_096;
    private static final Pattern PREFIX = Pattern.compile("(?i)\\s*+(ephemeral|queued)\\s");

    static final DirectiveTable<ScheduleDefinition> OPTIONS = DirectiveTable.<ScheduleDefinition>of("a schedule")
            .on("timezone", (schedule, d) -> schedule.withTimezone(Values.zone(d)))
            .on("window", (schedule, d) -> schedule.withWindow(Values.checked(d, d.phrase(), Window::parse)))
            .on("calendar", (schedule, d) -> schedule.withCalendar(Values.name(d)))
            .on("if_closed", (schedule, d) -> schedule.withIfClosed(d.oneOf(ScheduleDefinition.IfClosed.class)))
            .on("not_before", (schedule, d) -> schedule.withNotBefore(Values.instant(d)))
            .on("not_after", (schedule, d) -> schedule.withNotAfter(Values.instant(d)))
            .on(
                    "days",
                    (schedule, d) ->
                            schedule.withDaysBoth(d.oneOf("both", "either").equals("both")))
            .on("on", ScheduleLine::withCondition)
            .on("spread", (schedule, d) -> schedule.withSpread(Values.optionalDuration(d)));

    /**
     * Reads a schedule as the API takes it: a duration, a cron expression, or a schedule line of a Croniqfile. If the
     * result names a calendar, its expression is unchecked until the caller builds its timetable with that calendar.
     *
     * @param base gives the ids, and whatever the line's options leave unsaid
     * @throws ScheduleException if the text is faulty
     */
    public static ScheduleLine parse(String text, ScheduleDefinition base) {
        if (text.length() > LONGEST || Source.firstUnstorable(text) >= 0) {
            throw ScheduleException.schedule("a schedule is plain text of at most %s characters".formatted(LONGEST));
        }
        // The expression stays clear of the lexer, for which the "#" and "," of a bare cron expression mean otherwise.
        Matcher prefix = PREFIX.matcher(text);
        Job.Mode mode = prefix.lookingAt() ? mode(prefix.group(1)) : null;
        int start = mode == null ? 0 : prefix.end();
        int end = text.contains("{") ? text.indexOf('{') : text.length();
        ScheduleDefinition definition =
                base.withExpression(text.substring(start, end).strip());
        if (end < text.length()) {
            definition = withOptions(definition, text.substring(end));
        }
        if (definition.calendar() == null) {
            Timetables.of(definition, null);
        }
        return new ScheduleLine(definition, mode);
    }

    /** Reads a directive that starts with one of the {@link #FIRST_WORDS}. It does not check the expression. */
    static ScheduleLine read(Directive line, ScheduleDefinition base, Problems problems) {
        Job.Mode mode = PREFIXES.contains(line.keyword()) ? mode(line.name()) : null;
        Directive schedule = line;
        if (mode != null) {
            Directive.Value form = line.someValues().get(0);
            schedule = new Directive(
                    form.oneOf(FORMS),
                    form.position(),
                    line.values().subList(1, line.values().size()),
                    line.block());
        }
        return new ScheduleLine(
                OPTIONS.read(line.children(), base.withExpression(expression(schedule)), problems), mode);
    }

    private static String expression(Directive schedule) {
        if (schedule.keyword().equals("cron")) {
            return "cron \"" + schedule.text() + "\"";
        }
        if (schedule.keyword().equals("oncalendar") || schedule.keyword().equals("rrule")) {
            return schedule.keyword() + " \"" + schedule.phrase() + "\"";
        }
        return schedule.values().isEmpty() ? schedule.keyword() : schedule.keyword() + " " + schedule.phrase();
    }

    private static ScheduleDefinition withCondition(ScheduleDefinition schedule, Directive on) {
        if (!schedule.expression().regionMatches(true, 0, "after ", 0, "after ".length())) {
            throw on.error("'on' is an option of 'after' only", "write after JOB { on failure }");
        }
        return schedule.withExpression(schedule.expression() + " on " + on.oneOf("success", "failure", "always"));
    }

    private static ScheduleDefinition withOptions(ScheduleDefinition definition, String block) {
        Report report = new Report();
        try {
            List<Statement> statements = Parser.parse(new Source("schedule", "options " + block), report);
            List<Directive> directives =
                    new Placeholders(new Origin.Untrusted(), Map.of(), report).resolveAll(statements);
            report.failOnErrors();
            if (directives.size() > 1) {
                throw ScheduleException.schedule("nothing may follow the options of a schedule");
            }
            ScheduleDefinition result = OPTIONS.read(directives.get(0).children(), definition, report);
            report.failOnErrors();
            return result;
        } catch (CroniqfileException e) {
            Diagnostic first = e.errors().get(0);
            throw ScheduleException.schedule(
                    first.message() + (first.suggestion() == null ? "" : "; " + first.suggestion()));
        }
    }

    private static Job.Mode mode(String prefix) {
        return Job.Mode.valueOf(prefix.toUpperCase(Locale.ROOT));
    }
}
