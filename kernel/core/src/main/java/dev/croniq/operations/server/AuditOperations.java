package dev.croniq.operations.server;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.AuditEvent;
import dev.croniq.plugin.model.Ids;
import dev.croniq.plugin.operations.Audit;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.store.AuditLog;
import io.vertx.core.Future;
import java.util.List;
import java.util.UUID;

public record AuditOperations(AuditLog log) implements Audit {

    @Override
    public Future<List<Entry>> list(Caller caller, Filter request) {

        int limit = request.size();
        if (limit < 1) {
            throw OperationException.invalidValue("limit", "must be at least 1");
        }
        UUID untilTime =
                request.until() == null ? null : Ids.firstAt(request.until().plusMillis(1));
        return log.list(new AuditLog.Filter(
                        request.actorType(),
                        request.actorId(),
                        request.action(),
                        request.targetType(),
                        request.targetId(),
                        request.since() == null ? null : Ids.firstAt(request.since()),
                        request.untilId() == null ? untilTime : request.untilId(),
                        limit))
                .map(events -> events.stream().map(AuditOperations::entry).toList());
    }

    private static Entry entry(AuditEvent event) {
        return new Entry(
                event.id(),
                event.actorType(),
                event.actorId(),
                event.action(),
                event.targetType(),
                event.targetId(),
                event.diffJson(),
                Ids.timeOf(event.id()));
    }
}
