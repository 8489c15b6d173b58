package dev.croniq.plugin.model;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A change that a person or a key made. Its id tells when.
 *
 * @param actorName as it was then; null if it was stored before events had names
 * @param targetName as it was then; null if the target has no name beside its id
 * @param jobKey the job that the target belongs to, unless it is itself a job
 * @param team the team that the target belongs to, unless it does so through a job
 */
@RecordBuilder
public record AuditEvent(
        UUID id,
        String actorType,
        String actorId,
        String action,
        String targetType,
        String targetId,
        @Nullable String diffJson,
        @Nullable String actorName,
        @Nullable String targetName,
        @Nullable String jobKey,
        @Nullable String team)
        implements AuditEventBuilder.With {

    public AuditEvent(
            UUID id,
            String actorType,
            String actorId,
            String action,
            String targetType,
            String targetId,
            @Nullable String diffJson) {
        this(id, actorType, actorId, action, targetType, targetId, diffJson, null, null, null, null);
    }

    public AuditEvent withDiff(String json) {
        return withDiffJson(json);
    }
}
