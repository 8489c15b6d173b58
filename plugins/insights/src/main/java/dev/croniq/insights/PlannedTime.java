package dev.croniq.insights;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.feature.reports.JobReport;
import dev.croniq.feature.reports.ScheduleReport;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.store.Revision;
import dev.croniq.schedule.Calendar;
import dev.croniq.schedule.ScheduleException;
import dev.croniq.schedule.Timetable;
import dev.croniq.schedule.Timetables;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A planned time of a job, as its schedules and calendars stood then. */
record PlannedTime(String scheduleId, Instant at, @Nullable String closedBy) {

    /** The first of the range, an open one if there is any. A spread may have moved it past the end. */
    static Optional<PlannedTime> within(Revision revision, JobReport live, Instant from, Instant to) {
        return revision.schedules().stream()
                .flatMap(schedule -> timetable(schedule, revision, live)
                        .flatMap(timetable -> timetable.nextSlot(from.minusMillis(1)))
                        .filter(slot -> !slot.at()
                                .isAfter(
                                        from.equals(to)
                                                ? to
                                                : to.plus(requireNonNullElse(schedule.spread(), Duration.ZERO))))
                        .map(slot -> new PlannedTime(schedule.id(), slot.at(), slot.closedBy()))
                        .stream())
                .min(Comparator.<PlannedTime, Boolean>comparing(slot -> slot.closedBy() != null)
                        .thenComparing(PlannedTime::at));
    }

    /** The schedules in plain English. */
    static List<String> describe(Revision revision, JobReport live) {
        return revision.schedules().stream()
                .flatMap(schedule -> timetable(schedule, revision, live).stream())
                .map(Timetable::description)
                .toList();
    }

    private static Optional<Timetable> timetable(ScheduleDefinition schedule, Revision revision, JobReport live) {
        if (!schedule.enabled()) {
            return Optional.empty();
        }
        // Code cannot be stored, so of such a schedule only the present form is known.
        if (schedule.expression().equals(ScheduleDefinition.CUSTOM)) {
            return live.schedules().stream()
                    .filter(report -> report.definition().value().id().equals(schedule.id()))
                    .map(ScheduleReport::timetable)
                    .findFirst();
        }
        try {
            return Optional.of(Timetables.of(
                    schedule,
                    revision.calendars().stream()
                            .filter(calendar -> calendar.name().equals(schedule.calendar()))
                            .findFirst()
                            .map(Calendar::of)
                            .orElse(null)));
        } catch (ScheduleException couldNotFire) {
            return Optional.empty();
        }
    }
}
