package dev.croniq.feature;

import dev.croniq.plugin.Json;
import dev.croniq.plugin.model.AuditEvent;
import dev.croniq.plugin.model.Ids;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.store.AuditLog;
import io.vertx.core.Future;
import java.time.InstantSource;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Records who changed what. An operation answers only once its event is on disk. */
public final class Auditor {
    private final Ids ids = new Ids(new SplittableRandom());
    private final AuditLog log;
    private final InstantSource clock;

    public Auditor(AuditLog log, InstantSource clock) {
        this.log = log;
        this.clock = clock;
    }

    /**
     * @param action the target type and a verb, such as {@code job.create}
     * @param diff what changed, kept as JSON; never a secret
     */
    public Future<Void> record(
            Caller caller, String action, String targetType, String targetId, @Nullable Object diff) {
        return log.record(event(caller, action, targetType, targetId, diff));
    }

    /** For a change in the engine, which stores the event in its own commit. */
    public AuditEvent event(Caller caller, String action, String targetType, String targetId, @Nullable Object diff) {
        return new AuditEvent(
                nextId(),
                caller.type().name().toLowerCase(Locale.ROOT),
                caller.id(),
                action,
                targetType,
                targetId,
                diff == null ? null : Json.write(diff));
    }

    private synchronized UUID nextId() {
        return ids.next(clock.instant());
    }
}
