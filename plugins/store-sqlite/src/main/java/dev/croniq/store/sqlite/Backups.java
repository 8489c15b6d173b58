package dev.croniq.store.sqlite;

import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.store.Document;
import dev.croniq.plugin.store.Hold;
import dev.croniq.plugin.store.Move;
import dev.croniq.store.sql.Schema;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.sqlite.JDBC;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;

/** Writes copies of a database. Each is one file, gets its name only once it is whole, and carries the {@link Hold}. */
final class Backups {
    /** "CRQB", in the header of a copy until it is first opened as a store. */
    private static final int UNOPENED = 0x43525142;

    /** Earlier versions would leave that flag in a store that they use. */
    private static final int FIRST_SCHEMA_WITH_FLAG = 3;

    private Backups() {}

    static void write(Connection source, Path target) throws IOException {
        Path partial = PrivateFiles.beside(target, ".partial-" + Long.toHexString(System.nanoTime()));
        try {
            if (Files.exists(target)) {
                throw new FileAlreadyExistsException(target.toString());
            }
            copy(source, partial);
            Files.move(partial, target);
        } catch (IOException | SQLException e) {
            String reason = e instanceof FileAlreadyExistsException ? "it exists already" : PrivateFiles.reason(e);
            throw new SetupException("cannot write the backup %s: %s".formatted(target, reason), e);
        } finally {
            discard(partial);
        }
    }

    /** The name is fixed, so that a migration that fails again and again does not fill the disk with copies. */
    static Path beforeMigration(Connection source, Path file, Schema schema) throws IOException {
        Path target = PrivateFiles.beside(file, ".schema-" + schema.version());
        Path partial = PrivateFiles.beside(target, ".partial");
        try {
            discard(partial);
            copy(source, partial);
            return Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException | SQLException e) {
            throw new SetupException(
                    "the store was not migrated, since it could not be copied to %s first, which takes about %d MiB: %s"
                            .formatted(target, 1 + (Files.size(file) >> 20), PrivateFiles.reason(e)),
                    e);
        } finally {
            discard(partial);
        }
    }

    private static void copy(Connection source, Path target) throws IOException, SQLException {
        PrivateFiles.create(target);
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        // All pages in one step, hence from one snapshot: a copy in several steps starts again after each commit.
        int result = source.unwrap(SQLiteConnection.class)
                .getDatabase()
                .backup("main", target.toAbsolutePath().toString(), null, 100, SqliteBackend.BUSY_MILLIS / 100, -1);
        if (result != SQLiteErrorCode.SQLITE_OK.code) {
            throw new SQLException(SQLiteErrorCode.getErrorCode(result).message + "; is the disk full?");
        }
        // The driver does not report every failure to write, but SQLite rolls such a copy back to nothing.
        if (Files.size(target) == 0) {
            throw new SQLException("nothing could be written; is the disk full?");
        }
        try (Connection copy = connect(target, "")) {
            seal(copy, "restored from the backup of " + now);
        }
    }

    /** Makes the database a single file that starts on hold. A mark that it has already keeps its note. */
    static void seal(Connection copy, String note) throws SQLException {
        first(copy, "PRAGMA journal_mode = DELETE");
        first(copy, "DELETE FROM documents WHERE kind = '%s'".formatted(Move.KEY.kind()));
        String setting = document(copy, Hold.KEY);
        if (!Hold.isUntouched(setting)) {
            Document mark = Hold.mark(setting, Instant.now(), note);
            try (PreparedStatement save = copy.prepareStatement("REPLACE INTO documents VALUES (?, ?, ?)")) {
                save.setString(1, mark.key().kind());
                save.setString(2, mark.key().id());
                save.setString(3, mark.json());
                save.executeUpdate();
            }
        }
        if (number(copy, Schema.VERSION) >= FIRST_SCHEMA_WITH_FLAG) {
            first(copy, "PRAGMA application_id = " + UNOPENED);
        }
    }

    /** SQLite would apply the WAL of the former database to a backup that was copied over it, and so ruin it. */
    static void refuseStaleWal(Path file) {
        Path wal = PrivateFiles.beside(file, "-wal");
        if (wal.toFile().length() > 0 && isUnopened(file)) {
            throw new SetupException(
                    "%s is a backup, but %s belongs to the store that it replaced and would damage it; move that file away, or use croniq restore"
                            .formatted(file, wal));
        }
    }

    private static boolean isUnopened(Path file) {
        try (Connection withoutWal = connect(file, "?mode=ro&immutable=1")) {
            return number(withoutWal, "PRAGMA application_id") == UNOPENED;
        } catch (SQLException e) {
            // A file in use need not make sense without its WAL.
            return false;
        }
    }

    /** From now on, a WAL beside it is its own. */
    static void noteOpened(Connection store) throws SQLException {
        if (number(store, "PRAGMA application_id") == UNOPENED) {
            first(store, "PRAGMA application_id = 0");
            first(store, "PRAGMA wal_checkpoint(TRUNCATE)");
        }
    }

    /** Deletes an unfinished copy, with what SQLite keeps beside it. */
    static void discard(Path copy) throws IOException {
        for (String suffix : List.of("-journal", "-wal", "-shm", "")) {
            Path file = PrivateFiles.beside(copy, suffix);
            if (Files.exists(file)) {
                Files.delete(file);
            }
        }
    }

    static Connection connect(Path file, String settings) throws SQLException {
        return JDBC.createConnection(JDBC.PREFIX + file.toUri() + settings, new Properties());
    }

    /** For a kind that has only one, since schemas differ on the name of the id. */
    static @Nullable String document(Connection connection, Document.Key key) throws SQLException {
        return first(connection, "SELECT body FROM documents WHERE kind = '%s'".formatted(key.kind()));
    }

    static int number(Connection connection, String sql) throws SQLException {
        return Integer.parseInt(String.valueOf(first(connection, sql)));
    }

    /** Runs the statement, and answers its first value if it has one. */
    static @Nullable String first(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            if (!statement.execute(sql)) {
                return null;
            }
            try (ResultSet rows = statement.getResultSet()) {
                return rows.next() ? rows.getString(1) : null;
            }
        }
    }
}
