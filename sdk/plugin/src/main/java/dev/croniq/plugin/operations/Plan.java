package dev.croniq.plugin.operations;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What applying a source does, or would do. It shows no hidden value, so it may go into a pull request.
 *
 * @param id the same for as long as neither the files nor what they would replace change
 * @param version the source's, once this call is over; 0 if it has none
 * @param jobs how many the source has afterwards
 * @param unserved those of them that no runner could take now
 */
public record Plan(
        String id,
        String source,
        boolean applied,
        int version,
        int jobs,
        List<Change> changes,
        List<Unserved> unserved,
        List<String> warnings) {

    public Plan appliedAs(int newVersion) {
        return new Plan(id, source, true, newVersion, jobs, changes, unserved, warnings);
    }

    public enum Subject {
        JOB,
        CALENDAR,
        GROUP,
        ALERT_RULE,
        CHANNEL,
        SETTINGS
    }

    public enum Action {
        ADD,
        CHANGE,
        RENAME,
        /** It was made through the API, and becomes the source's. */
        ADOPT,
        /** A job is retired. */
        REMOVE
    }

    /** @param nextFires null unless they move */
    public record Change(
            Subject subject,
            String name,
            Action action,
            @Nullable String renamedFrom,
            List<Field> fields,
            @Nullable Fires nextFires,
            List<Effect> effects) {}

    /** Null stands for unset. A hidden value that changes is masked on both sides. */
    public record Field(
            String name, @Nullable String from, @Nullable String to) {}

    public record Fires(List<Instant> before, List<Instant> after) {}

    public record Effect(Kind kind, String text) {
        public enum Kind {
            RUNS_AT_ONCE,
            WAITING_RUNS,
            PAUSED,
            RETURNS,
            LIKELY_RENAME,
            FOLLOWERS,
            CALENDAR,
            NEEDS_RESTART
        }
    }

    public record Unserved(String reason, List<String> jobKeys) {}
}
