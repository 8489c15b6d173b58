package dev.croniq.engine;

import dev.croniq.schedule.Schedule;
import org.jspecify.annotations.Nullable;

/** Schedules that an embedding application gives as code. */
@FunctionalInterface
public interface CustomSchedules {
    /** The expression under which such a schedule is stored. */
    String EXPRESSION = "custom";

    CustomSchedules NONE = jobKey -> null;

    @Nullable
    Schedule of(String jobKey);
}
