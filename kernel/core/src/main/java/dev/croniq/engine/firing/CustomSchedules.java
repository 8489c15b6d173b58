package dev.croniq.engine.firing;

import dev.croniq.schedule.Schedule;
import org.jspecify.annotations.Nullable;

/** Schedules that an embedding application gives as code. */
@FunctionalInterface
public interface CustomSchedules {

    CustomSchedules NONE = jobKey -> null;

    @Nullable
    Schedule of(String jobKey);
}
