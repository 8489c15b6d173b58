package dev.croniq.insights;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.feature.reports.JobReport;
import dev.croniq.feature.reports.ScheduleReport;
import dev.croniq.plugin.model.CalendarDefinition;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.store.Revision;
import dev.croniq.schedule.Calendar;
import dev.croniq.schedule.ScheduleException;
import dev.croniq.schedule.Timetable;
import dev.croniq.schedule.Timetables;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A planned time of a job, as its schedules and calendars stood then.
 *
 * @param movedTo set if its day was closed, and {@code if_closed} gave it another
 * @param calendarZone set if the calendar closed it, by a zone other than the schedule's
 */
record PlannedTime(
        String scheduleId,
        Instant at,
        @Nullable String closedBy,
        @Nullable Instant movedTo,
        @Nullable ZoneId calendarZone) {

    static final String NO_CALENDAR = "there is no calendar ";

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
                        .map(slot -> of(schedule, revision, slot.at(), slot.closedBy(), null))
                        .stream())
                .min(Comparator.<PlannedTime, Boolean>comparing(slot -> slot.closedBy() != null)
                        .thenComparing(PlannedTime::at));
    }

    /** The first of the range that was moved away. */
    static Optional<PlannedTime> movedFrom(Revision revision, JobReport live, Instant from, Instant to) {
        return revision.schedules().stream()
                .filter(schedule -> schedule.ifClosed() != ScheduleDefinition.IfClosed.SKIP
                        && timetable(schedule, revision, live).isPresent())
                .flatMap(schedule -> calendar(schedule, revision)
                        .flatMap(calendar -> Timetables.movedFrom(schedule, Calendar.of(calendar), from, to))
                        .map(fire -> of(schedule, revision, fire.from(), fire.closedBy(), fire.to()))
                        .stream())
                .min(Comparator.comparing(PlannedTime::at));
    }

    /** Why a schedule could not fire at all, if its calendar was gone. */
    static Optional<String> missingCalendar(ScheduleDefinition schedule, Revision revision) {
        return schedule.enabled()
                        && schedule.calendar() != null
                        && calendar(schedule, revision).isEmpty()
                ? Optional.of(NO_CALENDAR + "'" + schedule.calendar() + "'")
                : Optional.empty();
    }

    private static PlannedTime of(
            ScheduleDefinition schedule,
            Revision revision,
            Instant at,
            @Nullable String closedBy,
            @Nullable Instant movedTo) {
        ZoneId calendarZone = calendar(schedule, revision)
                .filter(calendar -> closedBy != null && closedBy.startsWith("calendar "))
                .map(calendar -> requireNonNullElse(calendar.timezone(), ZoneOffset.UTC))
                .filter(zone ->
                        !zone.normalized().equals(Timetables.zoneOf(schedule).normalized()))
                .orElse(null);
        return new PlannedTime(
                schedule.id(), at, missingCalendar(schedule, revision).orElse(closedBy), movedTo, calendarZone);
    }

    private static Optional<CalendarDefinition> calendar(ScheduleDefinition schedule, Revision revision) {
        return revision.calendars().stream()
                .filter(calendar -> calendar.name().equals(schedule.calendar()))
                .findFirst();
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
                    schedule, calendar(schedule, revision).map(Calendar::of).orElse(null)));
        } catch (ScheduleException couldNotFire) {
            return Optional.empty();
        }
    }
}
