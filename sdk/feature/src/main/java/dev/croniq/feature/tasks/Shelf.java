package dev.croniq.feature.tasks;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * All that the scheduler remembers of one job's parked runs.
 *
 * @param jobKey null if its record could not be read; each run then goes by its own key
 * @param next none of its runs is due earlier
 * @param droppedBefore those that are due earlier are cancelled, as they are read
 * @param reason why they are
 */
@RecordBuilder
public record Shelf(long number, @Nullable String jobKey, int count, Instant next, Instant droppedBefore, String reason)
        implements ShelfBuilder.With {
    /** Later than any run. */
    public static final Instant END = Instant.parse("+100000-01-01T00:00:00Z");

    static Shelf empty(long number, @Nullable String jobKey, Instant next) {
        return new Shelf(number, jobKey, 0, next, Instant.EPOCH, "");
    }

    /** Its job is gone, and one that takes the key has no part in it. */
    @JsonIgnore
    public boolean isClosed() {
        return droppedBefore.equals(END);
    }

    public boolean drops(Instant due) {
        return due.isBefore(droppedBefore);
    }
}
