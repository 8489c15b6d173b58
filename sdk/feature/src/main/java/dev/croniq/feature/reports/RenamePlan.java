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
 * @param remarks for the log: what whoever applies it may not expect
 * @param doubts for a plan: by job, why its {@code renamed_from} does nothing
 */
public record RenamePlan(Renames renames, List<String> remarks, Map<String, Doubt> doubts) {

    public record Doubt(String text, boolean oldJobExists) {}

    private static final int MOST_NAMED = 10;
    private static final String NO_SUCH_JOB = "There is no job '%s', so nothing is renamed to '%s'";
    private static final String STARTS_AFRESH = ", which starts as a new job, with no history, state or pause";
    private static final String KEY_TAKEN =
            "The job '%1$s' is not renamed, since there is a job '%2$s' already; each keeps its own history and state."
                    + " To rename it, take '%2$s' out of the file, `croniq delete-job` it, and put it back";

    /**
     * @param file every job of the Croniqfile and its additions
     * @param known the live and retired jobs, each with the keys that it had before
     * @param ofApi the keys among those that need no file to stay
     */
    public static RenamePlan of(List<Job> file, Map<String, List<String>> known, Set<String> ofApi) {
        Set<String> inFile = file.stream().map(Job::key).collect(Collectors.toSet());
        Map<String, String> keys = new TreeMap<>();
        List<String> remarks = new ArrayList<>();
        Map<String, Doubt> doubts = new TreeMap<>();
        for (Job job : file) {
            String old = job.renamedFrom();
            List<String> former = known.get(job.key());
            if (old == null || inFile.contains(old) || (former != null && former.contains(old))) {
                continue;
            }
            if (!known.containsKey(old)) {
                String text = NO_SUCH_JOB.formatted(old, job.key()) + (former == null ? STARTS_AFRESH : "");
                doubts.put(job.key(), new Doubt(text, false));
            } else if (former == null) {
                keys.putIfAbsent(old, job.key());
            } else {
                String text = KEY_TAKEN.formatted(old, job.key());
                doubts.put(job.key(), new Doubt(text, true));
                remarks.add(text);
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
        // A job that is renamed back may still name a key from longer ago.
        keys.values().forEach(doubts::remove);
        return new RenamePlan(new Renames(keys), remarks, doubts);
    }
}
