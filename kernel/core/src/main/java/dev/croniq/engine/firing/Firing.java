package dev.croniq.engine.firing;

import static java.util.Objects.requireNonNull;

import dev.croniq.engine.queue.Arrival;
import dev.croniq.engine.state.ActiveSchedule;
import dev.croniq.engine.state.JobEntry;
import dev.croniq.engine.state.Journal;
import dev.croniq.engine.state.Time;
import dev.croniq.feature.reports.Maintenance;
import dev.croniq.plugin.model.Execution.Origin;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.Skip.Reason;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.store.Cursor.Stretch;
import dev.croniq.schedule.Timetable;
import dev.croniq.schedule.Timetable.Slot;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Turns every slot that comes due into an execution or a recorded skip, and moves the schedule's cursor with it. */
public final class Firing {
    /** A fire that is later than this was missed, and the job's catch-up policy decides. */
    private static final Duration GRACE = Duration.ofSeconds(60);

    /** A fire that is no later than this starts without waiting to learn whether the next is due too. */
    private static final Duration ON_TIME = Duration.ofSeconds(1);

    private final Time time;
    private final Journal journal;
    private final Admission admission;
    /** Alarms by the time they are set for. Many share a second, so this is cheaper than a heap of alarms. */
    private final NavigableMap<Instant, Set<ActiveSchedule>> timers = new TreeMap<>();

    private final Set<ActiveSchedule> awaitingTimes = new LinkedHashSet<>();

    private Instant upSince;

    public Maintenance maintenance = Maintenance.OFF;

    public Firing(Time time, Journal journal, Admission admission) {
        this.time = time;
        this.journal = journal;
        this.admission = admission;
        upSince = time.wall();
    }

    public void add(ActiveSchedule alarm) {
        if (isEphemeral(alarm)
                && !alarm.awaitsTimes
                && alarm.timetable.knows(alarm.position(), time.wall())
                && leavesNoTrace(alarm, alarm.timetable.nextSlot(time.wall()).orElse(null))) {
            alarm.moveTo(time.wall());
        }
        set(alarm);
    }

    public void remove(ActiveSchedule alarm) {
        awaitingTimes.remove(alarm);
        if (alarm.next != null) {
            timers.computeIfPresent(alarm.next.at(), (at, alarms) -> {
                alarms.remove(alarm);
                return alarms.isEmpty() ? null : alarms;
            });
        }
    }

    /** After the clock stepped back: carry on from the new time. */
    public void rewind(ActiveSchedule alarm) {
        upSince = Time.earlier(upSince, time.wall());
        if (alarm.position().isAfter(time.wall())) {
            remove(alarm);
            alarm.moveTo(time.wall());
            journal.save(alarm);
            set(alarm);
        }
    }

    public Optional<Instant> nextRing() {
        return timers.isEmpty() || maintenance.held() ? Optional.empty() : Optional.of(timers.firstKey());
    }

    public boolean awaitsTimes() {
        return !awaitingTimes.isEmpty();
    }

    public void ringDue() {
        if (awaitsTimes()) {
            for (ActiveSchedule alarm : List.copyOf(awaitingTimes)) {
                awaitingTimes.remove(alarm);
                alarm.moveTo(alarm.position());
                set(alarm);
            }
        }
        while (!maintenance.held() && !timers.isEmpty() && !timers.firstKey().isAfter(time.wall())) {
            for (ActiveSchedule alarm : timers.pollFirstEntry().getValue()) {
                Instant before = alarm.position();
                while (alarm.next != null && !alarm.next.at().isAfter(time.wall())) {
                    ring(alarm, alarm.next);
                }
                if (!alarm.position().equals(before) && !leavesNoTrace(alarm, alarm.next)) {
                    journal.save(alarm);
                }
                set(alarm);
            }
        }
    }

