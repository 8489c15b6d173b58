package dev.croniq.engine.state;

import dev.croniq.feature.reports.Title;
import dev.croniq.plugin.model.Execution;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A runner's request for work, which is also its heartbeat and may carry results.
 *
 * @param allowedJobKeys the globs to which its client is limited; none means every job
 * @param jobKeys the globs that it asks for; null means every job
 * @param maxInflight zero asks for nothing, and only delivers the acks
 * @param capacity the runner's whole limit, if this poll asks for only a part of it; otherwise zero
 * @param inflight all that it holds; null if it does not say
 * @param number counts the polls of this instance from 1; zero if it does not say
 * @param settled the polls up to this number can bring it no work that {@code inflight} lacks
 * @param maxWait how long it is willing to wait; null leaves that to the server
 * @param recall has the runner's other open polls answered now, with no work, as when it begins to drain
 * @param masksSecrets the runner hides an attempt's secrets itself
 */
@RecordBuilder
public record PollRequest(
        String runnerId,
        String clientId,
        Title title,
        @Nullable String instanceId,
        List<String> capabilities,
        List<String> tags,
        List<String> allowedJobKeys,
        @Nullable List<String> jobKeys,
        int maxInflight,
        int capacity,
        @Nullable List<UUID> inflight,
        long number,
        long settled,
        List<Ack> acks,
        @Nullable Duration maxWait,
        boolean recall,
        @Nullable Boot boot,
        boolean masksSecrets)
        implements PollRequestBuilder.With {

    /** Whether that poll was this instance's, and its answer has been dealt with or given up. */
    public boolean settles(Execution.@Nullable Recipient poll) {
        return poll != null
                && poll.poll() > 0
                && poll.poll() <= settled
                && poll.instanceId().equals(instanceId);
    }

    /** The last boot of the runner's host. An uptime, unlike a time, does not depend on that host's clock. */
    public record Boot(String id, @Nullable Duration uptime) {}
}
