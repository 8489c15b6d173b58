package dev.croniq.engine;

import dev.croniq.plugin.model.Skip;
import dev.croniq.schedule.Timetable.Slot;
import org.jspecify.annotations.Nullable;

/** Why a fire does not start its job. */
record Objection(Skip.Reason reason, @Nullable String detail) {

    /** What stops a fire whatever else the job is doing. */
    static @Nullable Objection toJob(Alarm alarm, Slot slot) {
        JobStatus.Pause pause = alarm.job.status.pauseAt(slot.at());
        if (pause != null) {
            return new Objection(Skip.Reason.PAUSED, pause.by());
        }
        String closedBy = alarm.fault != null ? alarm.fault : slot.closedBy();
        return closedBy == null ? null : new Objection(Skip.Reason.CLOSED, closedBy);
    }

    Objection in(Share share) {
        return share.runnerId() == null
                ? this
                : new Objection(
                        reason, (detail == null ? "" : detail + " ") + "on runner '%s'".formatted(share.runnerId()));
    }
}
