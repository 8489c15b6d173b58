package dev.croniq.plugin.operations;

import dev.croniq.plugin.Pages;
import dev.croniq.plugin.ProvidedBy;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Who changed what. */
@ProvidedBy("accounts")
public interface Audit {
    /** Newest first. A limited caller gets what concerns its jobs and teams. */
    @Api(route = "GET /v1/audit", scope = "audit:read", jobs = Api.JobRule.FILTERED)
    Future<List<Entry>> list(Caller caller, Filter request);

    /**
     * @param actorId an id or a name; likewise {@code targetId}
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

    /** @param actorName as it was at the time, or else the id; likewise {@code targetName} */
    record Entry(
            UUID eventId,
            String actorType,
            String actorId,
            String actorName,
            String action,
            String targetType,
            String targetId,
            String targetName,
            @Nullable String diffJson,
            Instant createdAt) {}
}
