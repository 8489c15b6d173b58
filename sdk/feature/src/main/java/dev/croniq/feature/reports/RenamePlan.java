package dev.croniq.feature.reports;

import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.Renames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * The renames that come of applying a file. Only a key that is new to the scheduler takes a job over, so applying the
 * file again changes nothing.
 *
 * @param remarks what whoever applies it may not expect
 */
public record RenamePlan(Renames renames, List<String> remarks) {
    private static final int MOST_NAMED = 10;

    /**
     * @param file every job of the Croniqfile and its additions
     * @param known the live and retired jobs, each with the keys that it had before
     * @param ofApi the keys among those that need no file to stay
     */
    public static RenamePlan of(List<Job> file, Map<String, List<String>> known, Set<String> ofApi) {
        Set<String> inFile = file.stream().map(Job::key).collect(Collectors.toSet());
        Map<String, String> keys = new TreeMap<>();
        List<String> remarks = new ArrayList<>();
        for (Job job : file) {
            String old = job.renamedFrom();
            if (old == null || !known.containsKey(old) || inFile.contains(old)) {
                continue;
            }
            List<String> former = known.get(job.key());
            if (former == null) {
                keys.putIfAbsent(old, job.key());
            } else if (!former.contains(old)) {
                remarks.add(
                        "The job '%s' is not renamed, since there is a job '%s' already; each keeps its own history and state"
                                .formatted(old, job.key()));
            }
        }
        // A rollback brings a file from before the rename, which cannot tell of it.
        Map<String, String> leaving = new HashMap<>();
        known.forEach((key, former) -> {
            if (!inFile.contains(key) && !ofApi.contains(key) && !keys.containsKey(key)) {
                former.forEach(old -> leaving.merge(old, key, (one, other) -> one.compareTo(other) < 0 ? one : other));
            }
        });
        Set<String> taken = Set.copyOf(keys.values());
        Set<String> paused = new TreeSet<>();
        for (Job job : file) {
            if (!known.containsKey(job.key()) && !taken.contains(job.key())) {
                // A source sets renamed_from for its own way back, so that it never takes over another's job.
                String later = job.source() == null ? leaving.get(job.key()) : null;
                boolean returns = later != null && keys.putIfAbsent(later, job.key()) == null;
                if (!returns && job.startsPaused()) {
                    paused.add(job.key());
                }
            }
        }
        if (!paused.isEmpty()) {
            remarks.add("These jobs are new and start paused, as their file says; 'croniq resume' starts them: "
                    + paused.stream().limit(MOST_NAMED).collect(Collectors.joining(", "))
                    + (paused.size() > MOST_NAMED ? " and %d more".formatted(paused.size() - MOST_NAMED) : ""));
        }
        return new RenamePlan(new Renames(keys), remarks);
    }
}
