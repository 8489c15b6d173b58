package dev.croniq.feature.reports;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.model.DeadLetter;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.plugin.operations.DeadLetters;
import dev.croniq.plugin.operations.Executions;

/** Executions as callers see them. Errors were masked before they were stored. */
public final class ExecutionViews {
    private ExecutionViews() {}

    public static Executions.ExecutionView of(Execution execution, Secrets secrets) {
        Execution.Claim claim = execution.claim();
        Execution.Outcome outcome = execution.outcome();
        return new Executions.ExecutionView(
                execution.id(),
                execution.jobKey(),
                execution.origin(),
                execution.parentId(),
                outcome == null ? null : outcome.retryId(),
                execution.overrides().backfillId(),
                execution.overrides().runnerId(),
                execution.fireAt(),
                execution.scheduledFor(),
                execution.attempt(),
                execution.state(),
                claim == null ? null : claim.runnerId(),
                claim == null ? null : claim.at(),
                claim == null ? null : claim.at(),
                outcome == null ? null : outcome.at(),
                outcome == null ? null : outcome.durationMs(),
                outcome == null ? null : outcome.error(),
                outcome == null ? null : outcome.deadReason(),
                execution.idempotencyKey(),
                execution.taskId(),
                secrets.maskValues(execution.metadata()),
                execution.createdAt());
    }

    public static Executions.Brief brief(Execution execution) {
        var full = of(execution, Secrets.NONE);
        return new Executions.Brief(
                full.id(),
                full.jobKey(),
                full.state(),
                full.attempt(),
                full.runnerId(),
                full.fireAt(),
                full.claimedAt(),
                full.completedAt());
    }

    public static DeadLetters.LetterView of(DeadLetter letter, Secrets secrets) {
        var dead = of(letter.execution(), secrets);
        return new DeadLetters.LetterView(
                dead.id(),
                dead.id(),
                dead.jobKey(),
                dead.fireAt(),
                dead.scheduledFor(),
                dead.attempt(),
                dead.error(),
                dead.deadReason(),
                dead.metadata(),
                requireNonNullElse(dead.completedAt(), dead.createdAt()),
                letter.expiresAt());
    }
}
