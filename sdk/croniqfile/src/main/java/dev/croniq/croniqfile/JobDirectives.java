package dev.croniq.croniqfile;

import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.DirectiveTable;
import dev.croniq.plugin.language.Problems;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.JobSettings;
import dev.croniq.plugin.model.RetryPolicy;
import dev.croniq.runner.common.Durations;
import dev.croniq.schedule.Window;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** What {@code defaults} and {@code job} blocks may hold: the plain settings, and what has a syntax of its own. */
final class JobDirectives {
    private static final Job.External USUAL_GRACE = new Job.External(Duration.ofMinutes(10));
    private static final Set<String> SPELT_OTHERWISE = Set.of("command", "coalesce", "starts_paused");
    private static final DirectiveTable<Job> RETRY = SettingDirectives.block("retry");
    private static final DirectiveTable<Job> DEAD_LETTER = SettingDirectives.block("dead_letter");
    private static final DirectiveTable<Job> EXTERNAL = SettingDirectives.block("external");

    static final DirectiveTable<JobDraft> DEFAULTS = SettingDirectives.direct(
                    DirectiveTable.of("defaults"), setting -> setting.about().inherited())
            .on("timezone", (draft, d) -> draft.withTimezone(Values.zone(d)))
            .on("spread", (draft, d) -> draft.withSpread(Values.optionalDuration(d)))
            .on("retry", JobDirectives::retry)
            .on(
                    "dead_letter",
                    (draft, d, problems) -> draft.withJob(DEAD_LETTER.read(d.onlyBlock(), draft.job(), problems)));

    static final DirectiveTable<JobDraft> JOB = SettingDirectives.direct(
                    withSchedules(DEFAULTS.in("a job")),
                    setting -> !setting.about().inherited() && !SPELT_OTHERWISE.contains(setting.name()))
            .on("window", (draft, d) -> draft.withWindow(Values.checked(d, d.phrase(), Window::parse)))
            .on("runner", (draft, d, problems) -> draft.withJob(RunnerDirectives.read(draft.job(), d, problems)))
            .on(
                    "singleton",
                    (draft, d) ->
                            draft.withJob(draft.job().withOverlap(d.flag() ? Job.Overlap.QUEUE : Job.Overlap.ALLOW)))
            .on("coalesce", (draft, d) -> draft.withJob(draft.job().withCoalesce(coalesce(d))))
            .on("paused", (draft, d) -> draft.withJob(draft.job().withStartsPaused(d.flag())))
            .on("external", JobDirectives::external);

    private JobDirectives() {}

    private static DirectiveTable<JobDraft> withSchedules(DirectiveTable<JobDraft> start) {
        DirectiveTable<JobDraft> table = start;
        for (String word : ScheduleLine.FIRST_WORDS) {
            table = table.on(
                    word, (draft, d, problems) -> draft.withSchedules(Values.plus(draft.schedules(), List.of(d), d)));
        }
        for (String option : List.of("calendar", "if_closed", "not_before", "not_after", "days")) {
            table = table.refuse(
                    option,
                    "'%s' is an option of a schedule".formatted(option),
                    "put it in braces on the schedule's line: every day at 06:00 { %s … }".formatted(option));
        }
        return table;
    }

    private static JobDraft retry(JobDraft draft, Directive directive, Problems problems) {
        // Any retry line asks for retries, so a command then has a handler's number of attempts to start from.
        RetryPolicy policy = JobSettings.withCommand(draft.job(), null).retry();
        boolean none = draft.retryNone()
                && directive.children().stream().noneMatch(d -> d.keyword().equals("max_attempts"));
        if (directive.block() == null || !directive.values().isEmpty()) {
            none = directive.oneOf("exponential", "linear", "fixed", "none").equals("none");
            policy = none ? policy : policy.withStrategy(directive.oneOf(RetryPolicy.Strategy.class));
        }
        policy = RETRY.read(directive.children(), draft.job().withRetry(policy), problems)
                .retry();
        if (!none
                && policy.strategy() != RetryPolicy.Strategy.FIXED
                && policy.base().compareTo(policy.cap()) > 0) {
            problems.warning(
                    directive.position(),
                    "every retry waits %s at most, since 'cap' is below 'base'"
                            .formatted(Durations.format(policy.cap())),
                    "raise 'cap'");
        }
        return draft.withJob(JobSettings.withAttempts(draft.job().withRetry(policy), policy.maxAttempts()))
                .withRetryNone(none);
    }

    private static JobDraft external(JobDraft draft, Directive directive, Problems problems) {
        boolean bare = directive.block() == null && directive.values().isEmpty();
        Job job = EXTERNAL.read(
                bare ? List.of() : directive.onlyBlock(), draft.job().withExternal(USUAL_GRACE), problems);
        if (job.external() == null || job.external().grace().toSeconds() < 1) {
            throw directive.error("no ping can come within less than a second", "write external { grace 10m }");
        }
        return draft.withJob(job);
    }

    private static Job.Coalesce coalesce(Directive directive) {
        if (directive.values().isEmpty()) {
            return Job.Coalesce.TRIGGERS;
        }
        directive.oneOf("schedule");
        return Job.Coalesce.TRIGGERS_AND_FIRES;
    }
}
