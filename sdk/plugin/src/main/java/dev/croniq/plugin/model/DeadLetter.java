package dev.croniq.plugin.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An execution that failed for the last time and awaits a person. The letter has the id of its execution.
 *
 * @param expiresAt null means never
 */
public record DeadLetter(Execution execution, @Nullable Instant expiresAt) {}
