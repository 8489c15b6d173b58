package dev.croniq.schedule;

import dev.croniq.plugin.model.ScheduleDefinition;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Compiles schedules. Each method throws {@link ScheduleException} for a schedule that it cannot read. */
public final class Timetables {
    private static final int SHORT_INTERVAL_SECONDS = 30;

    private Timetables() {}

    /**
     * Applies all of the definition but {@code enabled}, which is for its user to honour. A schedule that could never
     * fire is refused; one whose fires are all in the past is not.
     *
     * @param calendar the one that the definition names
     */
    public static Timetable of(ScheduleDefinition definition, @Nullable Calendar calendar) {
        Plan plan = Plan.of(definition, calendar);
        Timetable timetable = plan.timetable();
        return plan.expression() instanceof Expression.Cued cued && cued.cue() instanceof EventSchedule.FixedDelay delay
                ? new DelayTimetable(
                        delay.length(), of(EventSchedule.gates(definition), calendar), timetable.description())
                : timetable;
    }

    public static Timetable of(Schedule schedule) {
        return schedule instanceof Timetable timetable ? timetable : new CustomTimetable(schedule);
    }

    /** The first time of the range, ends included, that the schedule names and its calendar moves to another day. */
    public static Optional<MovedFire> movedFrom(
            ScheduleDefinition definition, @Nullable Calendar calendar, Instant first, Instant last) {
        return Plan.of(definition, calendar).movedFrom(first, last);
    }

    /** What is allowed, but may not be what the writer meant. */
    public static List<String> warnings(ScheduleDefinition definition) {
        return warnings(definition, true);
    }

    /** @param keepsHistory false for a job that is ephemeral or has {@code keep_last} */
    public static List<String> warnings(ScheduleDefinition definition, boolean keepsHistory) {
        Source source = Source.of(definition.expression());
        Expression expression = source.compile(definition, null);
        List<String> warnings = new ArrayList<>();
        if (source.form() == Source.Form.CRON) {
            warnings.addAll(CronText.of(source.words()).warnings(definition.hashed(), definition.daysBoth()));
        }
        if (source.form() == Source.Form.ONCALENDAR) {
            warnings.addAll(OnCalendar.warnings(source.words()));
        }
        if (expression instanceof Expression.WallClock clock
                && clock.days() instanceof PeriodicDays days
                && !days.countsBusinessDays()) {
            days.firstEmptyMonth()
                    .ifPresent(month -> warnings.add(English.month(month.getMonthValue()) + " " + month.getYear()
                            + " has no such day, so it gets no fire; for the end of a month, write 'on the last day'"
                            + " or 'on the last friday'"));
        }
        long seconds = expression instanceof Expression.Anchored anchored ? anchored.seconds() : Long.MAX_VALUE;
        if (expression instanceof Expression.Interval interval) {
            seconds = interval.seconds();
            AnchoredIntervals.warning(interval, definition).ifPresent(warnings::add);
        }
        if (keepsHistory && seconds < SHORT_INTERVAL_SECONDS) {
            warnings.add("this fires " + English.every(seconds) + ", and an interval under 30 seconds fills the"
                    + " history quickly; consider an ephemeral job or keep_last");
        }
        return warnings;
    }

    /** A warning for a schedule whose calendar, in its own zone, opens or closes a time of the coming year by another day. */
    public static Optional<String> onAnotherDay(Timetable timetable, Instant now) {
        return timetable instanceof PlannedTimetable planned ? TwoZones.warning(planned.plan(), now) : Optional.empty();
    }

    /** A warning for a schedule that goes on, but is closed at all its times from now on. */
    public static Optional<String> closedForGood(Timetable timetable, Instant now) {
        return timetable
                .nextSlot(now)
                .filter(slot -> slot.closedBy() != null && timetable.next(now).isEmpty())
                .map(slot -> "this never fires again: all its times from now on are closed, the first by "
                        + slot.closedBy());
    }

    /** The keyword and the text of a systemd calendar event or a recurrence rule, which need no keyword in the API. */
    public static Optional<Map.Entry<String, String>> keywordAndText(String expression) {
        Source source = Source.of(expression);
        return source.form() == Source.Form.ONCALENDAR || source.form() == Source.Form.RRULE
                ? Optional.of(
                        Map.entry(source.form().name().toLowerCase(Locale.ROOT), String.join(" ", source.words())))
                : Optional.empty();
    }

    /** The zone that the expression names, as with {@code TZ=}, or else the definition's. */
    public static ZoneId zoneOf(ScheduleDefinition definition) {
        return Plan.of(definition, null).zone();
    }

    /** Whether the fires depend on the definition's zone. With a zone in the expression, they do not. */
    public static boolean followsWallClock(ScheduleDefinition definition) {
        return Source.of(definition.expression()).zone() == null
                && Plan.of(definition, null).followsWallClock();
    }
}
