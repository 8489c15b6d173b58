package dev.croniq.sources;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.JobSources.Version;
import dev.croniq.runner.common.Glob;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * A source with its latest content. A deleted one stays, with none.
 *
 * @param names all that it defines
 * @param guard the keys of the jobs that it last had, or else the globs of whoever made it. Only a caller who is allowed
 *     all of them may see or change it.
 * @param steps newest first
 */
record StoredSource(String name, Content content, List<String> names, List<String> guard, List<Step> steps) {

    static final String KIND = "source";
    static final int MOST_VERSIONS = 100;

    /**
     * @param id that of the document that holds its content, once it is no longer the latest
     * @param renames by new key, the old one
     */
    record Step(UUID id, Version version, Map<String, String> renames) {}

    Step latest() {
        return steps.get(0);
    }

    int version() {
        return latest().version().version();
    }

    /** Where a rollback goes that names no version. Repeating one must not bring back what it took away. */
    int previousVersion() {
        Version latest = latest().version();
        if (latest.cause() == Version.Cause.ROLLBACK) {
            throw OperationException.conflict(
                    "version_needed",
                    ("%2$s has rolled the source '%1$s' back to version %3$d already, so nothing was changed. To go to another"
                                    + " version, find it with `croniq sources history %1$s`, and run `croniq sources rollback %1$s VERSION`")
                            .formatted(name, latest.by(), latest.restored()));
        }
        if (steps.size() == 1) {
            throw OperationException.conflict(
                    "no_earlier_version",
                    "the source '%1$s' has no earlier version; `croniq sources delete %1$s` takes back its first"
                            .formatted(name));
        }
        return version() - 1;
    }

    boolean isOpenTo(Caller caller) {
        return caller.jobKeys().isEmpty() || Glob.coverAll(caller.jobKeys(), guard);
    }

    Step step(int version) {
        return steps.stream()
                .filter(step -> step.version().version() == version)
                .findAny()
                .orElseThrow(() -> new OperationException(
                        404,
                        "not_found",
                        "the source '%s' has no version %d; it has %s%d"
                                .formatted(
                                        name,
                                        version,
                                        steps.size() == 1 ? "only version " : (version() - steps.size() + 1) + " to ",
                                        version())));
    }

    /** By each key that one of its jobs once had, that job's key now. */
    Map<String, String> successors() {
        Map<String, String> successors = new HashMap<>();
        for (int i = steps.size() - 1; i >= 0; i--) {
            Map<String, String> moved = new HashMap<>();
            steps.get(i).renames().forEach((key, old) -> moved.put(old, key));
            successors.replaceAll((former, key) -> moved.getOrDefault(key, key));
            successors.putAll(moved);
        }
        return successors;
    }

    /** For each job that was renamed between the two versions, by its key in {@code to}, its key in {@code from}. */
    Map<String, String> renames(int from, int to) {
        Map<String, String> earlier = new HashMap<>();
        for (int version = Math.min(from, to) + 1; version <= Math.max(from, to); version++) {
            Map<String, String> before = Map.copyOf(earlier);
            Map<String, String> renames = step(version).renames();
            renames.values().forEach(earlier::remove);
            renames.forEach((key, old) -> earlier.put(key, before.getOrDefault(old, old)));
        }
        Map<String, String> result = new HashMap<>();
        earlier.forEach((late, early) -> result.put(from < to ? late : early, from < to ? early : late));
        result.entrySet().removeIf(rename -> rename.getKey().equals(rename.getValue()));
        return result;
    }
}
