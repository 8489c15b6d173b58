package dev.croniq.sources;

import dev.croniq.feature.reports.RenamePlan;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.operations.Caller;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The renames that the scheduler would make, and those that were meant and that it would not.
 *
 * @param renames by new key, the old one
 * @param doubts by job, why its {@code renamed_from} does nothing
 */
record Renaming(Map<String, String> renames, Map<String, RenamePlan.Doubt> doubts) {

    static Renaming of(RenamePlan plan) {
        Map<String, String> renames = new TreeMap<>();
        plan.renames().keys().forEach((old, key) -> renames.put(key, old));
        return new Renaming(renames, plan.doubts());
    }

    /** None tells whether a job exists that the caller may not see. */
    Stream<String> warnings(List<Job> jobs, Caller caller, Scene scene) {
        return jobs.stream().flatMap(job -> {
            String old = job.renamedFrom();
            Job live = scene.job(job.key());
            // On a server that never had the old job, the line is no mistake, so that is said only once.
            boolean isNew = live == null || !Objects.equals(old, live.renamedFrom());
            return Stream.ofNullable(doubts.get(job.key()))
                    .filter(doubt -> old != null && caller.mayUse(old) && (isNew || doubt.oldJobExists()))
                    .map(RenamePlan.Doubt::text);
        });
    }

    /** A file from before a rename looks just like one that retires the renamed job, once its old key is in use again. */
    Stream<String> keysUsedAgain(List<Job> jobs, StoredSource source, Scene scene) {
        Map<String, String> successors = source.successors();
        Set<String> leaving =
                source.guard().stream().filter(scene.jobs()::containsKey).collect(Collectors.toSet());
        jobs.forEach(job -> leaving.remove(job.key()));
        renames.values().forEach(leaving::remove);
        return jobs.stream()
                .map(Job::key)
                .filter(key -> scene.jobs().containsKey(key) && leaving.contains(successors.get(key)))
                .map(key ->
                        "'%1$s' is retired with its history, and not renamed back to '%2$s', which is another job's key by now"
                                .formatted(successors.get(key), key));
    }

    /** Refuses a rollback that would give one job's old definition to another. */
    static void requireWayBack(StoredSource source, int version, List<Job> restored, Scene scene) {
        Map<String, String> since = source.renames(source.version(), version);
        for (Job job : restored) {
            String key = job.key();
            String now = since.get(key);
            if (now != null
                    && scene.jobs().containsKey(now)
                    && (scene.jobs().containsKey(key) || scene.retired().containsKey(key))) {
                throw OperationException.conflict(
                        "job_exists",
                        ("the job '%1$s' of version %3$d is now '%2$s', and cannot be renamed back, since '%1$s' is another"
                                        + " job's key by now. Apply that version's definition under '%2$s', or free the key"
                                        + " first: take '%1$s' out of the source, and `croniq delete-job %1$s`")
                                .formatted(key, now, version));
            }
        }
    }
}