    /** Fires now if the next slot comes by that time and would fire then. */
    public void ringEarly(ActiveSchedule alarm, Instant by) {
        Slot slot = alarm.next;
        if (slot != null
                && !slot.at().isAfter(by)
                && alarm.settledFrom(slot.at()) == null
                && objection(alarm, slot) == null) {
            remove(alarm);
            take(alarm, slot, Origin.SCHEDULE);
            journal.save(alarm);
            set(alarm);
        }
    }

    /** The due fires that would start if the job's schedules went on now. It changes nothing. */
    public List<Instant> wouldCatchUp(JobEntry job) {
        List<Instant> fires = new ArrayList<>();
        for (ActiveSchedule alarm : job.isExternal() ? List.<ActiveSchedule>of() : job.alarms) {
            int allowance = allowance(alarm, admission.roomToCatchUp(job) - fires.size());
            alarm.timetable.newestFires(alarm.position(), time.wall(), Math.max(1, allowance)).stream()
                    .filter(fire -> stillRuns(alarm, fire, allowance))
                    .filter(fire -> Objection.toJob(alarm, new Slot(fire, null)) == null)
                    .forEach(fires::add);
        }
        return fires;
    }

    /** Records the slots up to this time as skipped for maintenance. */
    public void skipHeld(ActiveSchedule alarm, Instant until, @Nullable String detail) {
        skipUpTo(alarm, until, Reason.MAINTENANCE, detail);
    }

    /** Records the slots that a job missed while it was retired. After a brief absence, the newest is left to fire. */
    public void skipRetired(ActiveSchedule alarm, boolean brief) {
        if (alarm.timetable.knows(alarm.position(), time.wall())) {
            Instant until = alarm.timetable.newestFires(alarm.position(), time.wall(), 1).stream()
                    .filter(fire -> brief && isFresh(alarm, fire))
                    .map(Time::justBefore)
                    .findAny()
                    .orElse(time.wall());
            skipUpTo(alarm, until, Reason.RETIRED, null);
        } else if (!brief) {
            remove(alarm);
            alarm.moveTo(time.wall());
            journal.save(alarm);
            set(alarm);
        }
    }

    private void skipUpTo(ActiveSchedule alarm, Instant until, Reason reason, @Nullable String detail) {
        if (alarm.next != null && !alarm.next.at().isAfter(until)) {
            remove(alarm);
            skipAll(alarm, until, reason, detail);
            journal.save(alarm);
            set(alarm);
        }
    }

    private void set(ActiveSchedule alarm) {
        if (alarm.awaitsTimes) {
            awaitingTimes.add(alarm);
        } else if (alarm.next != null) {
            timers.computeIfAbsent(alarm.next.at(), at -> new LinkedHashSet<>()).add(alarm);
        }
    }

    /** An ephemeral job that fires again soon has nothing to make up after a restart, so it needs no cursor. */
    private boolean leavesNoTrace(ActiveSchedule alarm, @Nullable Slot next) {
        return isEphemeral(alarm)
                && next != null
                && next.at().isBefore(time.wall().plus(GRACE));
    }

    /** Deals with the due slot, and with as many of those behind it as share its fate. */
    private void ring(ActiveSchedule alarm, Slot slot) {
        Stretch settled = alarm.settledFrom(slot.at());
        if (settled != null && !settled.from().isAfter(slot.at())) {
            alarm.moveTo(Time.earlier(settled.to(), time.wall()));
            return;
        }
        Instant until = settled == null ? time.wall() : Time.earlier(Time.justBefore(settled.from()), time.wall());
        boolean known = alarm.timetable.knows(alarm.position(), until);
        if (!known && slot.at().plus(ON_TIME).isBefore(time.wall())) {
            alarm.awaitsTimes = true;
            alarm.next = null;
            return;
        }
        boolean alone = !known
                || alarm.timetable
                        .nextSlot(slot.at())
                        .filter(later -> !later.at().isAfter(until))
                        .isEmpty();
        Jobs.Pause pause = alarm.job.status.pauseAt(slot.at());
        if (alone && isFresh(alarm, slot.at())) {
            take(alarm, slot, Origin.SCHEDULE);
        } else if (pause != null) {
            Instant end = pause.until() == null ? until : Time.earlier(Time.justBefore(pause.until()), until);
            skipAll(alarm, end, Reason.PAUSED, pause.by());
        } else if (alarm.fault != null) {
            skipAll(alarm, until, Reason.CLOSED, alarm.fault);
        } else {
            catchUp(alarm, until);
        }
    }

