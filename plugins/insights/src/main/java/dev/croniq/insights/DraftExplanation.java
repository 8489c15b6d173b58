package dev.croniq.insights;

import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.operations.Explanations.Reason;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An answer to "why did this not run?", while it is being put together. */
@RecordBuilder
record DraftExplanation(
        Reason reason,
        String message,
        @Nullable String nextStep,
        @Nullable Instant scheduledFor,
        @Nullable Execution execution)
        implements DraftExplanationBuilder.With {

    static DraftExplanation of(Reason reason, String message, @Nullable String nextStep) {
        return new DraftExplanation(reason, message, nextStep, null, null);
    }

    DraftExplanation and(String sentence) {
        return withMessage(message + " " + sentence);
    }
}
