package dev.croniq.store.sql;

import static dev.croniq.store.sql.Bulk.Column.text;

import dev.croniq.plugin.store.Batch;
import dev.croniq.plugin.store.Document;
import io.vertx.core.Future;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;

/** Stores batches: documents in their table, since they are read all the time, and the rest in the {@link CommitLog}. */
final class Committer {
    private static final Bulk DOCUMENTS =
            Bulk.upsert("documents", List.of(text("kind"), text("document_id")), List.of(text("body")));
    private static final Bulk REMOVED_DOCUMENTS = Bulk.delete("documents", text("kind"), text("document_id"));

    private final Writer writer;
    private final CommitLog log;

    /** The leader's row stays locked until the commit ends, so a later term begins either before it or after it. */
    private final String append;

    Committer(Database database, CommitLog log) {
        this.log = log;
        writer = database.commits();
        append = "INSERT INTO commit_log (body) SELECT ? FROM leader WHERE term = ? "
                + database.dialect().rowLock();
    }

    Future<Void> commit(long term, Batch batch) {
        return log.room()
                .compose(room -> writer.urgently(to -> log.added(write(to, term, batch))))
                .mapEmpty();
    }

    /** Answers how many bytes it added to the log. Most commits are a single statement. */
    private long write(Statements to, long term, Batch batch) throws SQLException, IOException {
        LogEntries entries = new LogEntries(batch);
        byte[] first = entries.next();
        if (!entries.hasMore()
                && batch.takenFromInbox().isEmpty()
                && batch.documents().isEmpty()
                && batch.removedDocuments().isEmpty()) {
            return append(to, term, first);
        }
        to.connection().setAutoCommit(false);
        long size = append(to, term, first);
        while (entries.hasMore()) {
            size += append(to, term, entries.next());
        }
        to.write(
                REMOVED_DOCUMENTS,
                batch.removedDocuments().stream()
                        .map(key -> Change.row(key.kind(), key.id()))
                        .toList());
        write(to, batch.documents());
        to.write(
                SqlInbox.TAKE,
                batch.takenFromInbox().stream()
                        .map(number -> Change.row(number))
                        .toList());
        to.connection().commit();
        to.connection().setAutoCommit(true);
        return size;
    }

    static void write(Statements to, List<Document> documents) throws SQLException {
        to.write(
                DOCUMENTS,
                documents.stream()
                        .map(document ->
                                Change.row(document.key().kind(), document.key().id(), document.json()))
                        .toList());
    }

    private long append(Statements to, long term, byte[] entry) throws SQLException {
        PreparedStatement statement = to.kept(append);
        statement.setBytes(1, entry);
        statement.setLong(2, term);
        if (statement.executeUpdate() == 0) {
            throw new IllegalStateException("term " + term + " has ended");
        }
        return entry.length;
    }
}
