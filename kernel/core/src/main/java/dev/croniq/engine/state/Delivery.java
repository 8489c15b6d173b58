package dev.croniq.engine.state;

import dev.croniq.plugin.model.Command;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Secrets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a poll.
 *
 * @param cancel attempts that the runner must stop
 */
public record Delivery(List<Assignment> work, List<UUID> cancel) {
    /**
     * @param command as the job has it now; it is never stored with the execution, as it may hold secrets
     * @param secrets those in the command
     */
    public record Assignment(
            Execution execution,
            Duration timeout,
            String maxLogSize,
            @Nullable Command command,
            Secrets secrets,
            @Nullable Map<String, String> state) {}
}
