package dev.croniq.plugin.model;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.croniq.plugin.alert.Alert;
import dev.croniq.runner.common.Glob;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * When alerts go to which channels.
 *
 * @param jobKeys globs, or lists of them with commas, of which a job's key must match one
 * @param deadLetter whether only failures that left a dead letter count
 * @param throttle the least time between two alerts of one kind about one job
 * @param expectedWithin how long something may last before it is worth an alert
 * @param only for a source's rule, the keys of its jobs. It covers no others, whatever its globs match.
 */
@RecordBuilder
public record AlertRule(
        String name,
        Origin origin,
        List<Alert.Kind> when,
        List<String> jobKeys,
        int minAttempts,
        int minConsecutive,
        boolean deadLetter,
        @Nullable Duration throttle,
        Duration expectedWithin,
        List<String> channels,
        @JsonIgnore @Nullable Set<String> only)
        implements AlertRuleBuilder.With {

    public enum Origin {
        CRONIQFILE,
        /**
         * Tells a channel, once for each trouble, of the events that none of its rules names. Channels that are left with
         * different events have one such rule each, under one name.
         */
        DEFAULT,
        /** Hears of every final failure. Nothing silences it. */
        HOOK
    }

    public static AlertRule named(String name) {
        return new AlertRule(
                name, Origin.CRONIQFILE, List.of(), List.of("*"), 1, 1, false, null, Duration.ZERO, List.of(), null);
    }

    public boolean covers(Alert.Kind kind, String jobKey) {
        return when.contains(kind)
                && (only == null || only.contains(jobKey))
                && jobKeys.stream().anyMatch(list -> Glob.matchesListed(list, jobKey));
    }

    /** Whether somebody hears from this rule when the job has used up its attempts. */
    public boolean tellsOfFailure(Job job) {
        return covers(Alert.Kind.JOB_FAILED, job.key())
                && !channels.isEmpty()
                && minAttempts <= job.retry().maxAttempts()
                && (!deadLetter || job.deadLetter().enabled());
    }

    /** The keys of the jobs whose failure none of these rules tells of. */
    public static List<String> unheard(List<AlertRule> rules, Stream<Job> jobs) {
        return jobs.filter(job -> rules.stream().noneMatch(rule -> rule.tellsOfFailure(job)))
                .map(Job::key)
                .toList();
    }

    /** Whether the Croniqfile gave it a time. Without one, Croniq judges when a run is overlong or a fire is missed. */
    public boolean hasOwnTime() {
        return origin != Origin.DEFAULT && !expectedWithin.isZero();
    }

    /** How long the store may be away before it is worth an alert. */
    public Duration storePatience() {
        return hasOwnTime() ? expectedWithin : Duration.ofSeconds(30);
    }
}
