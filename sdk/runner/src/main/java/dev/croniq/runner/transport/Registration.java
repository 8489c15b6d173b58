package dev.croniq.runner.transport;

import dev.croniq.runner.common.Durations;
import dev.croniq.runner.common.Sizes;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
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

    /** What a fire does while an earlier run is unfinished. All but ALLOW run one at a time. */
    public enum Overlap {
        ALLOW,
        QUEUE,
        SKIP,
        REPLACE
    }

    /** Which of the fires that were missed still run. */
    public enum CatchUp {
        ALL,
        LATEST,
        NONE
    }

    /** What merges into a run that already waits. */
    public enum Coalesce {
        OFF,
        TRIGGERS,
        TRIGGERS_AND_FIRES
    }

    public enum Priority {
        LOW,
        NORMAL,
        HIGH
    }

    public enum Mode {
        QUEUED,
        /** Fires are never stored or retried, and a new one replaces the one that waits. */
        EPHEMERAL
    }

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

    public Registration withZone(ZoneId zone) {
        return withTimezone(zone.normalized().equals(ZoneOffset.UTC) ? "UTC" : zone.getId());
    }

    public Registration withDescription(@Nullable String description) {
        return withSetting("description", description);
    }

    /** @param link to what to do when the job fails */
    public Registration withRunbook(String link) {
        return withSetting("runbook", link);
    }

    public Registration withTags(String... tags) {
        return withSetting("tags", List.of(tags));
    }

    /** Every run gets it. */
    public Registration withMetadata(Map<String, String> metadata) {
        return withSetting("metadata", new TreeMap<>(metadata));
    }

    /** Takes over the history, state and waiting runs of that job, if this one is new. */
    public Registration withRenamedFrom(String oldKey) {
        return withSetting("renamed_from", oldKey);
    }

    /** @param timeout for each attempt; zero is no limit */
    public Registration withTimeout(Duration timeout) {
        return withEndless("timeout", timeout);
    }

    /** @param timeout a duration such as {@code 10m}, or {@code none} */
    public Registration withTimeout(@Nullable String timeout) {
        return withSetting("timeout", timeout);
    }

    /** @param maxAttempts all attempts, the first included */
    public Registration withMaxAttempts(@Nullable Integer maxAttempts) {
        return withSetting("max_retries", maxAttempts);
    }

    /** The wait between attempts doubles, from the first up to the longest. */
    public Registration withExponentialBackoff(Duration first, Duration longest) {
        return withSetting("retry.strategy", "exponential")
                .withSetting("retry.base", first)
                .withSetting("retry.cap", longest);
    }

    /** The wait between attempts grows by the step, from the first up to the longest. */
    public Registration withLinearBackoff(Duration first, Duration step, Duration longest) {
        return withExponentialBackoff(first, longest)
                .withSetting("retry.strategy", "linear")
                .withSetting("retry.step", step);
    }

    public Registration withFixedBackoff(Duration wait) {
        return withSetting("retry.strategy", "fixed").withSetting("retry.delay", wait);
    }

    /** @param share by how much each wait between attempts varies at random, from 0 to 1 */
    public Registration withJitter(double share) {
        return withSetting("retry.jitter", share);
    }

    /** Whether a run that failed for the last time awaits a person. */
    public Registration withDeadLetters(boolean enabled) {
        return withSetting("dead_letter_enabled", enabled);
    }

    /** @param retention zero is for ever */
    public Registration withDeadLetterRetention(Duration retention) {
        return withEndless("dead_letter_retention", retention);
    }

    /** Shown beside the job's dead letters. */
    public Registration withOperatorHint(String hint) {
        return withSetting("dead_letter_operator_hint", hint);
    }

    /** Later than this after its planned time, the replay of a dead letter must be forced. */
    public Registration withReplayMaxAge(Duration age) {
        return withSetting("dead_letter_replay_max_age", age);
    }

    public Registration withOverlap(Overlap overlap) {
        return withSetting("overlap", overlap);
    }

    /** @param overlap {@code allow}, {@code queue}, {@code skip} or {@code replace} */
    public Registration withOverlap(@Nullable String overlap) {
        return withSetting("overlap", overlap);
    }

    public Registration withCatchUp(CatchUp catchUp) {
        return withSetting("catch_up", catchUp);
    }

    /** A missed fire that is older than this does not run. */
    public Registration withCatchUpWithin(Duration age) {
        return withSetting("catch_up_within", age);
    }

    /** A due run that waits longer is cancelled. */
    public Registration withQueueTtl(Duration ttl) {
        return withSetting("queue_ttl", ttl);
    }

    /** At this many waiting runs, a fire is skipped and a trigger refused. */
    public Registration withMaxQueueDepth(int runs) {
        return withSetting("max_queue_depth", runs);
    }

    /** How many runs may go at once, on all runners together. */
    public Registration withMaxConcurrent(int runs) {
        return withSetting("max_concurrent", runs);
    }

    /** At most so many attempts start in any stretch of that length, on all runners together. */
    public Registration withRateLimit(int starts, Duration per) {
        return withSetting("rate_limit", starts + " per " + Durations.format(per));
    }

    public Registration withCoalesce(Coalesce coalesce) {
        return withSetting("coalesce", coalesce);
    }

    public Registration withPriority(Priority priority) {
        return withSetting("priority", priority);
    }

    public Registration withMode(Mode mode) {
        return withSetting("execution_mode", mode);
    }

    /** Keeps only this many finished runs. */
    public Registration withKeepLast(int runs) {
        return withSetting("keep_last", runs);
    }

    /** Past this size, a run's log keeps only its head and its tail. */
    public Registration withMaxLogSize(long bytes) {
        return withSetting("max_log_size", Sizes.format(bytes));
    }

    /** Capabilities that a runner needs, all of them. */
    public Registration withRequire(String... capabilities) {
        return withSetting("routing.require", List.of(capabilities));
    }

    /** Capabilities that decide among waiting runners. */
    public Registration withPrefer(String... capabilities) {
        return withSetting("routing.prefer", List.of(capabilities));
    }

    /** Capabilities that bar a runner. */
    public Registration withExclude(String... capabilities) {
        return withSetting("routing.exclude", List.of(capabilities));
    }

    /** Whether the job's last runner is preferred. */
    public Registration withSticky(boolean sticky) {
        return withSetting("routing.sticky", sticky);
    }

    /** The only runner that may take the job. */
    public Registration withRunner(String runnerId) {
        return withSetting("assigned_runner_id", runnerId);
    }

    /** Whether a fire runs on every known runner that matches. */
    public Registration withEachRunner(boolean each) {
        return withSetting("routing.each", each);
    }

    /** Makes it a job that runs elsewhere, and fails if no ping comes this soon. */
    public Registration withExternalGrace(Duration grace) {
        return withSetting("external_grace", grace);
    }

    private Registration withEndless(String name, Duration span) {
        return withSetting(name, span.isZero() ? "none" : span);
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