    private static int allowance(ActiveSchedule alarm, int room) {
        Job job = alarm.job.job();
        Job.CatchUp usual = isEphemeral(alarm) ? Job.CatchUp.LATEST : job.catchUp();
        // A ping that came while the server was down is lost, which is no fault of the job.
        Job.CatchUp policy = alarm.job.isExternal() ? Job.CatchUp.NONE : usual;
        return switch (policy) {
            case ALL -> room;
            case LATEST -> Math.min(1, room);
            case NONE -> 0;
        };
    }

    private boolean stillRuns(ActiveSchedule alarm, Instant fire, int allowance) {
        Duration within = alarm.job.job().catchUpWithin();
        return isFresh(alarm, fire)
                || (allowance > 0 && (within == null || !fire.plus(within).isBefore(time.wall())));
    }

    private void catchUp(ActiveSchedule alarm, Instant until) {
        int allowance = allowance(alarm, admission.roomToCatchUp(alarm.job));
        for (Instant fire : alarm.timetable.newestFires(alarm.position(), until, Math.max(1, allowance))) {
            if (stillRuns(alarm, fire, allowance)) {
                leaveOut(alarm, Time.justBefore(fire));
                boolean live = allowance <= 1 && isFresh(alarm, fire);
                take(alarm, new Slot(fire, null), live ? Origin.SCHEDULE : Origin.CATCH_UP);
            }
        }
        leaveOut(alarm, until);
    }

    /** Records the slots that catching up does not run. */
    private void leaveOut(ActiveSchedule alarm, Instant until) {
        Slot first = alarm.next;
        if (first == null || first.at().isAfter(until)) {
            return;
        }
        for (Slot part : alarm.timetable.parts(alarm.position(), until)) {
            skipAll(alarm, part.at(), part.closedBy() == null ? Reason.MISSED : Reason.CLOSED, part.closedBy());
        }
    }

    private void take(ActiveSchedule alarm, Slot slot, Origin origin) {
        admission.admit(alarm, Arrival.at(origin, slot.at(), alarm.id()), objection(alarm, slot));
        alarm.settle(slot.at());
    }

    private @Nullable Objection objection(ActiveSchedule alarm, Slot slot) {
        Objection objection = Objection.toJob(alarm, slot);
        return objection == null && maintenance.activeSince(slot.at()) != null
                ? new Objection(Reason.MAINTENANCE, maintenance.note())
                : objection;
    }

    /** These slots are not settled: should the clock have jumped ahead by mistake, they fire when their time comes. */
    private void skipAll(ActiveSchedule alarm, Instant until, Reason reason, @Nullable String detail) {
        // An application's own schedule may since have failed, or changed its mind, about the slot that is due.
        Instant due = requireNonNull(alarm.next).at();
        Timetable.Span span =
                alarm.timetable.slots(alarm.position(), until).orElseGet(() -> new Timetable.Span(due, due, 1));
        admission.skip(alarm, alarm.job.whole, span, new Objection(reason, detail));
        alarm.moveTo(span.last());
    }

    /** An external job has sent its ping by now, however short the outage was. */
    private boolean isFresh(ActiveSchedule alarm, Instant slot) {
        return slot.plus(GRACE).isAfter(time.wall()) && !(alarm.job.isExternal() && slot.isBefore(upSince));
    }

    private static boolean isEphemeral(ActiveSchedule alarm) {
        return alarm.job.job().mode() == Job.Mode.EPHEMERAL;
    }
}
