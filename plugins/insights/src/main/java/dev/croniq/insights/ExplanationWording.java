package dev.croniq.insights;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.feature.reports.Backfilling;
import dev.croniq.feature.reports.Chain;
import dev.croniq.feature.reports.ChainStep;
import dev.croniq.feature.reports.JobReport;
import dev.croniq.feature.reports.Maintenance;
import dev.croniq.feature.reports.Obstacle;
import dev.croniq.feature.reports.PlannedRun;
import dev.croniq.feature.reports.ScheduleReport;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.Skip;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Explanations.Reason;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.store.Revision;
import dev.croniq.runner.common.Durations;
import dev.croniq.schedule.EventSchedule;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts what became of a job into words, with what to do next. Times are shown in the zone of its schedule. */
record ExplanationWording(JobReport job, Instant now, Chain chain, Caller caller) {
    private static final DateTimeFormatter WEEKDAY_AND_TIME =
            DateTimeFormatter.ofPattern("EEEE yyyy-MM-dd HH:mm", Locale.ENGLISH);
    private static final String MEND_CALENDAR = "Create that calendar, or take it off the schedule.";

    DraftExplanation of(Execution execution, @Nullable Obstacle obstacle) {
        String run = (execution.overrides().backfillId() == null ? "The run for " : "The backfill for ")
                + time(execution.scheduledFor());
        Execution.Claim claim = execution.claim();
        Execution.Outcome outcome = execution.outcome();
        DraftExplanation draft;
        if (outcome != null) {
            draft = ended(run, execution, outcome);
        } else if (claim != null) {
            draft = DraftExplanation.of(
                    Reason.RUNNING,
                    "%s has been running%s since %s.".formatted(run, place(execution), time(claim.at())),
                    logs(execution));
        } else {
            draft = waiting(run, execution, obstacle);
        }
        return draft.withScheduledFor(execution.scheduledFor()).withExecution(execution);
    }

    /** Adds how late the first and the last attempt started. */
    DraftExplanation withLateness(DraftExplanation draft, Execution first, Execution last, List<Holdup> holdups) {
        Lateness lateness = new Lateness(holdups, this::time);
        Stream<String> starts = Stream.of(first, last)
                .distinct()
                .flatMap(execution ->
                        lateness.of(execution, last.attempt() == 1 ? "It" : "Attempt " + execution.attempt()).stream());
        String late = Stream.concat(lateness.ofArrival(first).stream(), starts).collect(Collectors.joining(" "));
        return late.isEmpty() ? draft : draft.and(late);
    }

    DraftExplanation closed(PlannedTime slot) {
        return withCalendarZone(skipped(slot.at(), Skip.Reason.CLOSED, slot.closedBy()), slot);
    }

    /** @param there what became of the new time */
    DraftExplanation moved(PlannedTime slot, Instant to, DraftExplanation there) {
        String message = "The fire of %s %s moved to %s: %s."
                .formatted(time(slot.at()), slot.at().isAfter(now) ? "is" : "was", time(to), slot.closedBy());
        return withCalendarZone(
                        new DraftExplanation(Reason.CLOSED, message, there.nextStep(), slot.at(), there.execution()),
                        slot)
                .and(there.message());
    }

    private static DraftExplanation withCalendarZone(DraftExplanation draft, PlannedTime slot) {
        ZoneId zone = slot.calendarZone();
        return zone == null
                ? draft
                : draft.and("The calendar goes by its own zone, %s, where that is %s."
                        .formatted(
                                zone.normalized().equals(ZoneOffset.UTC) ? "UTC" : zone,
                                WEEKDAY_AND_TIME.format(slot.at().atZone(zone))));
    }

    DraftExplanation skipped(Instant at, Skip skip) {
        DraftExplanation draft = skipped(at, skip.reason(), skip.detail());
        return skip.count() == 1
                ? draft
                : draft.and("That held for %d fires in a row, from %s to %s."
                        .formatted(skip.count(), time(skip.from()), time(skip.to())));
    }

