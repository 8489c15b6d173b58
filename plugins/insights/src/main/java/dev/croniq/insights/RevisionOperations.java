package dev.croniq.insights;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.croniqfile.CroniqfileWriter;
import dev.croniq.feature.Host;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.input.Checks;
import dev.croniq.plugin.model.AuditEvent;
import dev.croniq.plugin.model.CalendarDefinition;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Ids;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.JobRevisions;
import dev.croniq.plugin.operations.JobSources;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.plugin.store.AuditLog;
import dev.croniq.plugin.store.Revision;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Pairs each stored revision with the one before it. */
record RevisionOperations(Host host) implements JobRevisions {
    private static final String RELOAD = "config.reload";
    private static final Duration RELOAD_REACHES_LEADER = Duration.ofMinutes(1);
    /** Between the clocks of two nodes. */
    private static final Duration SKEW = Duration.ofMillis(100);

    @Override
    public Future<RevisionPage> list(Caller caller, Query query) {
        int limit = Checks.within("limit", query.limit(), 20, 1, 100);
        return host.store()
                .history()
                .revisions(query.jobKey(), query.untilId(), limit + 1)
                .compose(stored -> stored.isEmpty() && query.untilId() == null
                        ? host.read(scheduler -> scheduler.job(query.jobKey())).map(stored)
                        : Future.succeededFuture(stored))
                .compose(stored -> page(caller, query.jobKey(), stored, limit));
    }

    private Future<RevisionPage> page(Caller caller, String key, List<Revision> stored, int limit) {
        // Those of schema 2 have only the schedules.
        List<Revision> whole = stored.stream()
                .takeWhile(revision -> revision.written() != null || revision.removed())
                .toList();
        List<Future<Revision>> signed = new ArrayList<>();
        for (int at = 0; at < Math.min(limit, whole.size()); at++) {
            signed.add(withReload(key, whole.get(at), before(whole, at)));
        }
        return Future.all(signed)
                .compose(done -> host.offLoop(() -> {
                    List<RevisionView> views = new ArrayList<>();
                    for (int at = 0; at < signed.size(); at++) {
                        views.add(view(caller, signed.get(at).result(), before(whole, at)));
                    }
                    views.removeIf(view ->
                            !view.hiddenChange() && view.after().equals(Objects.requireNonNullElse(view.before(), "")));
                    return new RevisionPage(
                            views, whole.size() > limit ? whole.get(limit - 1).id() : null);
                }));
    }

    private static @Nullable Revision before(List<Revision> newestFirst, int at) {
        return at + 1 < newestFirst.size() ? newestFirst.get(at + 1) : null;
    }

    private RevisionView view(Caller caller, Revision revision, @Nullable Revision earlier) {
        Revision.Written now = revision.written();
        Revision.Written then = earlier == null ? null : earlier.written();
        String before = earlier == null ? null : text(caller, earlier);
        return new RevisionView(
                revision.id(),
                Ids.timeOf(revision.id()),
                revision.action(),
                revision.by(),
                sourceOf(revision, earlier),
                before == null && "job.create".equals(revision.action()) ? "" : before,
                text(caller, revision),
                now != null
                        && then != null
                        && now.command() != then.command()
                        && commandIn(now).equals(commandIn(then)));
    }

    /** A job's block ends with its command. */
    private static List<String> commandIn(Revision.Written written) {
        return written.text()
                .lines()
                .dropWhile(line -> !line.matches(" {2}runner \\w+ \\{"))
                .toList();
    }

    private static @Nullable String sourceOf(Revision revision, @Nullable Revision earlier) {
        Revision.Written written = revision.removed() && earlier != null ? earlier.written() : revision.written();
        return written == null ? null : written.source();
    }

    private String text(Caller caller, Revision revision) {
        if (revision.written() == null) {
            return "";
        }
        List<CalendarDefinition> shown = revision.calendars().stream()
                .filter(calendar -> caller.has(Scope.CALENDARS_READ)
                        && host.configuration().owners().showsCalendar(caller, calendar.name()))
                .toList();
        String calendars = CroniqfileWriter.write(new Definitions(List.of(), List.of(), shown, Map.of(), List.of()));
        // A value may have become a secret since.
        return host.configuration()
                .secrets()
                .mask(calendars
                        + (shown.isEmpty() ? "" : "\n")
                        + revision.written().text());
    }

    /** In a cluster the leader takes a reload up from the store, so only the audit log knows who asked for it. */
    private Future<Revision> withReload(String key, Revision revision, @Nullable Revision earlier) {
        if (revision.action() != null || !JobSources.SERVER.equals(sourceOf(revision, earlier))) {
            return Future.succeededFuture(revision);
        }
        Instant at = Ids.timeOf(revision.id());
        UUID from = Ids.firstAt(at.minus(RELOAD_REACHES_LEADER));
        UUID until = Ids.firstAt(at.plus(SKEW));
        Instant since = earlier == null ? Instant.MIN : Ids.timeOf(earlier.id());
        return host.store()
                .audit()
                .list(new AuditLog.Filter(null, null, RELOAD, null, null, from, until, 20))
                .map(reloads -> reloads.stream()
                        .filter(reload -> !Ids.timeOf(reload.id()).isBefore(since) && names(reload, key))
                        .min(Comparator.comparing(reload ->
                                Duration.between(Ids.timeOf(reload.id()), at).abs()))
                        .map(revision::madeBy)
                        .orElse(revision));
    }

    private static boolean names(AuditEvent reload, String key) {
        JsonNode diff = Json.read(Objects.requireNonNullElse(reload.diffJson(), "{}"), JsonNode.class);
        return Stream.of("added", "changed", "removed")
                .flatMap(list -> diff.path(list).valueStream())
                .anyMatch(name -> name.asText().equals(key));
    }
}
