package dev.croniq.sources;

import dev.croniq.plugin.model.Job;
import java.util.List;
import java.util.Map;

/**
 * The next version of a source, which has passed every check.
 *
 * @param renames by new key, the old one
 */
record Proposal(LiveSource live, Map<String, String> renames, List<String> warnings) {
    List<Job> jobs() {
        return live.file().definitions().jobs();
    }
}
