package dev.croniq.runner.transport;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A job that a runner declares. Null leaves a setting to the server.
 *
 * @param schedule a cron expression or a Croniqfile schedule, such as {@code every 5 minutes}
 * @param timeout a duration such as {@code 10m}, or {@code none}
 * @param maxAttempts all attempts, the first included
 * @param overlap {@code allow}, {@code queue}, {@code skip} or {@code replace}
 * @param state the job's first state; a job that already has one keeps it
 */
@RecordBuilder
public record Registration(
        String jobKey,
        String schedule,
        @Nullable String timezone,
        @Nullable String calendar,
        @Nullable String description,
        @Nullable String timeout,
        @Nullable Integer maxAttempts,
        @Nullable String overlap,
        @Nullable Map<String, String> state)
        implements RegistrationBuilder.With {

    /** A job with no schedule, which runs when it is triggered. */
    public static Registration of(String jobKey) {
        return of(jobKey, "disabled");
    }

    public static Registration of(String jobKey, String schedule) {
        return new Registration(jobKey, schedule, null, null, null, null, null, null, null);
    }
}
