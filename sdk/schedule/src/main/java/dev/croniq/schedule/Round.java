package dev.croniq.schedule;

import dev.croniq.plugin.model.Execution.State;
import dev.croniq.plugin.model.Renames;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The runs, one of each job, that together release a step. It is stored.
 *
 * @param at the last of their planned times or, if it was not planned, the time of the run that began it
 * @param parts by job key
 */
public record Round(String scheduleId, Instant at, boolean planned, Map<String, Part> parts, Status status) {

    /**
     * @param at the run's planned time; null while any run of the job would do
     * @param result null until it has ended
     */
    public record Part(@Nullable Instant at, @Nullable State result) {
        static final Part ANY = new Part(null, null);
    }

    public enum Status {
        WAITING,
        /** Recorded as skipped. A replay can still release it. */
        SKIPPED,
        RELEASED
    }

    public String id() {
        return scheduleId + "\n" + at;
    }

    Round renamed(Renames renames) {
        Map<String, Part> moved = new LinkedHashMap<>();
        parts.forEach((job, part) -> moved.put(renames.key(job), part));
        return new Round(renames.scheduleId(scheduleId), at, planned, moved, status);
    }

    Part part(String job) {
        return parts.getOrDefault(job, Part.ANY);
    }

    Round with(String job, Part part) {
        Map<String, Part> changed = new LinkedHashMap<>(parts);
        changed.put(job, part);
        return new Round(scheduleId, at, planned, changed, status);
    }

    Round with(Status changed) {
        return new Round(scheduleId, at, planned, parts, changed);
    }
}
