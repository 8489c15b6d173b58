package dev.croniq.engine;

import static java.util.Objects.requireNonNull;

import dev.croniq.plugin.model.Job;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A job as it stands. It is a copy, which any thread may read.
 *
 * @param pause the pause that is in force now
 * @param waiting executions that are due or delayed
 */
public record JobReport(
        Defined<Job> definition,
        JobStatus.@Nullable Pause pause,
        @Nullable Map<String, String> state,
        List<ScheduleReport> schedules,
        int waiting,
        int running) {

    public Job job() {
        return definition.value();
    }

    /** When a schedule will next start the job, as things stand. */
    public Optional<Instant> nextFire() {
        if (pause != null && pause.until() == null) {
            return Optional.empty();
        }
        Instant notBefore = pause == null ? Instant.EPOCH : requireNonNull(pause.until());
        return schedules.stream()
                .flatMap(schedule -> schedule.nextFire(notBefore).stream())
                .min(Comparator.naturalOrder());
    }
}
