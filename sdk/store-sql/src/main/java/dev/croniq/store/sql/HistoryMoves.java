package dev.croniq.store.sql;

import static java.util.stream.Collectors.joining;

import dev.croniq.plugin.model.Ids;
import dev.croniq.plugin.model.Renames;
import dev.croniq.plugin.store.Document;
import dev.croniq.plugin.store.Unreadable;
import io.vertx.core.Future;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Gives the history of a renamed job its new key. A job may have millions of executions, and no commit may wait for
 * that many. So the rename takes the newest along, and leaves a document from which the rest is moved in steps.
 */
record HistoryMoves(Database database) {
    private static final String KIND = "history-move";
    private static final int ROWS = 2_000;

    /** The executions of {@code from} below that id belong to {@code to}. Later ones are another job's. */
    record Rest(String from, String to, UUID below) {
        boolean covers(String jobKey, UUID id) {
            return jobKey.equals(from) && Ids.ORDER.compare(id, below) < 0;
        }
    }

    /** In the transaction that applies the commit log. */
    void begin(Statements on, Renames renames) throws SQLException {
        for (Rest rest : lock(on)) {
            Rest next = new Rest(rest.from(), renames.key(rest.to()), rest.below());
            if (next.to().equals(next.from())) {
                remove(on, rest);
            } else if (renames.moves(rest.from()) || renames.keys().containsValue(rest.from())) {
                // Its old key changes hands again, after which its rows could not be told from the other job's.
                on.run(Sql.of(
                        "UPDATE executions SET job_key = ? WHERE job_key = ? AND id < ?",
                        rest.to(),
                        rest.from(),
                        rest.below()));
                remove(on, rest);
            } else {
                save(on, next);
            }
        }
        for (List<Map.Entry<String, String>> some :
                Sql.chunks(List.copyOf(renames.keys().entrySet()))) {
            mergeTallies(on, some);
        }
        for (Map.Entry<String, String> move : renames.keys().entrySet()) {
            String from = move.getKey();
            String to = move.getValue();
            if (!advance(on, new Rest(from, to, Ids.firstAt(Instant.MAX)))) {
                // A replay goes by the key of the letter's execution.
                on.run(Sql.of(
                        "UPDATE executions SET job_key = ? WHERE id IN (SELECT id FROM dead_letters WHERE job_key = ?)",
                        to,
                        from));
            }
            for (String table : List.of("dead_letters", "skips", "revisions")) {
                on.run(Sql.of("UPDATE " + table + " SET job_key = ? WHERE job_key = ?", to, from));
            }
        }
    }

    /** Answers whether there was anything to move. */
    Future<Boolean> step() {
        return pending()
                .compose(any -> any.isEmpty()
                        ? Future.succeededFuture(false)
                        : database.transaction(on -> {
                            List<Rest> rests = lock(on);
                            if (!rests.isEmpty() && advance(on, rests.get(0))) {
                                remove(on, rests.get(0));
                            }
                            return !rests.isEmpty();
                        }));
    }

    /** Conditions that together find a job's executions while they move. Asked in this order, they miss none. */
    Future<List<Sql>> rowsOf(String jobKey) {
        return pending().map(rests -> {
            List<Sql> parts = new ArrayList<>();
            Sql own = Sql.of("job_key = ?", jobKey);
            for (Rest rest : rests) {
                if (rest.to().equals(jobKey)) {
                    parts.add(Sql.of("job_key = ? AND id < ?", rest.from(), rest.below()));
                } else if (rest.from().equals(jobKey)) {
                    own = own.and("id >= ?", rest.below());
                }
            }
            parts.add(own);
            return parts;
        });
    }

    Future<List<Rest>> pending() {
        return new SqlDocuments(database).list(KIND).map(HistoryMoves::read);
    }

    /** Moves the newest. Answers whether those were all, and otherwise stores what is left. */
    private boolean advance(Statements on, Rest rest) throws SQLException {
        String table = database.executionsVia("executions_by_job");
        Sql which = Sql.of("WHERE job_key = ? AND id < ?", rest.from(), rest.below());
        List<UUID> oldest = on.list(
                Sql.of("SELECT id FROM " + table).then(which).then("ORDER BY id DESC LIMIT 1 OFFSET ?", ROWS - 1),
                row -> row.getObject(1) instanceof UUID id ? id : Ids.fromBytes(row.getBytes(1)));
        on.run(Sql.of("UPDATE " + table + " SET job_key = ?", rest.to())
                .then(which)
                .and("id >= ?", oldest.isEmpty() ? null : oldest.get(0)));
        if (!oldest.isEmpty()) {
            save(on, new Rest(rest.from(), rest.to(), oldest.get(0)));
        }
        return oldest.isEmpty();
    }

    /** No index leads to a job's tallies, so many jobs share one pass. A deleted job may have left some under the new key. */
    private static void mergeTallies(Statements on, List<Map.Entry<String, String>> moves) throws SQLException {
        Sql pairs = Sql.of(
                "WITH moves (old_key, new_key) AS (VALUES "
                        + String.join(", ", Collections.nCopies(moves.size(), "(?, ?)")) + ")",
                moves.stream()
                        .flatMap(move -> Stream.of(move.getKey(), move.getValue()))
                        .toArray());
        for (Bulk table : List.of(Tallies.ADD, Tallies.KEPT, Tallies.LAST_RESULTS)) {
            String columns = table.columns().stream()
                    .map(column -> column.name().equals("job_key") ? "new_key" : column.name())
                    .collect(joining(", "));
            Sql rows = pairs.then(
                    "SELECT " + columns + " FROM " + table.table() + " JOIN moves ON job_key = old_key WHERE TRUE");
            on.run(new Sql(table.insertFrom(rows.text()), rows.arguments()));
            on.run(Sql.of("DELETE FROM " + table.table() + " WHERE")
                    .then(Sql.in(
                            "job_key", moves.stream().map(Map.Entry::getKey).toList())));
        }
    }

    /** Another process may apply the log meanwhile, and this makes it wait. */
    private static List<Rest> lock(Statements on) throws SQLException {
        return read(on.list(
                Sql.of("UPDATE documents SET body = body WHERE kind = ? RETURNING document_id, body", KIND),
                row -> new Document(new Document.Key(KIND, row.getString(1)), row.getString(2))));
    }

    /** One that is damaged leaves old history under the old key, which must not stop the scheduler. */
    private static List<Rest> read(List<Document> documents) {
        List<Rest> rests = new ArrayList<>();
        for (Document document : documents) {
            try {
                rests.add(document.as(Rest.class));
            } catch (RuntimeException fault) {
                Unreadable.of(document, fault).log();
            }
        }
        return rests;
    }

    private static void save(Statements on, Rest rest) throws SQLException {
        Committer.write(on, List.of(Document.of(KIND, rest.from(), rest)));
    }

    private static void remove(Statements on, Rest rest) throws SQLException {
        on.run(Sql.of("DELETE FROM documents WHERE kind = ? AND document_id = ?", KIND, rest.from()));
    }
}
