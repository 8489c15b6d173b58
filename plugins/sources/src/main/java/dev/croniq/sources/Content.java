package dev.croniq.sources;

import dev.croniq.croniqfile.SourceFile;
import dev.croniq.croniqfile.Sources;
import dev.croniq.plugin.model.Job;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One version of a source, as it is stored: enough for any node to compile the same definitions.
 *
 * @param plain the values that its placeholders had outside commands and channels, which a failover must not change
 * @param secrets the names of the others, which each node reads for itself
 */
record Content(List<Sources.File> files, Map<String, String> plain, List<String> secrets, List<Reach> reach) {

    /** The documents of the versions before the latest, which the scheduler never loads. */
    static final String KIND = "source-version";

    static final Content EMPTY = new Content(List.of(), Map.of(), List.of(), List.of());

    /** Jobs whose commands go only to these runners. */
    record Reach(List<String> runners, List<String> jobKeys) {}

    static Content of(SourceFile compiled, List<Job> confined) {
        Map<List<String>, List<String>> byRunners = new LinkedHashMap<>();
        for (Job job : confined) {
            List<String> within = job.routing().within();
            if (within != null) {
                byRunners.computeIfAbsent(within, first -> new ArrayList<>()).add(job.key());
            }
        }
        return new Content(
                compiled.file().sources().files(),
                compiled.plain(),
                List.copyOf(compiled.secret().keySet()),
                byRunners.entrySet().stream()
                        .map(entry -> new Reach(entry.getKey(), entry.getValue()))
                        .toList());
    }

    Map<String, List<String>> runnersByJob() {
        Map<String, List<String>> byJob = new HashMap<>();
        reach.forEach(one -> one.jobKeys().forEach(key -> byJob.put(key, one.runners())));
        return byJob;
    }
}
