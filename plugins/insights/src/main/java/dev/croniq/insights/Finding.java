package dev.croniq.insights;

import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.operations.Explanations.Reason;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An answer to "why did this not run?". */
@RecordBuilder
record Finding(
        Reason reason,
        String message,
        @Nullable String nextStep,
        @Nullable Instant scheduledFor,
        @Nullable Execution execution)
        implements FindingBuilder.With {

    static Finding of(Reason reason, String message, @Nullable String nextStep) {
        return new Finding(reason, message, nextStep, null, null);
    }

    Finding and(String sentence) {
        return withMessage(message + " " + sentence);
    }
}