    DraftExplanation skipped(Instant at, Skip.Reason reason, @Nullable String detail) {
        String fire = "The fire of %s %s skipped".formatted(time(at), at.isAfter(now) ? "will be" : "was");
        String why = detail == null ? "" : " (" + detail + ")";
        String backfill = at.isAfter(now) || job.job().external() != null
                ? null
                : makeUp(at, reason == Skip.Reason.INCOMPLETE ? detail : null);

        DraftExplanation draft = switch (reason) {
            case CLOSED ->
                DraftExplanation.of(
                        Reason.CLOSED,
                        "%s: %s.".formatted(fire, detail),
                        why.contains(PlannedTime.NO_CALENDAR)
                                ? MEND_CALENDAR
                                : "If it should run at such times, change its calendar or window.");
            case PAUSED ->
                DraftExplanation.of(
                        Reason.PAUSED,
                        "%s: the job was paused by %s.".formatted(fire, detail),
                        job.pause() == null ? backfill : resume());
            case MAINTENANCE ->
                DraftExplanation.of(Reason.MAINTENANCE, "%s for maintenance%s.".formatted(fire, why), backfill);
            case MISSED ->
                DraftExplanation.of(
                        Reason.SERVER_DOWN,
                        "%s: the server was down or its clock jumped, and %s."
                                .formatted(fire, requireNonNullElse(detail, "catch_up left this fire out")),
                        backfill);
            case OVERLAP ->
                DraftExplanation.of(
                        Reason.OVERLAP,
                        "%s: an earlier run had not ended%s.".formatted(fire, why),
                        "To have such fires wait instead, give the job 'overlap queue'.");
            case QUEUE_FULL ->
                DraftExplanation.of(
                        Reason.QUEUE_FULL,
                        "%s: its queue was full%s.".formatted(fire, why),
                        why.contains(Skip.NO_MEMORY)
                                ? "Start runners for the jobs with long queues, or raise the server's -Xmx."
                                : "Start a runner for the job, or raise its max_queue_depth.");
            case RETIRED ->
                DraftExplanation.of(
                        Reason.RETIRED,
                        "%s: the job was retired, since it was missing from its file or code.".formatted(fire),
                        backfill);
            case INCOMPLETE ->
                DraftExplanation.of(Reason.WAITING_FOR_JOBS, "%s: %s.".formatted(fire, detail), backfill);
            case COALESCED ->
                DraftExplanation.of(
                        Reason.COALESCED,
                        "%s: it was merged into a run that was already waiting%s.".formatted(fire, why),
                        null);
        };
        return draft.withScheduledFor(at);
    }

    /**
     * A step has no slots of its own, so it is made up for through the first jobs of its chain.
     *
     * @param lack what an incomplete round lacks; it names the job, or else all are meant
     */
    private @Nullable String makeUp(Instant at, @Nullable String lack) {
        PlannedRun own = new PlannedRun(key(), at);
        List<PlannedRun> inputs = chain.inputsOf(own);
        if (inputs.isEmpty() && lack != null) {
            return "Replay or trigger the job that it lacks, and this step follows.";
        }
        if (inputs.isEmpty()
                && job.schedules().stream()
                        .allMatch(schedule ->
                                EventSchedule.of(schedule.definition().value()) != null)) {
            return trigger();
        }
        List<PlannedRun> named = inputs.stream()
                .filter(input ->
                        lack != null && (lack.startsWith(input.job() + " ") || lack.endsWith(" " + input.job())))
                .toList();
        String commands = (lack == null ? List.of(own) : named.isEmpty() ? inputs : named)
                .stream()
                        .flatMap(run -> chain.upTo(run).stream()
                                .filter(first -> chain.inputsOf(first).isEmpty())
                                .limit(1))
                        .filter(first -> caller.mayUse(first.job()))
                        .distinct()
                        .map(first -> "croniq backfill %s --from %s --to %2$s".formatted(first.job(), time(first.at())))
                        .collect(Collectors.joining("; "));
        return commands.isEmpty()
                ? "To make up for it, backfill the jobs before it."
                : "To make up for it: " + commands;
    }

