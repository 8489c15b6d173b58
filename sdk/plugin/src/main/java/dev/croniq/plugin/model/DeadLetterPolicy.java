package dev.croniq.plugin.model;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What happens when a job's last attempt fails. */
@RecordBuilder
public record DeadLetterPolicy(
        @Setting(
                name = "dead_letter_enabled",
                label = "Dead letters",
                help = "Whether a run that failed for the last time awaits a person.",
                byDefault = "true")
        boolean enabled,

        @Setting(
                name = "dead_letter_retention",
                label = "Letters kept for",
                help = "How long dead letters stay; none is for ever.",
                byDefault = "30d",
                endless = true)
        Duration retention,

        @Setting(
                name = "dead_letter_operator_hint",
                label = "Operator hint",
                help = "Shown beside this job's dead letters.")
        @Nullable
        String operatorHint,

        @Setting(
                name = "dead_letter_replay_max_age",
                label = "Replay within",
                help = "Later than this after its planned time, a replay must be forced.")
        @Nullable
        Duration replayMaxAge)
        implements DeadLetterPolicyBuilder.With {}
