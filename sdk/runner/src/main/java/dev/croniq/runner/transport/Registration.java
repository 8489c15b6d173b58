package dev.croniq.runner.transport;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A job that a runner declares. A setting that it gave last time, and gives no more, goes back to its default.
 *
 * @param schedule a cron expression or a Croniqfile schedule, such as {@code every 5 minutes}
 * @param state the job's first state; a job that already has one keeps it
 * @param settings by their names in the API
 */
@RecordBuilder
public record Registration(
        String jobKey,
        String schedule,
        @Nullable String timezone,
        @Nullable String calendar,
        @Nullable Map<String, String> state,
        Map<String, Object> settings)
        implements RegistrationBuilder.With {

    /** A job with no schedule, which runs when it is triggered. */
    public static Registration of(String jobKey) {
        return of(jobKey, "disabled");
    }

    public static Registration of(String jobKey, String schedule) {
        return new Registration(jobKey, schedule, null, null, null, Map.of());
    }

    /**
     * Gives any setting by its name in the API, such as {@code priority} or {@code retry.cap}.
     *
     * @param value a text, number, boolean, {@link Duration}, list or map
     */
    public Registration withSetting(String name, @Nullable Object value) {
        Map<String, Object> more = new TreeMap<>(settings);
        more.compute(
                name,
                (key, old) -> value instanceof Duration span
                        ? span.toMillis() + "ms"
                        : value instanceof Enum<?> choice ? choice.name() : value);
        return withSettings(Collections.unmodifiableMap(more));
    }

    public Registration withDescription(@Nullable String description) {
        return withSetting("description", description);
    }

    /** @param timeout a duration such as {@code 10m}, or {@code none} */
    public Registration withTimeout(@Nullable String timeout) {
        return withSetting("timeout", timeout);
    }

    /** @param maxAttempts all attempts, the first included */
    public Registration withMaxAttempts(@Nullable Integer maxAttempts) {
        return withSetting("max_retries", maxAttempts);
    }

    /** @param overlap {@code allow}, {@code queue}, {@code skip} or {@code replace} */
    public Registration withOverlap(@Nullable String overlap) {
        return withSetting("overlap", overlap);
    }

    /** The body of the request. */
    public Map<String, Object> fields() {
        return withSetting("job_key", jobKey)
                .withSetting("schedule", schedule)
                .withSetting("timezone", timezone)
                .withSetting("calendar", calendar)
                .withSetting("state", state)
                .withSetting("restore_omitted", true)
                .settings();
    }
}
