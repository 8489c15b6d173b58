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
    /** Schedules by the time of their next fire. Many share a second, so this is cheaper than a heap. */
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

    public void add(ActiveSchedule active) {
        if (isEphemeral(active)
                && !active.awaitsTimes
                && active.timetable.knows(active.position(), time.wall())
                && leavesNoTrace(active, active.timetable.nextSlot(time.wall()).orElse(null))) {
            active.moveTo(time.wall());
        }
        set(active);
    }

    public void remove(ActiveSchedule active) {
        awaitingTimes.remove(active);
        if (active.next != null) {
            timers.computeIfPresent(active.next.at(), (at, schedules) -> {
                schedules.remove(active);
                return schedules.isEmpty() ? null : schedules;
            });
        }
    }

    /** After the clock stepped back: carry on from the new time. */
    public void rewind(ActiveSchedule active) {
        upSince = Time.earlier(upSince, time.wall());
        if (active.position().isAfter(time.wall())) {
            remove(active);
            active.moveTo(time.wall());
            journal.save(active);
            set(active);
        }
    }

    public Optional<Instant> nextFire() {
        return timers.isEmpty() || maintenance.held() ? Optional.empty() : Optional.of(timers.firstKey());
    }

    public boolean awaitsTimes() {
        return !awaitingTimes.isEmpty();
    }

    public void fireDue() {
        if (awaitsTimes()) {
            for (ActiveSchedule active : List.copyOf(awaitingTimes)) {
                awaitingTimes.remove(active);
                active.moveTo(active.position());
                set(active);
            }
        }
        while (!maintenance.held() && !timers.isEmpty() && !timers.firstKey().isAfter(time.wall())) {
            for (ActiveSchedule active : timers.pollFirstEntry().getValue()) {
                Instant before = active.position();
                while (active.next != null && !active.next.at().isAfter(time.wall())) {
                    if (active.hasDelay()) {
                        fireAfterDelay(active, active.next.at());
                    } else {
                        fire(active, active.next);
                    }
                }
                if (!active.position().equals(before) && !leavesNoTrace(active, active.next)) {
                    journal.save(active);
                }
                set(active);
            }
        }
    }

    /** A run of the job is over, so its fixed delays count from now. */
    public void restartDelays(JobEntry job) {
        for (ActiveSchedule active : job.schedules) {
            if (active.hasDelay()) {
                remove(active);
                active.moveTo(time.wall());
                active.awaitsEnd = job.whole.live().findAny().isPresent();
                journal.save(active);
                if (!job.removed) {
                    set(active);
                }
            }
        }
    }

    /** Fires now if the next slot comes by that time and would fire then. */
    public void fireEarly(ActiveSchedule active, Instant by) {
        Slot slot = active.next;
        if (slot != null
                && !slot.at().isAfter(by)
                && active.settledFrom(slot.at()) == null
                && skipCause(active, slot) == null) {
            remove(active);
            take(active, slot, Origin.SCHEDULE);
            journal.save(active);
            set(active);
        }
    }

    /** The due fires that would start if the job's schedules went on now. It changes nothing. */
    public List<Instant> wouldCatchUp(JobEntry job) {
        List<Instant> fires = new ArrayList<>();
        for (ActiveSchedule active : job.isExternal() ? List.<ActiveSchedule>of() : job.schedules) {
            int allowance = allowance(active, admission.roomToCatchUp(job) - fires.size());
            active.timetable.newestFires(active.position(), time.wall(), Math.max(1, allowance)).stream()
                    .filter(fire -> stillRuns(active, fire, allowance))
                    .filter(fire -> SkipCause.toJob(active, new Slot(fire, null)) == null)
                    .forEach(fires::add);
        }
        return fires;
    }

    /** Records the slots up to this time as skipped for maintenance. */
    public void skipHeld(ActiveSchedule active, Instant until, @Nullable String detail) {
        skipUpTo(active, until, Reason.MAINTENANCE, detail);
    }

    /** Records the slots that a job missed while it was retired. After a brief absence, the newest is left to fire. */
    public void skipRetired(ActiveSchedule active, boolean brief) {
        if (active.timetable.knows(active.position(), time.wall())) {
            Instant until = active.timetable.newestFires(active.position(), time.wall(), 1).stream()
                    .filter(fire -> brief && isFresh(active, fire))
                    .map(Time::justBefore)
                    .findAny()
                    .orElse(time.wall());
            skipUpTo(active, until, Reason.RETIRED, null);
        } else if (!brief) {
            remove(active);
            active.moveTo(time.wall());
            journal.save(active);
            set(active);
        }
    }

    private void skipUpTo(ActiveSchedule active, Instant until, Reason reason, @Nullable String detail) {
        if (active.next != null && !active.next.at().isAfter(until) && !active.hasDelay()) {
            remove(active);
            skipAll(active, until, reason, detail);
            journal.save(active);
            set(active);
        }
    }

    private void set(ActiveSchedule active) {
        if (active.awaitsTimes) {
            awaitingTimes.add(active);
        } else if (active.next != null) {
            timers.computeIfAbsent(active.next.at(), at -> new LinkedHashSet<>())
                    .add(active);
        }
    }

    /** An ephemeral job that fires again soon has nothing to make up after a restart, so it needs no cursor. */
    private boolean leavesNoTrace(ActiveSchedule active, @Nullable Slot next) {
        return isEphemeral(active)
                && next != null
                && next.at().isBefore(time.wall().plus(GRACE));
    }

    /** No later slot would make up for this fire, so whatever is in its way puts it off, rather than skips it. */
    private void fireAfterDelay(ActiveSchedule active, Instant due) {
        Instant now = time.wall();
        Instant at = active.timetable
                .afterRun(active.position(), due.plus(ON_TIME).isBefore(now) ? now : due)
                .orElse(null);
        active.awaitsEnd = active.job.whole.live().findAny().isPresent();
        if (at == null || at.isAfter(now)) {
            active.lookAt(at);
        } else if (active.awaitsEnd || skipCause(active, new Slot(at, null)) != null) {
            active.lookAt(now.plus(ON_TIME));
        } else {
            active.awaitsEnd = admission.admit(active, Arrival.at(Origin.SCHEDULE, at, active.id()), null);
            active.moveTo(now);
        }
    }

    /** Deals with the due slot, and with as many of those behind it as share its fate. */
    private void fire(ActiveSchedule active, Slot slot) {
        Stretch settled = active.settledFrom(slot.at());
        if (settled != null && !settled.from().isAfter(slot.at())) {
            active.moveTo(Time.earlier(settled.to(), time.wall()));
            return;
        }
        Instant until = settled == null ? time.wall() : Time.earlier(Time.justBefore(settled.from()), time.wall());
        boolean known = active.timetable.knows(active.position(), until);
        if (!known && slot.at().plus(ON_TIME).isBefore(time.wall())) {
            active.awaitsTimes = true;
            active.next = null;
            return;
        }
        boolean alone = !known
                || active.timetable
                        .nextSlot(slot.at())
                        .filter(later -> !later.at().isAfter(until))
                        .isEmpty();
        Jobs.Pause pause = active.job.status.pauseAt(slot.at());
        if (alone && isFresh(active, slot.at())) {
            take(active, slot, Origin.SCHEDULE);
        } else if (pause != null) {
            Instant end = pause.until() == null ? until : Time.earlier(Time.justBefore(pause.until()), until);
            skipAll(active, end, Reason.PAUSED, pause.by());
        } else if (active.fault != null) {
            skipAll(active, until, Reason.CLOSED, active.fault);
        } else {
            catchUp(active, until);
        }
    }

    private static int allowance(ActiveSchedule active, int room) {
        Job job = active.job.job();
        Job.CatchUp usual = isEphemeral(active) ? Job.CatchUp.LATEST : job.catchUp();
        // A ping that came while the server was down is lost, which is no fault of the job.
        Job.CatchUp policy = active.job.isExternal() ? Job.CatchUp.NONE : usual;
        return switch (policy) {
            case ALL -> room;
            case LATEST -> Math.min(1, room);
            case NONE -> 0;
        };
    }

    private boolean stillRuns(ActiveSchedule active, Instant fire, int allowance) {
        Duration within = active.job.job().catchUpWithin();
        return isFresh(active, fire)
                || (allowance > 0 && (within == null || !fire.plus(within).isBefore(time.wall())));
    }

    private void catchUp(ActiveSchedule active, Instant until) {
        int allowance = allowance(active, admission.roomToCatchUp(active.job));
        for (Instant fire : active.timetable.newestFires(active.position(), until, Math.max(1, allowance))) {
            if (stillRuns(active, fire, allowance)) {
                leaveOut(active, Time.justBefore(fire));
                boolean live = allowance <= 1 && isFresh(active, fire);
                take(active, new Slot(fire, null), live ? Origin.SCHEDULE : Origin.CATCH_UP);
            }
        }
        leaveOut(active, until);
    }

    /** Records the slots that catching up does not run. */
    private void leaveOut(ActiveSchedule active, Instant until) {
        Slot first = active.next;
        if (first == null || first.at().isAfter(until)) {
            return;
        }
        for (Slot part : active.timetable.parts(active.position(), until)) {
            skipAll(active, part.at(), part.closedBy() == null ? Reason.MISSED : Reason.CLOSED, part.closedBy());
        }
    }

    private void take(ActiveSchedule active, Slot slot, Origin origin) {
        admission.admit(active, Arrival.at(origin, slot.at(), active.id()), skipCause(active, slot));
        active.settle(slot.at());
    }

    private @Nullable SkipCause skipCause(ActiveSchedule active, Slot slot) {
        SkipCause cause = SkipCause.toJob(active, slot);
        return cause == null && maintenance.activeSince(slot.at()) != null
                ? new SkipCause(Reason.MAINTENANCE, maintenance.note())
                : cause;
    }

    /** These slots are not settled: should the clock have jumped ahead by mistake, they fire when their time comes. */
    private void skipAll(ActiveSchedule active, Instant until, Reason reason, @Nullable String detail) {
        // An application's own schedule may since have failed, or changed its mind, about the slot that is due.
        Instant due = requireNonNull(active.next).at();
        Timetable.Span span =
                active.timetable.slots(active.position(), until).orElseGet(() -> new Timetable.Span(due, due, 1));
        admission.skip(active, active.job.whole, span, new SkipCause(reason, detail));
        active.moveTo(span.last());
    }

    /** An external job has sent its ping by now, however short the outage was. */
    private boolean isFresh(ActiveSchedule active, Instant slot) {
        return slot.plus(GRACE).isAfter(time.wall()) && !(active.job.isExternal() && slot.isBefore(upSince));
    }

    private static boolean isEphemeral(ActiveSchedule active) {
        return active.job.job().mode() == Job.Mode.EPHEMERAL;
    }
}
