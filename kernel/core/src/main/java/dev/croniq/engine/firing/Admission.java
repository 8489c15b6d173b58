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

    /** @param cause what stops the fire for the whole job, if anything does */
    boolean admit(ActiveSchedule active, Arrival fire, @Nullable SkipCause cause) {
        Instant at = fire.scheduledFor();
        if (cause != null) {
            skip(active, active.job.whole, new Span(at, at, 1), cause);
            return false;
        }
        String pinned = fire.overrides().runnerId();
        boolean started = false;
        for (JobPart part :
                pinned == null ? roster.partsOf(active.job, List.of()) : List.of(new JobPart(active.job, pinned))) {
            SkipCause busy = skipCause(part, fire);
            if (busy == null) {
                makeWay(part, fire);
                enqueue(part, fire);
                started = true;
            } else {
                skip(active, part, new Span(at, at, 1), busy.in(part));
            }
        }
        if (started) {
            active.countFire(at);
        }
        return started;
    }

    /** For work that no rule of the job refuses. */
    public void enqueueEverywhere(JobEntry job, Arrival arrival) {
        roster.partsOf(job, List.of()).forEach(part -> enqueue(part, arrival));
    }

    /** Missed fires have an allowance of their own, so that catching up never crowds out the live schedule. */
    int roomToCatchUp(JobEntry job) {
        return roster.partsOf(job, List.of()).stream()
                .mapToInt(
                        part -> Math.min(MOST_TO_CATCH_UP, job.job().maxQueueDepth() - part.due(Lane.Purpose.CATCH_UP)))
                .max()
                .orElseThrow();
    }

    void skip(ActiveSchedule active, JobPart part, Span span, SkipCause why) {
        if (isEphemeral(part)) {
            return;
        }
        Skip open = active.openSkips.get(part);
        boolean grows = open != null
                && open.to().equals(active.previous())
                && !span.first().isBefore(open.to())
                && why.equals(new SkipCause(open.reason(), open.detail()));
        Skip skip = open != null && grows
                ? new Skip(
                        open.id(),
                        open.jobKey(),
                        active.id(),
                        open.from(),
                        span.last(),
                        open.count() + span.count(),
                        why.reason(),
                        why.detail())
                : new Skip(
                        time.nextId(),
                        active.job.key(),
                        active.id(),
                        span.first(),
                        span.last(),
                        span.count(),
                        why.reason(),
                        why.detail());
        active.openSkips.put(part, skip);
        journal.save(skip);
        journal.tell(new Event.FiresSkipped(skip, span.count()));
    }

    private void enqueue(JobPart part, Arrival arrival) {
        executions.enqueue(part.job(), arrival.in(part));
        roster.reportIfAway(part);
    }

    private @Nullable SkipCause skipCause(JobPart part, Arrival fire) {
        Job job = part.job().job();
        if (fire.overrides().backfillId() != null) {
            return ifNoMemory(part.due(Lane.Purpose.BACKFILL));
        }
        if (job.coalesce() == Job.Coalesce.TRIGGERS_AND_FIRES && part.waitingPlain() != null) {
            return new SkipCause(Reason.COALESCED, null);
        }
        if (fire.origin() == Origin.CATCH_UP) {
            return ifFull(part, Lane.Purpose.CATCH_UP);
        }
        if (job.overlap() == Job.Overlap.SKIP && part.live().findAny().isPresent()) {
            return new SkipCause(Reason.OVERLAP, null);
        }
        if (job.overlap() == Job.Overlap.REPLACE || isEphemeral(part)) {
            return null;
        }
        return fire.origin() == Origin.CHAIN
                ? ifNoMemory(part.due(Lane.Purpose.LIVE))
                : ifFull(part, Lane.Purpose.LIVE);
    }

    private @Nullable SkipCause ifFull(JobPart part, Lane.Purpose purpose) {
        int depth = part.job().job().maxQueueDepth();
        int waiting = part.due(purpose);
        return waiting >= depth ? new SkipCause(Reason.QUEUE_FULL, "max_queue_depth " + depth) : ifNoMemory(waiting);
    }

    private @Nullable SkipCause ifNoMemory(int waiting) {
        return memory.hasRoomForFire(waiting) ? null : new SkipCause(Reason.QUEUE_FULL, Skip.NO_MEMORY);
    }

    private void makeWay(JobPart part, Arrival fire) {
        if (fire.overrides().backfillId() != null) {
            return;
        }
        if (part.job().job().overlap() == Job.Overlap.REPLACE && fire.origin() != Origin.CATCH_UP) {
            executions.cancelAll(part, "replaced by a newer fire");
        } else if (isEphemeral(part)) {
            part.live()
                    .filter(run -> run.lease == null && run.isEphemeral())
                    .toList()
                    .forEach(run -> executions.cancel(run, "replaced by a newer fire"));
        }
    }

    private static boolean isEphemeral(JobPart part) {
        return part.job().job().mode() == Job.Mode.EPHEMERAL;
    }
}
