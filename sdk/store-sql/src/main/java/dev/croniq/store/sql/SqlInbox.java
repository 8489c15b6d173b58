package dev.croniq.store.sql;

import dev.croniq.plugin.store.Inbox;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Where the database has no {@link InboxDoor}, only a copy from another store brings entries. */
final class SqlInbox implements Inbox {
    static final String TABLE = "croniq_inbox";
    static final Bulk TAKE = Bulk.delete(TABLE, Bulk.Column.number("entry"));

    /** Without their numbers, which the target gives anew, so that its own later ones follow them. */
    static final String TO_COPY =
            "SELECT verb, job_key, task_id, asked_by, asked_at, arguments FROM croniq_inbox ORDER BY entry";

    private static final int PAGE_ROWS = 1000;
    private static final int PAGE_BYTES = 2 << 20;
    private static final int ENTRY_BYTES = 1 << 20;

    private static final String PAGE = """
            SELECT entry, verb, job_key, task_id, asked_by, asked_at,
                CASE WHEN octet_length(arguments) <= %d THEN arguments END, upto
            FROM (SELECT *, CAST(sum(octet_length(arguments)) OVER (ORDER BY %%s) AS BIGINT) AS upto
                FROM (SELECT * FROM croniq_inbox AS own WHERE TRUE""".formatted(ENTRY_BYTES);
    private static final String PAGE_END =
            "ORDER BY %1$s LIMIT %2$d) AS oldest) AS sized WHERE upto - octet_length(arguments) < %3$d ORDER BY %1$s";
    private static final String CHANGES = """
            AND verb <> 'ENQUEUE' AND NOT EXISTS (SELECT 1 FROM croniq_inbox AS earlier
                WHERE task_id = own.task_id AND job_key = own.job_key AND entry < own.entry AND verb = 'ENQUEUE')""";

    private record Sized(Entry entry, long bytesSoFar) {}

    private final Database database;
    private final Optional<InboxDoor> door;
    private final Writer watch;

    SqlInbox(Database database, Backend backend) {
        this.database = database;
        door = backend.inboxDoor();
        watch = database.writer("inbox", backend::connectWriter);
    }

    @Override
    public Future<Page> read(Set<String> exceptJobs, boolean changesOnly) {
        Sql others = exceptJobs.isEmpty() ? Sql.of("") : Sql.of("AND NOT").then(Sql.in("job_key", exceptJobs));
        Sql wanted = others.then(changesOnly ? CHANGES : "");
        return page(wanted, "entry", PAGE_ROWS)
                .compose(page -> page.more() ? withWholeTasks(page, wanted) : Future.succeededFuture(page));
    }

    /** Otherwise a task could start that its own transaction has cancelled, a page further on. */
    private Future<Page> withWholeTasks(Page oldest, Sql wanted) {
        List<String> ids = oldest.entries().stream()
                .map(Entry::taskId)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        if (ids.isEmpty()) {
            return Future.succeededFuture(oldest);
        }
        return page(wanted.then("AND").then(Sql.in("task_id", ids)), "task_id, entry", 2 * PAGE_ROWS)
                .map(ofTasks -> {
                    List<Entry> whole = new ArrayList<>(ofTasks.entries());
                    String last = ofTasks.more() ? whole.get(whole.size() - 1).taskId() : null;
                    if (last != null && !last.equals(whole.get(0).taskId())) {
                        whole.removeIf(entry -> last.equals(entry.taskId()));
                    }
                    Stream<Entry> plain = oldest.entries().stream().filter(entry -> entry.taskId() == null);
                    return new Page(
                            Stream.concat(plain, whole.stream())
                                    .sorted(Comparator.comparingLong(Entry::number))
                                    .toList(),
                            true);
                });
    }

    private Future<Page> page(Sql conditions, String order, int rows) {
        Sql sql = Sql.of(PAGE.formatted(order)).then(conditions).then(PAGE_END.formatted(order, rows, PAGE_BYTES));
        return database.list(sql, row -> new Sized(entry(row), row.getLong(7)))
                .map(found -> new Page(
                        found.stream().map(Sized::entry).toList(),
                        found.size() == rows || found.stream().anyMatch(sized -> sized.bytesSoFar() >= PAGE_BYTES)));
    }

    private static Entry entry(Row row) {
        return new Entry(
                row.getLong(0),
                Verb.valueOf(row.getString(1)),
                row.getString(2),
                row.getString(3),
                row.getString(4),
                Instant.ofEpochMilli(row.getLong(5)),
                row.getString(6));
    }

    @Override
    public Future<Boolean> hasTasks() {
        return any(Sql.of("task_id IS NOT NULL"));
    }

    @Override
    public Future<Boolean> hasTask(String jobKey, String taskId) {
        return door.isEmpty()
                ? Future.succeededFuture(false)
                : any(Sql.of("task_id = ? AND job_key = ?", taskId, jobKey));
    }

    private Future<Boolean> any(Sql condition) {
        return database.find(
                        Sql.of("SELECT 1 FROM croniq_inbox WHERE")
                                .then(condition)
                                .then("LIMIT 1"),
                        row -> true)
                .map(Optional::isPresent);
    }

    @Override
    public Future<Boolean> await() {
        return door.map(way -> watch.inTurn(on -> way.await(on.connection())))
                .orElseGet(() -> database.vertx().timer(1000).map(false));
    }

    @Override
    public Future<Void> rest() {
        return door.isEmpty()
                ? Future.succeededFuture()
                : watch.inTurn(Statements::disconnect).mapEmpty();
    }

    @Override
    public Future<Void> shut() {
        return door.isEmpty()
                ? Future.succeededFuture()
                : database.transaction(on -> {
                            door.get().shut(on.connection());
                            return true;
                        })
                        .mapEmpty();
    }

    @Override
    public Future<Void> reopen() {
        return door.isEmpty()
                ? Future.succeededFuture()
                : database.transaction(on -> {
                            door.get().open(on.connection());
                            return true;
                        })
                        .mapEmpty();
    }

    Future<Void> close() {
        door.ifPresent(InboxDoor::stopWaiting);
        return watch.close();
    }
}
