package dev.croniq.engine.firing;

import dev.croniq.engine.queue.Arrival;
import dev.croniq.engine.queue.Attempts;
import dev.croniq.engine.runners.Roster;
import dev.croniq.engine.state.ActiveSchedule;
import dev.croniq.engine.state.JobEntry;
import dev.croniq.engine.state.JobPart;
import dev.croniq.engine.state.Journal;
import dev.croniq.engine.state.Lane;
import dev.croniq.engine.state.Memory;
import dev.croniq.engine.state.Time;
import dev.croniq.plugin.model.Event;
import dev.croniq.plugin.model.Execution.Origin;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.Skip;
import dev.croniq.plugin.model.Skip.Reason;
import dev.croniq.schedule.Timetable.Span;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns a fire into executions, or into recorded skips where the job's rules say so. */
public record Admission(Time time, Journal journal, Attempts executions, Roster roster, Memory memory) {
    /** Missed fires are listed before they are admitted, and months of seconds would not fit a small heap. */
    private static final int MOST_TO_CATCH_UP = 100_000;

    /** @param objection what stops the fire for the whole job, if anything does */
    boolean admit(ActiveSchedule alarm, Arrival fire, @Nullable Objection objection) {
        Instant at = fire.scheduledFor();
        if (objection != null) {
            skip(alarm, alarm.job.whole, new Span(at, at, 1), objection);
            return false;
        }
        String pinned = fire.overrides().runnerId();
        boolean started = false;
        for (JobPart share :
                pinned == null ? roster.sharesOf(alarm.job, List.of()) : List.of(new JobPart(alarm.job, pinned))) {
            Objection busy = objection(share, fire);
            if (busy == null) {
                makeWay(share, fire);
                enqueue(share, fire);
                started = true;
            } else {
                skip(alarm, share, new Span(at, at, 1), busy.in(share));
            }
        }
        if (started) {
            alarm.countFire(at);
        }
        return started;
    }

    /** For work that no rule of the job refuses. */
    public void enqueueEverywhere(JobEntry job, Arrival arrival) {
        roster.sharesOf(job, List.of()).forEach(share -> enqueue(share, arrival));
    }

    /** Missed fires have an allowance of their own, so that catching up never crowds out the live schedule. */
    int roomToCatchUp(JobEntry job) {
        return roster.sharesOf(job, List.of()).stream()
                .mapToInt(share ->
                        Math.min(MOST_TO_CATCH_UP, job.job().maxQueueDepth() - share.due(Lane.Purpose.CATCH_UP)))
                .max()
                .orElseThrow();
    }

    void skip(ActiveSchedule alarm, JobPart share, Span span, Objection why) {
        if (isEphemeral(share)) {
            return;
        }
        Skip open = alarm.openSkips.get(share);
        boolean grows = open != null
                && open.to().equals(alarm.previous())
                && !span.first().isBefore(open.to())
                && why.equals(new Objection(open.reason(), open.detail()));
        Skip skip = open != null && grows
                ? new Skip(
                        open.id(),
                        open.jobKey(),
                        alarm.id(),
                        open.from(),
                        span.last(),
                        open.count() + span.count(),
                        why.reason(),
                        why.detail())
                : new Skip(
                        time.nextId(),
                        alarm.job.key(),
                        alarm.id(),
                        span.first(),
                        span.last(),
                        span.count(),
                        why.reason(),
                        why.detail());
        alarm.openSkips.put(share, skip);
        journal.save(skip);
        journal.tell(new Event.FiresSkipped(skip, span.count()));
    }

    private void enqueue(JobPart share, Arrival arrival) {
        executions.enqueue(share.job(), arrival.in(share));
        roster.reportIfAway(share);
    }

    private @Nullable Objection objection(JobPart share, Arrival fire) {
        Job job = share.job().job();
        if (fire.overrides().backfillId() != null) {
            return ifNoMemory(share.due(Lane.Purpose.BACKFILL));
        }
        if (job.coalesce() == Job.Coalesce.TRIGGERS_AND_FIRES && share.waitingPlain() != null) {
            return new Objection(Reason.COALESCED, null);
        }
        if (fire.origin() == Origin.CATCH_UP) {
            return ifFull(share, Lane.Purpose.CATCH_UP);
        }
        if (job.overlap() == Job.Overlap.SKIP && share.live().findAny().isPresent()) {
            return new Objection(Reason.OVERLAP, null);
        }
        if (job.overlap() == Job.Overlap.REPLACE || isEphemeral(share)) {
            return null;
        }
        return fire.origin() == Origin.CHAIN
                ? ifNoMemory(share.due(Lane.Purpose.LIVE))
                : ifFull(share, Lane.Purpose.LIVE);
    }

    private @Nullable Objection ifFull(JobPart share, Lane.Purpose purpose) {
        int depth = share.job().job().maxQueueDepth();
        int waiting = share.due(purpose);
        return waiting >= depth ? new Objection(Reason.QUEUE_FULL, "max_queue_depth " + depth) : ifNoMemory(waiting);
    }

    private @Nullable Objection ifNoMemory(int waiting) {
        return memory.hasRoomForFire(waiting) ? null : new Objection(Reason.QUEUE_FULL, Skip.NO_MEMORY);
    }

    private void makeWay(JobPart share, Arrival fire) {
        if (fire.overrides().backfillId() != null) {
            return;
        }
        if (share.job().job().overlap() == Job.Overlap.REPLACE && fire.origin() != Origin.CATCH_UP) {
            executions.cancelAll(share, "replaced by a newer fire");
        } else if (isEphemeral(share)) {
            share.live()
                    .filter(run -> run.lease == null && run.isEphemeral())
                    .toList()
                    .forEach(run -> executions.cancel(run, "replaced by a newer fire"));
        }
    }

    private static boolean isEphemeral(JobPart share) {
        return share.job().job().mode() == Job.Mode.EPHEMERAL;
    }
}
