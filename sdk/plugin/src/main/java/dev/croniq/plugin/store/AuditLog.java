package dev.croniq.plugin.store;

import dev.croniq.plugin.model.AuditEvent;
import io.vertx.core.Future;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Who changed what. */
public interface AuditLog {
    Future<Void> record(AuditEvent event);

    /** Newest first. */
    Future<List<AuditEvent>> list(Filter filter);

    /**
     * A component that is null does not filter.
     *
     * @param fromId the smallest id to include
     * @param beforeId only ids smaller than this
     */
    record Filter(
            @Nullable String actorType,
            @Nullable String actorId,
            @Nullable String action,
            @Nullable String targetType,
            @Nullable String targetId,
            @Nullable UUID fromId,
            @Nullable UUID beforeId,
            int limit) {}
}
