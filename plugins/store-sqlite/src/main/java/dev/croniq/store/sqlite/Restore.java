package dev.croniq.store.sqlite;

import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.store.Move;
import dev.croniq.plugin.store.StoreProvider.Restored;
import dev.croniq.store.sql.Schema;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteErrorCode;

/** Puts a checked copy of a backup in a database's place. The former files are only renamed: they may be damaged. */
final class Restore {
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss").withZone(ZoneOffset.UTC);

    private final Path backup;
    private final Path file;
    private final Path copy;

    private Restore(Path backup, Path file) {
        this.backup = backup;
        this.file = file;
        copy = PrivateFiles.beside(file, ".restoring");
    }

    static Restored run(Path backup, Path file) {
        try {
            if (!Files.isRegularFile(backup)) {
                throw new IOException("there is no such file");
            }
            if (!Files.isReadable(backup)) {
                throw new IOException("no permission to read it");
            }
            Path real = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
            if (Files.exists(real) && Files.isSameFile(backup, real)) {
                throw new IOException("it is the store itself; to hold its work, start croniq server --maintenance");
            }
            NativeLibrary.load();
            return new Restore(backup.toRealPath(), real).underLock();
        } catch (IOException | SQLException | SetupException e) {
            throw new SetupException(
                    "cannot restore %s, and the store is unchanged: %s".formatted(backup, PrivateFiles.reason(e)), e);
        }
    }

    private Restored underLock() throws IOException, SQLException {
        SchedulerLock lock = new SchedulerLock(file);
        if (!lock.tryAcquire()) {
            throw new IOException("a server is using %s; stop it first".formatted(file));
        }
        try {
            refuseIfMoved();
            refuseIfOpen(backup);
            Backups.discard(copy);
            copyBackup();
            checkAndSeal();
            refuseIfOpen(file);
            return new Restored(file, swap());
        } finally {
            Backups.discard(copy);
            lock.release();
        }
    }

    private void refuseIfMoved() {
        try (Connection withoutWal = Backups.connect(file, "?mode=ro&immutable=1")) {
            String mark = Backups.document(withoutWal, Move.KEY);
            if (mark != null) {
                throw Move.refusal("sqlite:" + file, mark);
            }
        } catch (SQLException missingOrDamaged) {
            // That is what a restore is for.
        }
    }

    /** Whoever has a database open holds a lock in its index of the WAL, and deletes the WAL by name when it ends. */
    private static void refuseIfOpen(Path database) throws IOException {
        Path index = PrivateFiles.beside(database, "-shm");
        if (Files.isWritable(index)) {
            try (FileChannel channel = FileChannel.open(index, StandardOpenOption.WRITE)) {
                if (channel.tryLock() == null) {
                    throw new OverlappingFileLockException();
                }
            } catch (OverlappingFileLockException e) {
                throw new IOException("another program has %s open; end it first".formatted(database), e);
            }
        }
    }

    /** A store that was copied by hand, or set aside here, may have its latest commits in a WAL. */
    private void copyBackup() throws IOException {
        Backups.refuseStaleWal(backup);
        for (String suffix : List.of("", "-wal")) {
            Path from = PrivateFiles.beside(backup, suffix);
            if (Files.exists(from)) {
                Path to = PrivateFiles.beside(copy, suffix);
                PrivateFiles.create(to);
                try (OutputStream out = Files.newOutputStream(to)) {
                    Files.copy(from, out);
                }
            }
        }
    }

    private void checkAndSeal() throws IOException, SQLException {
        try (Connection connection = Backups.connect(copy, "")) {
            String verdict = String.valueOf(Backups.first(connection, "PRAGMA integrity_check(1)"));
            if (!verdict.equals("ok")) {
                throw new IOException("it is damaged (%s)".formatted(verdict.replace('\n', ' ')));
            }
            String ours = "SELECT count(*) FROM sqlite_schema WHERE name IN ('migrations', 'leader', 'documents')";
            if (Backups.number(connection, ours) < 3) {
                throw new IOException("it holds no Croniq store");
            }
            Schema.known(Backups.number(connection, Schema.VERSION));
            Backups.seal(connection, "restored from " + backup.getFileName());
        } catch (SQLException e) {
            if (e.getErrorCode() == SQLiteErrorCode.SQLITE_NOTADB.code) {
                throw new IOException("it is not a SQLite database", e);
            }
            if (e.getErrorCode() == SQLiteErrorCode.SQLITE_CORRUPT.code) {
                throw new IOException("it is damaged, or only a part of a backup", e);
            }
            throw e;
        }
        try (FileChannel channel = FileChannel.open(copy, StandardOpenOption.WRITE)) {
            channel.force(true);
        }
        // Root may restore for a server that runs as somebody else.
        if (Files.exists(file) && !Files.getOwner(file).equals(Files.getOwner(copy))) {
            Files.setOwner(copy, Files.getOwner(file));
        }
    }

    /** Answers where the former database is now, if there was one. Its WAL goes with it. */
    private @Nullable Path swap() throws IOException {
        Path aside = freeName();
        Deque<String> moved = new ArrayDeque<>();
        try {
            for (String suffix : List.of("-shm", "-wal", "-journal", "")) {
                if (Files.exists(PrivateFiles.beside(file, suffix))) {
                    Files.move(PrivateFiles.beside(file, suffix), PrivateFiles.beside(aside, suffix));
                    moved.push(suffix);
                }
            }
            Files.move(copy, file);
        } catch (IOException e) {
            for (String suffix : moved) {
                Files.move(PrivateFiles.beside(aside, suffix), PrivateFiles.beside(file, suffix));
            }
            throw e;
        }
        return moved.contains("") ? aside : null;
    }

    private Path freeName() {
        String suffix = ".replaced-" + STAMP.format(Instant.now());
        return Stream.iterate(1, count -> count + 1)
                .map(count -> PrivateFiles.beside(file, count == 1 ? suffix : suffix + "-" + count))
                .filter(Files::notExists)
                .findFirst()
                .orElseThrow();
    }
}
