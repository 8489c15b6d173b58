package dev.croniq.croniqfile;

import static java.util.Objects.requireNonNull;

import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.DirectiveTable;
import dev.croniq.plugin.language.Problems;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.JobSetting;
import dev.croniq.plugin.model.JobSettings;
import dev.croniq.plugin.model.RateLimit;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The directives that follow from the declarations of a job's settings. */
final class SettingDirectives {
    private static final Pattern DECIMAL = Pattern.compile("-?(\\d{1,9}(\\.\\d{0,17})?|\\.\\d{1,17})");
    private static final String RESERVED = "__";

    private SettingDirectives() {}

    /** Adds the settings that stand directly in a job, under their names in the API. */
    static DirectiveTable<JobDraft> direct(DirectiveTable<JobDraft> start, Predicate<JobSetting> wanted) {
        DirectiveTable<JobDraft> table = start;
        for (JobSetting setting : JobSettings.ALL) {
            if (setting.path().size() == 1 && wanted.test(setting)) {
                table = table.on(
                        setting.name(), (draft, d, problems) -> draft.withJob(read(setting, draft.job(), d, problems)));
            }
        }
        return table;
    }

    /** The settings in one part of a job, such as {@code retry}, under their own names. */
    static DirectiveTable<Job> block(String name) {
        DirectiveTable<Job> table = DirectiveTable.of(name);
        for (JobSetting setting : JobSettings.ALL) {
            // A block's choice stands before its braces.
            if (setting.storedAt().get(0).equals(name) && !setting.name().equals("retry.strategy")) {
                table = table.on(setting.storedAt().get(1), (job, d, problems) -> read(setting, job, d, problems));
            }
        }
        return table;
    }

    private static String link(Directive.Value value) {
        try {
            return HttpParts.checkLink(value.text());
        } catch (IllegalArgumentException e) {
            throw value.error(String.valueOf(e.getMessage()), null);
        }
    }

    @SuppressWarnings("unchecked") // Lists and pairs hold texts.
    private static Job read(JobSetting setting, Job job, Directive directive, Problems problems) {
        Directive d = setting.kind() == JobSetting.Kind.PAIRS ? directive : directive.plain();
        Object value = switch (setting.kind()) {
            case TEXT ->
                setting.name().equals("runbook") ? link(d.value()) : d.value().text();
            case SIZE -> Values.size(d);
            case RATE ->
                Values.at(
                        d.position(),
                        () -> RateLimit.parse(String.join(" ", d.texts())).toString());
            case FLAG -> d.flag();
            case COUNT -> d.positiveInteger();
            case FRACTION -> fraction(d, problems);
            case DURATION -> setting.takesNone() ? d.durationOrNone() : d.duration();
            case CHOICE -> setting.choice(d.value().oneOf(setting.choices()));
            case LIST -> Values.plus((List<String>) requireNonNull(setting.of(job)), d.texts(), d);
            case PAIRS ->
                Values.entries((Map<String, String>) requireNonNull(setting.of(job)), d, problems, entry -> {
                    if (entry.name().startsWith(RESERVED)) {
                        throw entry.error(
                                d.keyword() + " keys that start with '__' are reserved", "choose another key");
                    }
                });
            case COMMAND -> throw new IllegalArgumentException("a command is read from its runner block");
        };
        return setting.set(job, value);
    }

    private static double fraction(Directive directive, Problems problems) {
        if (!DECIMAL.matcher(directive.text()).matches()) {
            throw directive
                    .value()
                    .error("'%s' is not a number".formatted(directive.text()), "write 0 to 1, such as 0.25");
        }
        double share = Double.parseDouble(directive.text());
        if (share < 0 || share > 1) {
            problems.warning(
                    directive.position(), directive.keyword() + " is held within 0 and 1", "write 0.25 for 25%");
        }
        return Math.max(0, Math.min(1, share));
    }
}
