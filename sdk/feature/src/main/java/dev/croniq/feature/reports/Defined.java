package dev.croniq.feature.reports;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.operations.Versions;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A job, schedule or calendar, with where it came from.
 *
 * @param inFile whether the Croniqfile owns it; otherwise it came through the API and is stored
 * @param edits how often it has changed; times would not tell two changes in one millisecond apart
 */
public record Defined<T>(T value, boolean inFile, Instant createdAt, Instant updatedAt, long edits) {
    public Defined(T value, boolean inFile, Instant createdAt, Instant updatedAt) {
        this(value, inFile, createdAt, updatedAt, 0);
    }

    /** The entry that takes the place of {@code old}, which keeps its times as far as they still hold. */
    public static <T> Defined<T> after(@Nullable Defined<T> old, T value, boolean inFile, Instant now) {
        if (old == null) {
            return new Defined<>(value, inFile, now, now);
        }
        return old.value.equals(value)
                ? new Defined<>(value, inFile, old.createdAt, old.updatedAt, old.edits)
                : new Defined<>(value, inFile, old.createdAt, now, old.edits + 1);
    }

    public String version() {
        return Versions.of(createdAt, updatedAt, edits);
    }

    public Defined<T> with(T other) {
        return new Defined<>(other, inFile, createdAt, updatedAt, edits);
    }

    public void requireNotInFile(String what, String name) {
        if (inFile) {
            String place = value instanceof Job job && job.source() != null
                    ? "the source '%s'".formatted(job.source())
                    : "the Croniqfile";
            throw OperationException.conflict(
                    "dsl_managed", "the %s '%s' is defined in %s; change it there".formatted(what, name, place));
        }
    }
}
