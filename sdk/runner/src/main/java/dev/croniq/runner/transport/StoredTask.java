package dev.croniq.runner.transport;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A task's newest attempt, as the server has it. */
public record StoredTask(
        String id,
        String executionId,
        String state,
        int attempt,
        Instant runAt,
        Map<String, String> metadata,
        @Nullable String error) {}
