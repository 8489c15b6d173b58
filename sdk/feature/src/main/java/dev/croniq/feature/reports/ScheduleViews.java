package dev.croniq.feature.reports;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.operations.Schedules;
import dev.croniq.runner.common.Durations;
import dev.croniq.schedule.ScheduleException;
import dev.croniq.schedule.Timetables;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Schedules as callers see them. */
public final class ScheduleViews {
    private ScheduleViews() {}

    public static Schedules.ScheduleView of(ScheduleReport report, JobReport job) {
        ScheduleDefinition schedule = report.definition().value();
        return new Schedules.ScheduleView(
                schedule.id(),
                schedule.jobKey(),
                line(schedule),
                description(report),
                schedule.timezone(),
                schedule.calendar(),
                schedule.window(),
                schedule.notBefore(),
                schedule.notAfter(),
                schedule.enabled(),
                job.firesFrom().flatMap(report::nextFire).orElse(null),
                report.fault(),
                Stream.concat(
                                warnings(schedule).stream(),
                                Timetables.onAnotherDay(
                                        report.timetable(), report.cursor().position())
                                        .stream())
                        .toList(),
                job.managedBy(),
                report.definition().createdAt(),
                report.definition().updatedAt(),
                report.definition().version());
    }

    /** A pair that an earlier release let through can still be sent back, or switched off. */
    public static void requireNoNewTwin(JobReport job, ScheduleDefinition old, ScheduleDefinition saved) {
        job.twinOf(saved)
                .filter(twin ->
                        saved.enabled() && job.twinOf(old).filter(twin::equals).isEmpty())
                .ifPresent(twin -> {
                    throw OperationException.conflict(
                            "duplicate_schedule",
                            "the job's schedule %s is the same, so each run would be doubled; delete one of them"
                                    .formatted(twin.id()));
                });
    }

    static Jobs.ScheduleSummary summary(ScheduleReport report) {
        ScheduleDefinition schedule = report.definition().value();
        return new Jobs.ScheduleSummary(schedule.id(), line(schedule), description(report));
    }

    static boolean isOn(ScheduleReport report) {
        return report.definition().value().enabled() && report.fault() == null && !isNone(report);
    }

    static boolean isNone(ScheduleReport report) {
        return report.definition().value().expression().equalsIgnoreCase(ScheduleDefinition.DISABLED);
    }

    public static List<String> warnings(ScheduleDefinition schedule) {
        try {
            return Timetables.warnings(schedule);
        } catch (ScheduleException e) {
            // A schedule given as code has no text to warn about, and a faulty one reports its fault.
            return List.of();
        }
    }

    private static String description(ScheduleReport report) {
        if (report.fault() != null) {
            return "stopped: " + report.fault();
        }
        return report.definition().value().enabled() ? report.timetable().description() : "switched off";
    }

    private static String line(ScheduleDefinition schedule) {
        List<String> options = new ArrayList<>();
        if (schedule.ifClosed() != ScheduleDefinition.IfClosed.SKIP) {
            options.add("if_closed " + schedule.ifClosed().name().toLowerCase(Locale.ROOT));
        }
        if (schedule.daysBoth()) {
            options.add("days both");
        }
        Optional.ofNullable(schedule.spread()).ifPresent(spread -> options.add("spread " + Durations.format(spread)));
        Optional.ofNullable(schedule.notBefore()).ifPresent(time -> options.add("not_before " + time));
        Optional.ofNullable(schedule.notAfter()).ifPresent(time -> options.add("not_after " + time));
        return schedule.expression() + (options.isEmpty() ? "" : " { " + String.join("; ", options) + " }");
    }
}
