package dev.croniq.feature.reports;

import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.JobSettings;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.operations.Jobs.Standing;
import dev.croniq.plugin.operations.ManagedBy;
import dev.croniq.schedule.EventSchedule;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Jobs as callers see them. */
public final class JobViews {
    private static final Duration OVERDUE_AFTER = Duration.ofSeconds(30);

    private JobViews() {}

    public static Jobs.JobView of(JobReport report, Caller caller, Secrets secrets) {
        Job job = new MaskedCommands(secrets).shownTo(caller, report.job());

        Jobs.Pause pause = report.pause();
        return new Jobs.JobView(
                job.key(),
                pause == null,
                pause,
                managedBy(report.definition()),
                JobSettings.of(job),
                report.state() == null ? null : secrets.maskValues(report.state()),
                report.schedules().stream().map(ScheduleViews::summary).toList(),
                report.nextFire().orElse(null),
                report.waiting(),
                report.running(),
                report.definition().createdAt(),
                report.definition().updatedAt());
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