    /** @param before what is known of that time without the backfill */
    DraftExplanation inBackfill(DraftExplanation before, Instant at, Backfilling backfill) {
        boolean held = !backfill.heldBy().isEmpty();
        String message = "The backfill %s has yet to run the job for %s.%s"
                .formatted(
                        backfill.id(),
                        time(at),
                        held ? " It is held by the pause of %s.".formatted(String.join(", ", backfill.heldBy())) : "");
        String nextStep = held
                ? "To let it go on: croniq resume " + backfill.heldBy().get(0)
                : "To see its progress: croniq backfill " + backfill.jobKey();
        if (before.scheduledFor() != null) {
            return before.and(message).withNextStep(nextStep);
        }
        Reason waiting = backfill.jobKey().equals(key()) ? Reason.WAITING_FOR_LIMIT : Reason.WAITING_FOR_JOBS;
        return new DraftExplanation(held ? Reason.PAUSED : waiting, message, nextStep, at, null);
    }

    DraftExplanation ofEarlierJob(DraftExplanation draft) {
        return draft.and("That was an earlier job with this key: the present one was created at %s."
                .formatted(time(job.definition().createdAt())));
    }

    /** What keeps every fire from starting now. */
    Optional<DraftExplanation> stopped(Maintenance maintenance) {
        Jobs.Pause pause = job.pause();
        if (pause != null) {
            String until = pause.until() == null ? "" : ", until " + time(pause.until());
            return Optional.of(DraftExplanation.of(
                    Reason.PAUSED,
                    "The job was paused by %s at %s%s%s."
                            .formatted(
                                    pause.by(),
                                    time(pause.since()),
                                    until,
                                    pause.reason() == null ? "" : " (" + pause.reason() + ")"),
                    resume()));
        }
        Instant since = maintenance.activeSince(now);
        if (since != null) {
            String note = maintenance.note() == null ? "" : " (" + maintenance.note() + ")";
            return Optional.of(DraftExplanation.of(
                    Reason.MAINTENANCE,
                    "Maintenance has been on since %s%s.".formatted(time(since), note),
                    "End the maintenance."));
        }
        return job.schedules().stream()
                .map(ScheduleReport::fault)
                .filter(Objects::nonNull)
                .findFirst()
                .map(fault -> DraftExplanation.of(
                        Reason.NOT_SCHEDULED,
                        "A schedule of the job cannot fire: %s.".formatted(fault),
                        "Mend that schedule."));
    }

    DraftExplanation upcoming(Instant at, Maintenance maintenance) {
        Jobs.Pause pause = job.pause();
        if (pause != null && (pause.until() == null || at.isBefore(pause.until()))) {
            return skipped(at, Skip.Reason.PAUSED, pause.by());
        }
        return maintenance.activeSince(at) != null
                ? skipped(at, Skip.Reason.MAINTENANCE, maintenance.note())
                : DraftExplanation.of(Reason.NOT_DUE_YET, "The fire of %s is still to come.".formatted(time(at)), null)
                        .withScheduledFor(at);
    }

    DraftExplanation nothingYet() {
        if (job.job().mode() == Job.Mode.EPHEMERAL) {
            return ephemeral();
        }
        List<String> schedules = job.schedules().stream()
                .filter(schedule -> schedule.definition().value().enabled())
                .map(schedule -> schedule.timetable().description())
                .toList();
        return job.nextFire()
                .map(next -> DraftExplanation.of(
                                Reason.NOT_DUE_YET,
                                "The job has not been due yet; it first fires at %s.".formatted(time(next)),
                                trigger())
                        .withScheduledFor(next))
                .orElseGet(() -> DraftExplanation.of(
                        Reason.NOT_SCHEDULED,
                        "The job has not run, and no time is planned for it. It runs: %s.".formatted(list(schedules)),
                        trigger()));
    }

