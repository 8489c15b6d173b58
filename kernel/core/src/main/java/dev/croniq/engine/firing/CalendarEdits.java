package dev.croniq.engine.firing;

import dev.croniq.engine.queue.Arrival;
import dev.croniq.engine.state.ActiveSchedule;
import dev.croniq.engine.state.Fingerprint;
import dev.croniq.engine.state.Journal;
import dev.croniq.engine.state.Kind;
import dev.croniq.engine.state.Stored;
import dev.croniq.engine.state.Time;
import dev.croniq.plugin.model.CalendarDefinition;
import dev.croniq.plugin.model.Execution.Origin;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.model.Skip;
import dev.croniq.plugin.store.Cursor;
import dev.croniq.schedule.Crossing;
import dev.croniq.schedule.ScheduleException;
import dev.croniq.schedule.Timetable;
import dev.croniq.schedule.Timetable.Slot;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps an edit of a calendar from losing or doubling a fire whose day that calendar chooses. */
public final class CalendarEdits {
    private final Time time;
    private final Journal journal;
    private final SchedulePlans plans;
    private final Admission admission;

    /** By name, as such schedules last saw them. They are stored, since a file may change while the server is down. */
    private final Map<String, CalendarDefinition> seen = new HashMap<>();

    private final Map<String, CalendarDefinition> before = new HashMap<>();

    public CalendarEdits(Time time, Journal journal, SchedulePlans plans, Admission admission, Stored stored) {
        this.time = time;
        this.journal = journal;
        this.plans = plans;
        this.admission = admission;
        stored.each(Kind.SEEN_CALENDAR, CalendarDefinition.class, seen::put);
    }

    /** @param cursor where the schedule stood before it was planned anew */
    public void carryOver(ActiveSchedule active, @Nullable Cursor cursor) {
        ScheduleDefinition schedule = active.definition.value();
        CalendarDefinition calendar = plans.calendarOf(schedule);
        if (calendar == null || active.next == null || active.event != null || !choosesDays(schedule)) {
            return;
        }
        CalendarDefinition old = earlier(calendar);
        if (old == null
                || cursor == null
                || cursor.fingerprint() == active.cursor().fingerprint()
                || cursor.fingerprint() != Fingerprint.of(schedule.underFirstKey(), old)) {
            return;
        }
        for (Crossing fire : crossings(schedule, old, calendar)) {
            if (fire.to().isAfter(time.wall())) {
                passIfRun(active, fire, cursor.lastFiredAt());
            } else if (!active.isSettled(fire.from())) {
                makeUp(active, fire);
            }
        }
    }

    private static boolean choosesDays(ScheduleDefinition schedule) {
        return !schedule.expression().equals(ScheduleDefinition.CUSTOM) && Crossing.isPossibleFor(schedule);
    }

    /** The calendar as it was before its last edit. */
    private @Nullable CalendarDefinition earlier(CalendarDefinition calendar) {
        CalendarDefinition last = seen.put(calendar.name(), calendar);
        if (!calendar.equals(last)) {
            journal.save(Kind.SEEN_CALENDAR, calendar.name(), calendar);
            before.compute(calendar.name(), (name, older) -> last);
        }
        return before.get(calendar.name());
    }

    private List<Crossing> crossings(ScheduleDefinition schedule, CalendarDefinition old, CalendarDefinition edited) {
        try {
            return Crossing.all(schedule, plans.compiled(old), plans.compiled(edited), time.wall());
        } catch (ScheduleException couldNotFire) {
            return List.of();
        }
    }

    private void passIfRun(ActiveSchedule active, Crossing fire, @Nullable Instant lastFired) {
        if (lastFired != null && !fire.from().isAfter(lastFired) && !active.isSettled(fire.to())) {
            active.settleAhead(fire.to());
            skip(active, fire.to(), "it fired at %s already, before its calendar changed".formatted(fire.from()));
        }
    }

    /** Its new time has passed, so it keeps the old one if that is open, or else runs at once if it may. */
    private void makeUp(ActiveSchedule active, Crossing fire) {
        Timetable gates = plans.gates(active.definition.value());
        Job job = active.job.job();
        if (isOpen(gates, fire.from()) && SkipCause.toJob(active, new Slot(fire.from(), null)) == null) {
            active.settleAhead(fire.from());
            admission.enqueueEverywhere(active.job, Arrival.at(Origin.SCHEDULE, fire.from(), active.id()));
        } else if (isOpen(gates, time.wall())
                && !active.job.isExternal()
                && job.catchUp() != Job.CatchUp.NONE
                && (job.catchUpWithin() == null
                        || fire.to().plus(job.catchUpWithin()).isAfter(time.wall()))) {
            SkipCause cause = SkipCause.toJob(active, new Slot(time.wall(), null));
            admission.admit(active, Arrival.at(Origin.CATCH_UP, fire.to(), active.id()), cause);
        } else {
            skip(active, fire.to(), "its calendar moved it here only after this time had passed");
        }
    }

    private static boolean isOpen(Timetable gates, Instant at) {
        return gates.next(at.minusSeconds(1)).filter(open -> !open.isAfter(at)).isPresent();
    }

    private void skip(ActiveSchedule active, Instant at, String detail) {
        SkipCause cause = new SkipCause(Skip.Reason.CLOSED, detail);
        admission.skip(active, active.job.whole, new Timetable.Span(at, at, 1), cause);
    }
}
