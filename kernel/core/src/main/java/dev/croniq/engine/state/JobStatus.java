package dev.croniq.engine.state;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.croniq.feature.reports.InCode;
import dev.croniq.feature.reports.RecentStarts;
import dev.croniq.feature.reports.UsualDuration;
import dev.croniq.plugin.operations.Jobs;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the scheduler remembers about a job, whether the Croniqfile or the API defines it.
 *
 * @param state what each run reads and may replace
 * @param registered the fingerprint of the definition that {@code run_on_register} last ran for
 * @param revision the fingerprint of its newest stored revision
 * @param pingToken the secret part of its ping URL
 * @param declared what its last registration from Java gave
 * @param formerKeys those that it had before its renames, the first one first
 */
@RecordBuilder
@JsonInclude(JsonInclude.Include.NON_NULL)
public record JobStatus(
        Instant createdAt,
        Jobs.@Nullable Pause pause,
        @Nullable Map<String, String> state,
        @Nullable Long registered,
        @Nullable Long revision,
        @Nullable String pingToken,
        @Nullable Retirement retired,
        @Nullable Declared declared,
        @Nullable UsualDuration usual,
        @Nullable RecentStarts starts,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<String> formerKeys)
        implements JobStatusBuilder.With {

    /** @param scheduleIds those whose cursors are kept for its return */
    public record Retirement(Instant since, List<String> scheduleIds) {
        public Instant until() {
            return since.plus(Duration.ofDays(7));
        }

        /** As when an editor or a deployment replaces a file. It then costs no fire, like so short an outage. */
        public boolean isBriefAt(Instant time) {
            return time.isBefore(since.plusSeconds(60));
        }
    }

    /** @param code null for a job that was added as its program ran */
    public record Declared(List<String> settings, @Nullable InCode code) {}

    private static final String LOST_BY = "the server, which could not read its stored status";

    public static JobStatus since(Instant createdAt) {
        return JobStatusBuilder.builder()
                .createdAt(createdAt)
                .formerKeys(List.of())
                .build();
    }

    public JobStatus leaving(String key) {
        return withFormerKeys(
                Stream.concat(formerKeys.stream(), Stream.of(key)).distinct().toList());
    }

    /** Stands in for one that cannot be read, which may have had a pause, or a state that the job must not run without. */
    public static JobStatus lost(Instant now) {
        return since(now).withPause(new Jobs.Pause(LOST_BY, now));
    }

    /** True from {@link #lost} until somebody resumes the job. */
    public boolean awaitsMending() {
        return pause != null && pause.until() == null && pause.by().equals(LOST_BY);
    }

    /** The pause that is in force at that time, if any. */
    public Jobs.@Nullable Pause pauseAt(Instant time) {
        return pause != null && (pause.until() == null || time.isBefore(pause.until())) ? pause : null;
    }
}
