package dev.croniq.feature.reports;

import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.operations.ManagedBy;
import dev.croniq.plugin.operations.Versions;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A job as it stands. It is a copy, which any thread may read.
 *
 * @param pause the pause that is in force now
 * @param waiting executions that are due or delayed
 * @param code set for a job that an application's code defines
 */
public record JobReport(
        Defined<Job> definition,
        Jobs.@Nullable Pause pause,
        @Nullable Map<String, String> state,
        List<ScheduleReport> schedules,
        int waiting,
        int running,
        @Nullable InCode code) {

    /** For a change that comes through the API. */
    public JobReport requireNotInCode() {
        if (code != null) {
            throw code.refusal(job().key(), "change it there");
        }
        return this;
    }

    /** Of its settings and its schedules, which one save may change together. */
    public String version() {
        Map<String, String> ofSchedules = new TreeMap<>();
        schedules.forEach(schedule -> ofSchedules.put(
                schedule.definition().value().id(), schedule.definition().version()));
        return Versions.of(definition.version(), ofSchedules);
    }

    /** For an edit, in the turn that makes it. */
    public JobReport requireVersion(@Nullable String ifMatch) {
        Versions.require(ifMatch, version(), "job", job().key());
        return this;
    }

    public ManagedBy managedBy() {
        return code == null ? JobViews.managedBy(definition) : ManagedBy.CODE;
    }

    public Job job() {
        return definition.value();
    }

    /** Another schedule of the job that is the same but for its id, and so would double each run. */
    public Optional<ScheduleDefinition> twinOf(ScheduleDefinition schedule) {
        return schedules.stream()
                .map(other -> other.definition().value())
                .filter(other ->
                        !other.id().equals(schedule.id()) && other.form().equals(schedule.form()))
                .findFirst();
    }

    /** When a schedule will next start the job, as things stand. */
    public Optional<Instant> nextFire() {
        return firesFrom()
                .flatMap(notBefore -> schedules.stream()
                        .flatMap(schedule -> schedule.nextFire(notBefore).stream())
                        .min(Comparator.naturalOrder()));
    }

    /** The first time at which its pause lets it fire; none while only a person can end that. */
    public Optional<Instant> firesFrom() {
        return pause == null ? Optional.of(Instant.EPOCH) : Optional.ofNullable(pause.until());
    }
}