    DraftExplanation awaiting(List<ChainStep> steps) {
        List<String> waits = steps.stream()
                .map(step ->
                        new EventSchedule.After(step.waitingFor(), step.after().on()).description())
                .toList();
        return DraftExplanation.of(
                Reason.WAITING_FOR_JOBS,
                "The job runs next %s.".formatted(String.join(", or ", waits)),
                steps.get(0).waitingFor().stream()
                        .findFirst()
                        .map("Ask about the job before it: croniq explain %s"::formatted)
                        .orElse(null));
    }

    DraftExplanation unplanned(Instant at, List<String> schedules, Revision revision) {
        Optional<String> fault = revision.schedules().stream()
                .flatMap(schedule -> PlannedTime.missingCalendar(schedule, revision).stream())
                .findFirst();
        if (fault.isPresent()) {
            return DraftExplanation.of(
                    Reason.NOT_SCHEDULED,
                    "No fire is planned for %s, when a schedule of the job cannot fire at all: %s."
                            .formatted(time(at), fault.get()),
                    MEND_CALENDAR);
        }
        return revision.schedules().stream()
                .flatMap(schedule -> EventSchedule.jobsBefore(schedule).stream())
                .findFirst()
                .map(earlier -> DraftExplanation.of(
                        Reason.WAITING_FOR_JOBS,
                        "No run for %s released the job, which runs %s.".formatted(time(at), list(schedules)),
                        "Ask about the job before it: croniq explain %s --at %s".formatted(earlier, time(at))))
                .orElseGet(() -> DraftExplanation.of(
                        Reason.NOT_SCHEDULED,
                        "The job %s not scheduled for %s. Its schedule then: %s."
                                .formatted(at.isAfter(now) ? "is" : "was", time(at), list(schedules)),
                        "Check the time and its zone."));
    }

    DraftExplanation absent(Instant at) {
        return DraftExplanation.of(
                Reason.NOT_SCHEDULED,
                "The job did not exist at %s.".formatted(time(at)),
                "To run it for earlier times, use croniq backfill.");
    }

    DraftExplanation removed(Instant at, Instant since) {
        return absent(at)
                .withMessage("No fire was planned for %s: the job had been deleted or retired at %s."
                        .formatted(time(at), time(since)));
    }

    DraftExplanation ephemeral() {
        return DraftExplanation.of(
                Reason.NOT_RECORDED,
                "The fires of an ephemeral job are not recorded.",
                "To keep a history, make the job queued.");
    }

    DraftExplanation forgotten(Instant at, Instant keptSince) {
        return DraftExplanation.of(
                Reason.NOT_RECORDED,
                "Nothing is on record for %s: the job's history is whole only since %s."
                        .formatted(time(at), time(keptSince)),
                "To keep more, raise keep_last or the server's execution_retention.");
    }

    private DraftExplanation ended(String run, Execution execution, Execution.Outcome outcome) {
        String error =
                requireNonNullElse(outcome.error(), "").lines().findFirst().orElse("");
        String attempt = execution.attempt() == 1 ? "" : " at attempt " + execution.attempt();
        if (execution.state() == Execution.State.COMPLETED) {
            String took = outcome.durationMs() == null
                    ? ""
                    : ", in " + Durations.format(Duration.ofMillis(outcome.durationMs()));
            return DraftExplanation.of(
                    Reason.RAN, "%s succeeded%s%s%s.".formatted(run, place(execution), attempt, took), logs(execution));
        }
        if (execution.state() == Execution.State.SNOOZED) {
            return DraftExplanation.of(Reason.RAN, "%s was %s.".formatted(run, error), logs(execution));
        }
        if (execution.state() == Execution.State.CANCELLED) {
            return outcome.expired()
                    ? DraftExplanation.of(
                            Reason.EXPIRED,
                            "%s %s.".formatted(run, error),
                            "Start a runner for the job, or raise its queue_ttl.")
                    : DraftExplanation.of(Reason.CANCELLED, "%s was stopped: %s.".formatted(run, error), trigger());
        }
        return execution.claim() == null
                ? DraftExplanation.of(
                        Reason.NO_PING,
                        "%s failed: %s.".formatted(run, error),
                        "Check that the job ran on its host, and that it calls the URL of croniq ping-url " + key())
                : DraftExplanation.of(
                        Reason.RAN,
                        "%s failed%s%s: %s.".formatted(run, place(execution), attempt, error),
                        logs(execution));
    }

