package dev.croniq.plugin.model;

import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of planned times at which a schedule did not start its job, all for one reason.
 *
 * @param id stays the same while the stretch grows
 * @param from the first planned time
 * @param to the last planned time
 * @param detail the calendar rule, the person who paused the job, or the like
 */
public record Skip(
        UUID id,
        String jobKey,
        String scheduleId,
        Instant from,
        Instant to,
        long count,
        Reason reason,
        @Nullable String detail) {

    /** How the detail of {@link Reason#QUEUE_FULL} begins if the server's limit was reached, and not the job's. */
    public static final String NO_MEMORY = "the server's memory is full";

    public enum Reason {
        /** The server was down or the clock jumped, and {@code catch_up} left these out. */
        MISSED,
        /** A calendar or window was closed. */
        CLOSED,
        PAUSED,
        MAINTENANCE,
        QUEUE_FULL,
        OVERLAP,
        /** The job was missing from its file or code. */
        RETIRED,
        /** Merged into an execution that was already waiting. */
        COALESCED,
        /** A step that follows several jobs lacks the result of one of them. */
        INCOMPLETE
    }
}
