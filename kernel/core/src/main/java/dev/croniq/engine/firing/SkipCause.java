package dev.croniq.engine.firing;

import dev.croniq.engine.state.ActiveSchedule;
import dev.croniq.engine.state.JobPart;
import dev.croniq.plugin.model.Skip;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.schedule.Timetable.Slot;
import org.jspecify.annotations.Nullable;

/** Why a fire does not start its job. */
record SkipCause(Skip.Reason reason, @Nullable String detail) {

    /** What stops a fire whatever else the job is doing. */
    static @Nullable SkipCause toJob(ActiveSchedule active, Slot slot) {
        if (active.job.isLongGone(slot.at())) {
            return new SkipCause(Skip.Reason.RETIRED, null);
        }
        Jobs.Pause pause = active.job.status.pauseAt(slot.at());
        return pause != null ? new SkipCause(Skip.Reason.PAUSED, pause.by()) : ifClosed(active, slot);
    }

    static @Nullable SkipCause ifClosed(ActiveSchedule active, Slot slot) {
        String closedBy = active.fault != null ? active.fault : slot.closedBy();
        return closedBy == null ? null : new SkipCause(Skip.Reason.CLOSED, closedBy);
    }

    SkipCause in(JobPart part) {
        return part.runnerId() == null
                ? this
                : new SkipCause(
                        reason, (detail == null ? "" : detail + " ") + "on runner '%s'".formatted(part.runnerId()));
    }
}
