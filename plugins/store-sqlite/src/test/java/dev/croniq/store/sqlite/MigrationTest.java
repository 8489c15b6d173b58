package dev.croniq.store.sqlite;

import static dev.croniq.plugin.store.StoreRequest.Purpose.CHANGE;
import static dev.croniq.plugin.store.StoreRequest.Purpose.SERVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Ids;
import dev.croniq.plugin.store.Move;
import dev.croniq.plugin.store.Retention;
import dev.croniq.plugin.store.Store;
import dev.croniq.plugin.store.StoreRequest;
import dev.croniq.store.contract.StoreFixture;
import dev.croniq.store.sql.Schema;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MigrationTest extends StoreFixture {
    private static final Path SCHEMA_2 = Path.of("../../distribution/src/test/stored-data/schema-2/sqlite/dump.sql");

    private final SqliteStoreProvider provider = new SqliteStoreProvider();
    private Path old;
    private Path copy;

    @Override
    protected Future<Store> open(Vertx vertx, Path directory) {
        return provider.open(vertx, "sqlite", directory);
    }

    @BeforeEach
    void loadOld() throws IOException, SQLException {
        old = Files.createDirectory(directory.resolve("old")).toRealPath().resolve("croniq.db");
        copy = PrivateFiles.beside(old, ".schema-2");
        sql(Files.readString(SCHEMA_2));
    }

    private Future<Store> openOld(StoreRequest.Purpose purpose) {
        return provider.open(vertx, new StoreRequest("sqlite:" + old, directory, Map.of(), purpose));
    }

    private void sql(String script) throws SQLException {
        try (Connection connection = Backups.connect(old, "");
                Statement statement = connection.createStatement()) {
            statement.executeUpdate(script);
        }
    }

    private static int number(Path file, String sql) throws SQLException {
        try (Connection connection = Backups.connect(file, "")) {
            return Backups.number(connection, sql);
        }
    }

    @Test
    void aSecondTryAfterAFailureLeavesOneCopyOfTheLatestState() throws IOException, SQLException {
        sql("ALTER TABLE logs ADD COLUMN written_at BIGINT");
        assertThatThrownBy(() -> await(openOld(SERVE))).isInstanceOf(SetupException.class);
        assertThat(number(old, Schema.VERSION)).isEqualTo(2);
        sql("ALTER TABLE logs DROP COLUMN written_at; INSERT INTO documents VALUES ('since', 'then', '{}')");
        Files.writeString(PrivateFiles.beside(copy, ".partial"), "left by a kill");

        await(await(openOld(SERVE)).close());

        assertThat(number(old, Schema.VERSION)).isEqualTo(Schema.LATEST.version());
        assertThat(number(copy, Schema.VERSION)).isEqualTo(2);
        assertThat(number(copy, "SELECT count(*) FROM documents WHERE kind = 'since'"))
                .isOne();
        assertThat(Files.getPosixFilePermissions(copy)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(old.getParent().toFile().list((folder, name) -> name.contains("schema")))
                .containsExactly("croniq.db.schema-2");
    }

    @Test
    void noLogOfTheReleaseIsRemovedForTheTotalSize() throws SQLException {
        int lines = number(old, "SELECT count(*) FROM logs");
        Store upgraded = closedAfterwards(openOld(SERVE));
        var tight = new Retention(NOW, null, 0, Map.of(), Instant.EPOCH, null, 1);
        for (int steps = 0; await(upgraded.prune(tight)); steps++) {
            assertThat(steps).isLessThan(1_000);
        }

        assertThat(number(old, "SELECT count(*) FROM logs")).isPositive().isEqualTo(lines);
    }

    @Test
    void aRunThatTheReleaseStoredLongBeforeItsTimeIsFoundByThatTime() throws SQLException {
        UUID id = queued("ahead", NOW.minus(Duration.ofDays(3))).id();
        sql("INSERT INTO executions (id, job_key, origin, fire_at, attempt, state) VALUES (x'%s', 'ahead', 2, %d, 1, 0)"
                .formatted(HexFormat.of().formatHex(Ids.toBytes(id)), NOW.toEpochMilli()));

        assertThat(await(closedAfterwards(openOld(SERVE)).history().plannedFor("ahead", NOW, NOW, 9)))
                .extracting(Execution::id)
                .containsExactly(id);
    }

    @Test
    void aStoreThatHasMovedIsRefusedBeforeItIsMigratedOrReplaced() throws SQLException {
        Store source = await(openOld(StoreRequest.Purpose.READ));
        await(new Move("postgres://db/new", NOW).mark(source.documents()));
        await(source.close());
        Path backup = directory.resolve("backup.db");
        await(store.backup(backup));

        for (StoreRequest.Purpose purpose : List.of(StoreRequest.Purpose.READ, CHANGE, SERVE)) {
            assertThatThrownBy(() -> await(openOld(purpose)))
                    .hasMessageContainingAll("postgres://db/new", "reuse-store");
        }
        assertThatThrownBy(() -> Restore.run(backup, old)).hasMessageContaining("postgres://db/new");
        assertThat(number(old, Schema.VERSION)).isEqualTo(2);

        // As a backup it is used on purpose.
        Path restored = Restore.run(old, directory.resolve("restored.db")).store();
        closedAfterwards(provider.open(vertx, "sqlite:" + restored, directory));
    }

    @Test
    void withNoCopyThereIsNoMigration() throws IOException, SQLException {
        Files.createDirectories(copy.resolve("in the way"));
        assertThatThrownBy(() -> await(openOld(SERVE))).hasMessageContaining("could not be copied to " + copy);
        assertThat(number(old, Schema.VERSION)).isEqualTo(2);
    }

    @Test
    void nothingIsMigratedUnderARunningServer() throws IOException, SQLException {
        SchedulerLock ofTheOlder = new SchedulerLock(old);
        ofTheOlder.acquire();
        for (StoreRequest.Purpose purpose : List.of(CHANGE, SERVE)) {
            assertThatThrownBy(() -> await(openOld(purpose))).hasMessageContaining("an older Croniq is running");
        }
        ofTheOlder.release();
        assertThat(number(old, Schema.VERSION)).isEqualTo(2);
        assertThat(copy).doesNotExist();
    }

    @Test
    void aBackupCopiedOverAStoreIsNotOpenedWithThatOnesWal() throws IOException {
        Path byHand = directory.resolve("by-hand.db");
        await(store.backup(byHand));
        create(queued("after", NOW));
        Path wal = Files.copy(directory.resolve("croniq.db-wal"), PrivateFiles.beside(byHand, "-wal"));
        assertThatThrownBy(() -> await(provider.open(vertx, "sqlite:" + byHand, directory)))
                .hasMessageContaining("belongs to the store that it replaced");

        Files.delete(wal);
        store = closedAfterwards(provider.open(vertx, "sqlite:" + byHand, directory));
        assertThat(all()).isEmpty();
        await(store.documents().insert(document("its", "own", "{}")));
        assertThat(wal).isNotEmptyFile();
        closedAfterwards(provider.open(vertx, "sqlite:" + byHand, directory));
    }
}
