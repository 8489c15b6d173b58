package dev.croniq.accounts;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.AuditEvent;
import dev.croniq.plugin.model.Ids;
import dev.croniq.plugin.operations.Audit;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.store.AuditLog;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

record AuditOperations(AuditLog log, Accounts accounts) implements Audit {
    @Override
    public Future<List<Entry>> list(Caller caller, Filter request) {
        if (request.size() < 1) {
            throw OperationException.invalidValue("limit", "must be at least 1");
        }
        UUID untilTime =
                request.until() == null ? null : Ids.firstAt(request.until().plusMillis(1));
        UUID beforeId = request.untilId() == null ? untilTime : request.untilId();
        return accounts.teams
                .list(team -> caller.teams().contains(team.name()))
                .compose(teams -> fill(new ArrayList<>(), caller, teams, request, beforeId))
                .compose(events -> presentNames(events)
                        .map(names -> events.stream()
                                .map(event -> entry(event, names))
                                .toList()));
    }

    /** The store only narrows the search, so a page may take several reads. */
    private Future<List<AuditEvent>> fill(
            List<AuditEvent> page, Caller caller, List<StoredTeam> teams, Filter request, @Nullable UUID beforeId) {
        int limit = request.size();
        List<String> prefixes = caller.jobKeys().stream()
                .map(glob -> glob.split("[*?]", 2)[0])
                .distinct()
                .toList();
        return log.list(new AuditLog.Filter(
                        request.actorType(),
                        request.actorId(),
                        request.action(),
                        request.targetType(),
                        request.targetId(),
                        request.since() == null ? null : Ids.firstAt(request.since()),
                        beforeId,
                        prefixes.isEmpty() ? null : new AuditLog.Part(caller.teams(), prefixes),
                        limit))
                .compose(found -> {
                    found.stream()
                            .filter(event -> concerns(caller, teams, event))
                            .limit(limit - page.size())
                            .forEach(page::add);
                    return found.size() < limit || page.size() == limit
                            ? Future.succeededFuture(page)
                            : fill(
                                    page,
                                    caller,
                                    teams,
                                    request,
                                    found.get(limit - 1).id());
                });
    }

    private static boolean concerns(Caller caller, List<StoredTeam> teams, AuditEvent event) {
        String job = event.targetType().equals("job") ? event.targetId() : event.jobKey();
        return caller.jobKeys().isEmpty()
                || (job != null && caller.mayUse(job))
                // What is older than the team belongs to an earlier one of its name.
                || teams.stream()
                        .anyMatch(team -> team.name().equals(event.team())
                                && !Ids.timeOf(event.id()).isBefore(team.createdAt()));
    }

    /** For events that were stored without names. */
    private Future<Map<String, String>> presentNames(List<AuditEvent> events) {
        Map<String, String> names = new HashMap<>();
        if (events.stream().allMatch(event -> event.actorName() != null)) {
            return Future.succeededFuture(names);
        }
        return accounts.users
                .list()
                .compose(users -> accounts.clients.list().map(clients -> {
                    users.forEach(user -> names.put(user.id(), user.username()));
                    clients.forEach(client -> names.put(client.id(), client.name()));
                    return names;
                }));
    }

    private static Entry entry(AuditEvent event, Map<String, String> names) {
        return new Entry(
                event.id(),
                event.actorType(),
                event.actorId(),
                requireNonNullElse(event.actorName(), names.getOrDefault(event.actorId(), event.actorId())),
                event.action(),
                event.targetType(),
                event.targetId(),
                requireNonNullElse(event.targetName(), names.getOrDefault(event.targetId(), event.targetId())),
                event.diffJson(),
                Ids.timeOf(event.id()));
    }
}
