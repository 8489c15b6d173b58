package dev.croniq.feature.reports;

import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/**
 * A backfill that has not ended.
 *
 * @param started the index of the next slot to queue
 * @param underWay the slots that have been queued, and are not over
 * @param heldBy the jobs whose pause holds it
 */
public record Backfilling(
        UUID id, String jobKey, Slots slots, int started, Set<Instant> underWay, List<String> heldBy) {
    /** Whether it has yet to finish a slot that starts with one of these runs. */
    public boolean willRun(Set<PlannedRun> runs) {
        return runs.stream().filter(run -> run.job().equals(jobKey)).anyMatch(run -> {
            int index = slots.indexOf(run.at());
            return index >= 0
                    && (index >= started || underWay.contains(run.at()))
                    && !Collections.disjoint(slots.startsOf(index, jobKey), runs);
        });
    }
}
