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
     * @param actorId an id, or a name in any letter case; likewise {@code targetId}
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
            @Nullable Part part,
            int limit) {

        public Filter(
                @Nullable String actorType,
                @Nullable String actorId,
                @Nullable String action,
                @Nullable String targetType,
                @Nullable String targetId,
                @Nullable UUID fromId,
                @Nullable UUID beforeId,
                int limit) {
            this(actorType, actorId, action, targetType, targetId, fromId, beforeId, null, limit);
        }
    }

    /** The events of these teams, and of the jobs whose keys start with one of these texts. A store may give more. */
    record Part(List<String> teams, List<String> jobPrefixes) {}
}
