package dev.croniq.embedded;

import dev.croniq.engine.firing.CustomSchedules;
import dev.croniq.feature.schedules.GuardedSchedule;
import dev.croniq.feature.schedules.KnownTimes;
import dev.croniq.schedule.Schedule;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;

/** The schedules that the application gives as code. The store knows only that their jobs have one. */
public final class OwnSchedules implements CustomSchedules {
    private final Map<String, GuardedSchedule> byJob = new ConcurrentHashMap<>();
    private final ExecutorService threads;

    OwnSchedules(ExecutorService threads) {
        this.threads = threads;
    }

    @Override
    public @Nullable Schedule of(String jobKey) {
        GuardedSchedule schedule = byJob.get(jobKey);
        return schedule == null ? null : new KnownTimes(schedule);
    }

    /** @return puts back what the job had before */
    Runnable set(String jobKey, @Nullable Schedule schedule) {
        GuardedSchedule before = schedule == null
                ? byJob.remove(jobKey)
                : byJob.put(jobKey, new GuardedSchedule(jobKey, schedule, threads));
        return () -> byJob.compute(jobKey, (key, newer) -> before);
    }

    Optional<String> fault(String jobKey) {
        return Optional.ofNullable(byJob.get(jobKey)).flatMap(GuardedSchedule::fault);
    }
}
