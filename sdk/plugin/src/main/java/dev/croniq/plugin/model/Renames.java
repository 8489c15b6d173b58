package dev.croniq.plugin.model;

import java.util.List;
import java.util.Map;

/**
 * Jobs that get new keys at one moment, and what that makes of the records that name them.
 *
 * @param keys the new key by the old. No key is on both sides, and no two jobs get the same.
 */
public record Renames(Map<String, String> keys) {
    public static Renames of(String from, String to) {
        return new Renames(Map.of(from, to));
    }

    public boolean moves(String jobKey) {
        return keys.containsKey(jobKey);
    }

    public String key(String jobKey) {
        return keys.getOrDefault(jobKey, jobKey);
    }

    public String scheduleId(String id) {
        return ScheduleDefinition.renamedId(id, this::key);
    }

    public List<String> scheduleIds(List<String> ids) {
        return ids.stream().map(this::scheduleId).toList();
    }

    /** History keeps the ids that its schedules had then. */
    public Execution apply(Execution execution) {
        return moves(execution.jobKey())
                ? ExecutionBuilder.builder(execution)
                        .jobKey(key(execution.jobKey()))
                        .build()
                : execution;
    }

    public Skip apply(Skip skip) {
        return new Skip(
                skip.id(),
                key(skip.jobKey()),
                skip.scheduleId(),
                skip.from(),
                skip.to(),
                skip.count(),
                skip.reason(),
                skip.detail());
    }

    public DeadLetter apply(DeadLetter letter) {
        return new DeadLetter(apply(letter.execution()), letter.expiresAt());
    }

    public Event apply(Event event) {
        return event instanceof Event.FiresSkipped skipped
                ? new Event.FiresSkipped(apply(skipped.skip()), skipped.count())
                : event;
    }
}
