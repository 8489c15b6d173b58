package dev.croniq.feature.reports;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.JobSettings;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.JobSources;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.operations.Jobs.Standing;
import dev.croniq.plugin.operations.ManagedBy;
import dev.croniq.schedule.EventSchedule;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Jobs as callers see them. */
public final class JobViews {
    private static final Duration OVERDUE_AFTER = Duration.ofSeconds(30);

    private JobViews() {}

    /** Null unless a file defines it. */
    public static @Nullable String sourceOf(JobReport report) {
        return report.definition().inFile()
                ? Objects.requireNonNullElse(report.job().source(), JobSources.SERVER)
                : null;
    }

    public static Jobs.JobView of(JobReport report, Caller caller, Secrets secrets, @Nullable String owner) {
        Job job = new MaskedCommands(secrets).shownTo(caller, report.job());

        Jobs.Pause pause = report.pause();
        return new Jobs.JobView(
                job.key(),
                pause == null,
                pause,
                report.managedBy(),
                sourceOf(report),
                report.code() == null ? null : report.code().application(),
                job.routing().within(),
                owner,
                JobSettings.of(job),
                report.state() == null ? null : secrets.maskValues(report.state()),
                report.schedules().stream().map(ScheduleViews::summary).toList(),
                report.nextFire().orElse(null),
                report.waiting(),
                report.running(),
                report.definition().createdAt(),
                report.definition().updatedAt(),
                report.version());
    }

    /**
     * The schedules that a save asks for. An answer that is sent back without its version asks for none: its list may be
     * out of date, and would then delete what was added since.
     */
    public static @Nullable List<Jobs.ScheduleEdit> schedulesAskedBy(Jobs.Save save, Optional<JobReport> job) {
        List<Jobs.ScheduleEdit> given = save.schedules();
        if (given == null || save.ifMatch() != null || !save.settings().containsKey("created_at")) {
            return given;
        }
        List<Jobs.ScheduleEdit> asRead = job.stream()
                .flatMap(found -> found.schedules().stream())
                .map(ScheduleViews::summary)
                .map(one -> new Jobs.ScheduleEdit(one.triggerId(), one.cronExpression(), null, null, null, null))
                .toList();
        if (!given.equals(asRead)) {
            throw OperationException.invalidValue(
                    "schedules",
                    "are not the job's present ones; leave them out, or to change them, send only the fields that change");
        }
        return null;
    }

    /** A save cannot set a job's state or pause, so those may come only as they were read. */
    public static void requireAsRead(Map<String, @Nullable Object> fields, Optional<JobReport> job, Secrets secrets) {
        Object state = fields.get("state");
        Map<String, String> present =
                job.map(JobReport::state).map(secrets::maskValues).orElse(null);
        if (fields.containsKey("state") && !Objects.equals(state, present)) {
            throw OperationException.invalidValue(
                    "state", "is set by the job's runs, and at first by /v1/jobs/register; leave it out here");
        }
        if (fields.get("pause") != null && job.map(JobReport::pause).isEmpty() && !fields.containsKey("is_active")) {
            throw OperationException.invalidValue("pause", "is set by POST /v1/jobs/{job_key}/deactivate");
        }
    }

    public static Standing standing(JobReport job, Instant now) {
        List<ScheduleReport> schedules = job.schedules();
        Instant next = job.nextFire().orElse(null);
        return new Standing(
                job.job().key(),
                status(job, next),
                next,
                schedules.stream()
                        .map(schedule -> schedule.cursor().lastFiredAt())
                        .filter(Objects::nonNull)
                        .max(Comparator.naturalOrder())
                        .orElse(null),
                schedules.stream()
                        .map(schedule -> schedule.definition().value().timezone())
                        .filter(Objects::nonNull)
                        .findFirst()
                        .map(ZoneId::getId)
                        .orElse("UTC"),
                schedules.stream()
                        .mapToLong(schedule -> schedule.cursor().fireCount())
                        .sum(),
                next != null && next.plus(OVERDUE_AFTER).isBefore(now),
                job.job().mode(),
                schedules.stream()
                        .map(ScheduleReport::fault)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null));
    }

    /** The most used first. */
    public static List<Jobs.TagCount> count(Stream<List<String>> tags) {
        return tags
                .flatMap(each -> each.stream().distinct())
                .collect(Collectors.groupingBy(tag -> tag, Collectors.counting()))
                .entrySet()
                .stream()
                .map(tag -> new Jobs.TagCount(tag.getKey(), tag.getValue()))
                .sorted(Comparator.comparingLong(Jobs.TagCount::count)
                        .reversed()
                        .thenComparing(Jobs.TagCount::tag))
                .toList();
    }

    public static ManagedBy managedBy(Defined<?> definition) {
        return definition.inFile() ? ManagedBy.DSL : ManagedBy.API;
    }

    private static Standing.Status status(JobReport job, @Nullable Instant next) {
        if (job.pause() != null) {
            return Standing.Status.PAUSED;
        }
        boolean awaitsCue = job.schedules().stream()
                .anyMatch(schedule -> schedule.fault() == null
                        && EventSchedule.of(schedule.definition().value()) != null);
        if (next != null || awaitsCue) {
            return Standing.Status.ACTIVE;
        }
        if (job.schedules().stream().allMatch(ScheduleViews::isNone)) {
            return Standing.Status.TRIGGER_ONLY;
        }
        return job.schedules().stream().anyMatch(ScheduleViews::isOn)
                ? Standing.Status.EXHAUSTED
                : Standing.Status.DISABLED;
    }
}
