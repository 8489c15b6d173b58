package dev.croniq.croniqfile;

import static dev.croniq.croniqfile.JobDraft.onJob;

import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.DirectiveTable;
import dev.croniq.plugin.language.Problems;
import dev.croniq.plugin.model.DeadLetterPolicy;
import dev.croniq.plugin.model.Durations;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.RetryPolicy;
import dev.croniq.schedule.Windows;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/** What {@code defaults} and {@code job} blocks may hold. */
final class JobDirectives {
    private static final Pattern DECIMAL = Pattern.compile("-?(\\d{1,9}(\\.\\d{0,17})?|\\.\\d{1,17})");
    private static final String RESERVED_METADATA = "__";

    private static final DirectiveTable<RetryPolicy> RETRY = DirectiveTable.<RetryPolicy>of("retry")
            .on("max_attempts", (retry, d) -> retry.withMaxAttempts(d.positiveInteger()))
            .on("base", (retry, d) -> retry.withBase(d.duration()))
            .on("cap", (retry, d) -> retry.withCap(d.duration()))
            .on("step", (retry, d) -> retry.withStep(d.duration()))
            .on("delay", (retry, d) -> retry.withDelay(d.duration()))
            .on("jitter", (retry, d, problems) -> retry.withJitter(jitter(d.plain(), problems)));

    private static final DirectiveTable<DeadLetterPolicy> DEAD_LETTER = DirectiveTable.<DeadLetterPolicy>of(
                    "dead_letter")
            .on("enabled", (policy, d) -> policy.withEnabled(d.flag()))
            .on("retention", (policy, d) -> policy.withRetention(d.durationOrNone()))
            .on(
                    "operator_hint",
                    (policy, d) -> policy.withOperatorHint(d.value().text()))
            .on("replay_max_age", (policy, d) -> policy.withReplayMaxAge(Values.optionalDuration(d)));

    private static final Duration USUAL_GRACE = Duration.ofMinutes(10);

    private static final DirectiveTable<Duration> EXTERNAL =
            DirectiveTable.<Duration>of("external").on("grace", (grace, d) -> d.duration());

    static final DirectiveTable<JobDraft> DEFAULTS = DirectiveTable.<JobDraft>of("defaults")
            .on("timezone", (draft, d) -> draft.withTimezone(Values.zone(d)))
            .on("spread", (draft, d) -> draft.withSpread(Values.optionalDuration(d)))
            .on("timeout", onJob((job, d) -> job.withTimeout(d.durationOrNone())))
            .on("execution_mode", onJob((job, d) -> job.withMode(d.oneOf(Job.Mode.class))))
            .on("catch_up", onJob((job, d) -> job.withCatchUp(d.oneOf(Job.CatchUp.class))))
            .on("queue_ttl", onJob((job, d) -> job.withQueueTtl(Values.optionalDuration(d))))
            .on("max_queue_depth", onJob((job, d) -> job.withMaxQueueDepth(d.positiveInteger())))
            .on("keep_last", onJob((job, d) -> job.withKeepLast(d.positiveInteger())))
            .on("priority", onJob((job, d) -> job.withPriority(d.oneOf(Job.Priority.class))))
            .on("overlap", onJob((job, d) -> job.withOverlap(d.oneOf(Job.Overlap.class))))
            .on("retry", JobDirectives::retry)
            .on("dead_letter", JobDirectives::deadLetter);

    static final DirectiveTable<JobDraft> JOB = withSchedules(DEFAULTS.in("a job"))
            .on("description", onJob((job, d) -> job.withDescription(d.value().text())))
            .on("tags", onJob((job, d) -> job.withTags(Values.plus(job.tags(), d.texts(), d))))
            .on("metadata", JobDirectives::metadata)
            .on("window", (draft, d) -> draft.withWindow(window(d)))
            .on("runner", (draft, d, problems) -> draft.withJob(RunnerDirectives.read(draft.job(), d, problems)))
            .on("singleton", onJob((job, d) -> job.withOverlap(d.flag() ? Job.Overlap.QUEUE : Job.Overlap.ALLOW)))
            .on("max_concurrent", onJob((job, d) -> job.withMaxConcurrent(d.positiveInteger())))
            .on("concurrency_group", onJob((job, d) -> job.withGroup(d.text())))
            .on("coalesce", onJob((job, d) -> job.withCoalesce(coalesce(d))))
            .on("run_on_register", onJob((job, d) -> job.withRunOnRegister(d.flag())))
            .on("external", JobDirectives::external)
            .on("paused", onJob((job, d) -> job.withStartsPaused(d.flag())));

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
        RetryPolicy policy = draft.job().retry();
        boolean none = draft.retryNone()
                && directive.children().stream().noneMatch(d -> d.keyword().equals("max_attempts"));
        if (directive.block() == null || !directive.values().isEmpty()) {
            none = directive.oneOf("exponential", "linear", "fixed", "none").equals("none");
            policy = none ? policy : policy.withStrategy(directive.oneOf(RetryPolicy.Strategy.class));
        }
        policy = RETRY.read(directive.children(), policy, problems);
        if (!none
                && policy.strategy() != RetryPolicy.Strategy.FIXED
                && policy.base().compareTo(policy.cap()) > 0) {
            problems.warning(
                    directive.position(),
                    "every retry waits %s at most, since 'cap' is below 'base'"
                            .formatted(Durations.format(policy.cap())),
                    "raise 'cap'");
        }
        return draft.withJob(draft.job().withRetry(policy)).withRetryNone(none);
    }

    private static double jitter(Directive directive, Problems problems) {
        if (!DECIMAL.matcher(directive.text()).matches()) {
            throw directive
                    .value()
                    .error("'%s' is not a number".formatted(directive.text()), "write 0 to 1, such as 0.25");
        }
        double jitter = Double.parseDouble(directive.text());
        if (jitter < 0 || jitter > 1) {
            problems.warning(directive.position(), "jitter is held within 0 and 1", "write 0.25 for 25%");
        }
        return Math.max(0, Math.min(1, jitter));
    }

    private static JobDraft deadLetter(JobDraft draft, Directive directive, Problems problems) {
        Job job = draft.job();
        return draft.withJob(job.withDeadLetter(DEAD_LETTER.read(directive.onlyBlock(), job.deadLetter(), problems)));
    }

    private static JobDraft external(JobDraft draft, Directive directive, Problems problems) {
        boolean bare = directive.block() == null && directive.values().isEmpty();
        Duration grace = EXTERNAL.read(bare ? List.of() : directive.onlyBlock(), USUAL_GRACE, problems);
        if (grace.toSeconds() < 1) {
            throw directive.error("no ping can come within less than a second", "write external { grace 10m }");
        }
        return draft.withJob(draft.job().withExternal(new Job.External(grace)));
    }

    private static JobDraft metadata(JobDraft draft, Directive directive, Problems problems) {
        Job job = draft.job();
        return draft.withJob(job.withMetadata(Values.entries(job.metadata(), directive, problems, entry -> {
            if (entry.name().startsWith(RESERVED_METADATA)) {
                throw entry.error("metadata keys that start with '__' are reserved", "choose another key");
            }
        })));
    }

    private static String window(Directive directive) {
        return Values.checked(directive, directive.phrase(), Windows::check);
    }

    private static Job.Coalesce coalesce(Directive directive) {
        if (directive.values().isEmpty()) {
            return Job.Coalesce.TRIGGERS;
        }
        directive.oneOf("schedule");
        return Job.Coalesce.TRIGGERS_AND_FIRES;
    }
}