    private DraftExplanation waiting(String run, Execution execution, @Nullable Obstacle obstacle) {
        if (execution.origin() == Execution.Origin.EXTERNAL) {
            return DraftExplanation.of(Reason.WAITING_FOR_PING, run + " waits for its ping.", null);
        }
        if (execution.origin() == Execution.Origin.SNOOZE && execution.fireAt().isAfter(now)) {
            return DraftExplanation.of(
                    Reason.WAITING_FOR_RETRY,
                    "%s was snoozed by its handler, and goes on at %s.".formatted(run, time(execution.fireAt())),
                    "See why: croniq logs " + execution.parentId());
        }
        if (execution.fireAt().isAfter(now)) {
            return execution.attempt() == 1
                    ? DraftExplanation.of(Reason.NOT_DUE_YET, run + " is still to come.", null)
                    : DraftExplanation.of(
                            Reason.WAITING_FOR_RETRY,
                            "%s failed, and waits for attempt %d at %s."
                                    .formatted(run, execution.attempt(), time(execution.fireAt())),
                            "See why it failed: croniq logs " + execution.parentId());
        }
        if (obstacle == null) {
            return DraftExplanation.of(Reason.WAITING_FOR_RUNNER, run + " waits for a runner's next poll.", null);
        }
        String message = "%s waits: %s.".formatted(run, obstacle.sentence());
        return switch (obstacle.cause()) {
            case MAINTENANCE -> DraftExplanation.of(Reason.MAINTENANCE, message, "End the maintenance.");
            case JOB_LIMIT, GROUP_LIMIT ->
                DraftExplanation.of(
                        Reason.WAITING_FOR_LIMIT, message, "Wait for what is running, cancel it, or raise the limit.");
            case RATE_LIMIT -> DraftExplanation.of(Reason.WAITING_FOR_LIMIT, message, "Wait, or raise the limit.");
            case MISSING_SECRET ->
                DraftExplanation.of(Reason.WAITING_FOR_RUNNER, message, Concern.MISSING_SECRETS.remedy);
            case PINNED_RUNNER_AWAY ->
                DraftExplanation.of(
                        Reason.WAITING_FOR_RUNNER, message, "Start that runner, or delete it if it is gone for good.");
            case NO_RUNNER ->
                DraftExplanation.of(
                        Reason.WAITING_FOR_RUNNER,
                        message,
                        "Start a runner that may take the job, or change what the job requires.");
            case RUNNER_DRAINED ->
                DraftExplanation.of(
                        Reason.WAITING_FOR_RUNNER, message, "Let it take work again, with croniq runners resume.");
            case RUNNERS_BUSY -> DraftExplanation.of(Reason.WAITING_FOR_RUNNER, message, "Wait, or add a runner.");
        };
    }

    private static String place(Execution execution) {
        Execution.Claim claim = execution.claim();
        return claim == null || execution.origin() == Execution.Origin.EXTERNAL
                ? ""
                : " on runner '%s'".formatted(claim.runnerId());
    }

    private static String list(List<String> schedules) {
        return schedules.isEmpty() ? "never" : String.join("; ", schedules);
    }

    private static String logs(Execution execution) {
        return "Read its output: croniq logs " + execution.id();
    }

    private @Nullable String trigger() {
        return job.job().external() == null ? "To run it now: croniq trigger " + key() : null;
    }

    private String resume() {
        return "To let it fire again: croniq resume " + key();
    }

    private String key() {
        return job.job().key();
    }

    private String time(Instant time) {
        ZoneId zone = job.schedules().stream()
                .map(schedule -> schedule.definition().value().timezone())
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(ZoneOffset.UTC);
        return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                time.truncatedTo(ChronoUnit.SECONDS).atZone(zone));
    }
}
