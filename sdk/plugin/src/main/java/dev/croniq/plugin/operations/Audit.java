package dev.croniq.plugin.operations;

import dev.croniq.plugin.Pages;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Who changed what. Needs {@code admin}. */
public interface Audit {
    /** Newest first. */
    @Api(route = "GET /v1/audit", scope = "admin", jobs = Api.JobRule.ALL)
    Future<List<Entry>> list(Caller caller, Filter request);

    /**
     * @param until inclusive
     * @param untilId the last event of the page before; it takes the place of {@code until}
     * @param limit 200 if absent, and 1,000 at most
     */
    record Filter(
            @Nullable String actorType,
            @Nullable String actorId,
            @Nullable String action,
            @Nullable String targetType,
            @Nullable String targetId,
            @Nullable Instant since,
            @Nullable Instant until,
            @Nullable UUID untilId,
            @Nullable Integer limit)
            implements Pages.Request<Entry> {
        @Override
        public int size() {
            return limit == null ? 200 : Math.min(limit, 1000);
        }

        @Override
        public Filter following(@Nullable Entry last, int limit) {
            return new Filter(
                    actorType,
                    actorId,
                    action,
                    targetType,
                    targetId,
                    since,
                    until,
                    last == null ? untilId : last.eventId(),
                    limit);
        }
    }

    record Entry(
            UUID eventId,
            String actorType,
            String actorId,
            String action,
            String targetType,
            String targetId,
            @Nullable String diffJson,
            Instant createdAt) {}
}
