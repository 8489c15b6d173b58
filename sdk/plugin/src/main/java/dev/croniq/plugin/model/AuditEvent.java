package dev.croniq.plugin.model;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A change that a person or a key made. Its id tells when. */
public record AuditEvent(
        UUID id,
        String actorType,
        String actorId,
        String action,
        String targetType,
        String targetId,
        @Nullable String diffJson) {
    public AuditEvent withDiff(String json) {
        return new AuditEvent(id, actorType, actorId, action, targetType, targetId, json);
    }
}
