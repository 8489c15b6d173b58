package dev.croniq.plugin.store;

import dev.croniq.plugin.model.Execution;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A queued execution that is due so far ahead that only the store has it. The history shows it like any other, and a
 * snapshot leaves it out.
 *
 * @param shelf what the scheduler knows its job by, since a key may change or pass to another job
 */
public record Parked(Execution execution, long shelf) {
    /**
     * The first executions on a shelf, in the order in which they are due.
     *
     * @param next none on the shelf but these is due earlier; null if there are no others
     */
    public record Page(List<Execution> executions, @Nullable Instant next) {}

    /** @param latest when the last of those that were counted is due */
    public record Count(int count, @Nullable Instant latest) {}
}
