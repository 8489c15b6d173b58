package dev.croniq.engine.firing;

import dev.croniq.engine.state.ActiveSchedule;
import dev.croniq.engine.state.JobPart;
import dev.croniq.plugin.model.Skip;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.schedule.Timetable.Slot;
import org.jspecify.annotations.Nullable;

/** Why a fire does not start its job. */
record Objection(Skip.Reason reason, @Nullable String detail) {

    /** What stops a fire whatever else the job is doing. */
    static @Nullable Objection toJob(ActiveSchedule alarm, Slot slot) {
        if (alarm.job.isLongGone(slot.at())) {
            return new Objection(Skip.Reason.RETIRED, null);
        }
        Jobs.Pause pause = alarm.job.status.pauseAt(slot.at());
        return pause != null ? new Objection(Skip.Reason.PAUSED, pause.by()) : ifClosed(alarm, slot);
    }

    static @Nullable Objection ifClosed(ActiveSchedule alarm, Slot slot) {
        String closedBy = alarm.fault != null ? alarm.fault : slot.closedBy();
        return closedBy == null ? null : new Objection(Skip.Reason.CLOSED, closedBy);
    }

    Objection in(JobPart share) {
        return share.runnerId() == null
                ? this
                : new Objection(
                        reason, (detail == null ? "" : detail + " ") + "on runner '%s'".formatted(share.runnerId()));
    }
}
