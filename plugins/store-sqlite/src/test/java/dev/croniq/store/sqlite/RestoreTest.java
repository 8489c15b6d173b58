package dev.croniq.store.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.store.Document;
import dev.croniq.plugin.store.Hold;
import dev.croniq.plugin.store.Store;
import dev.croniq.plugin.store.StoreProvider.Restored;
import dev.croniq.plugin.store.StoreRequest;
import dev.croniq.store.contract.StoreFixture;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RestoreTest extends StoreFixture {
    private final SqliteStoreProvider provider = new SqliteStoreProvider();

    @Override
    protected Future<Store> open(Vertx vertx, Path directory) {
        return provider.open(vertx, "sqlite", directory);
    }

    private Future<Store> openFile(Path file) {
        return provider.open(vertx, "sqlite:" + file, directory);
    }

    private Restored restore(Path backup, Path folder) {
        return provider.restore(new StoreRequest("sqlite", folder, Map.of()), backup);
    }

    private Path backUp() {
        Path backup = directory.resolve("backup.db");
        await(store.backup(backup));
        return backup;
    }

    /** The files as a killed server leaves them, with its latest commits in the WAL. */
    private Path crashedFolder() throws IOException {
        Path folder = Files.createDirectory(directory.resolve("crashed"));
        for (String name : new String[] {"croniq.db", "croniq.db-wal"}) {
            Files.copy(directory.resolve(name), folder.resolve(name));
        }
        return folder;
    }

    private String setting() {
        return await(store.documents().find(Hold.KEY)).map(Document::json).orElse(null);
    }

    @Test
    void aBackupIsMarkedAndKeepsItsWindowAndTheStoreIsNot() {
        await(store.documents().insert(new Document(Hold.KEY, "{\"window_start\":\"2131-01-01T00:00:00Z\"}")));
        Path backup = backUp();
        assertThat(Hold.isIn(setting())).isFalse();

        store = closedAfterwards(openFile(backup));
        assertThat(Hold.isUntouched(setting())).isTrue();
        assertThat(setting()).contains("2131-01-01");
    }

    @Test
    void theReplacedStoreKeepsItsWalAndCanBeRestoredInTurn() throws IOException {
        create(queued("before", NOW));
        Path backup = backUp();
        byte[] asWritten = Files.readAllBytes(backup);
        create(queued("after", NOW));
        Path folder = crashedFolder();

        Restored first = restore(backup, folder);
        assertThat(Files.readAllBytes(backup)).isEqualTo(asWritten);
        assertThat(Files.getPosixFilePermissions(first.store()))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        store = closedAfterwards(open(vertx, folder));
        assertThat(all()).extracting(Execution::jobKey).containsExactly("before");
        await(store.close());

        Restored second = restore(first.replaced(), folder);
        assertThat(second.replaced()).isNotEqualTo(first.replaced()).exists();
        store = closedAfterwards(open(vertx, folder));
        assertThat(all()).extracting(Execution::jobKey).containsExactlyInAnyOrder("before", "after");
        assertThat(Hold.isUntouched(setting())).isTrue();
    }

    @Test
    void aNewFolderWillDo() {
        assertThat(restore(backUp(), directory.resolve("new/data")).replaced()).isNull();
    }

    @Test
    void aStoreInUseAndAnUnfitBackupAreRefusedAndNothingChanges() throws IOException, SQLException {
        create(IntStream.range(0, 2_000).mapToObj(i -> completed("a", NOW)).toList());
        Path backup = backUp();
        assertRefused(backup, directory, "a server is using");

        Path folder = crashedFolder();
        byte[] before = Files.readAllBytes(folder.resolve("croniq.db"));
        byte[] whole = Files.readAllBytes(backup);
        byte[] overwritten = whole.clone();
        Arrays.fill(overwritten, whole.length - 9_000, whole.length, (byte) 7);
        assertRefused(directory.resolve("missing.db"), folder, "no such file");
        assertRefused(folder.resolve("croniq.db"), folder, "the store itself");
        assertRefused(Files.write(directory.resolve("empty.db"), new byte[0]), folder, "no Croniq store");
        assertRefused(Files.writeString(directory.resolve("a.sql"), "-- a dump ".repeat(99)), folder, "not a SQLite");
        assertRefused(Files.write(directory.resolve("cut.db"), Arrays.copyOf(whole, 50_000)), folder, "damaged");
        assertRefused(Files.write(directory.resolve("bad.db"), overwritten), folder, "damaged");
        try (Connection connection = Backups.connect(backup, "")) {
            Backups.first(connection, "INSERT INTO migrations VALUES (999)");
        }
        assertRefused(backup, folder, "schema version 999");

        assertThat(Files.readAllBytes(folder.resolve("croniq.db"))).isEqualTo(before);
        assertThat(folder.toFile().list())
                .containsExactlyInAnyOrder("croniq.db", "croniq.db-wal", "croniq.db-guard", "croniq.db-lock");
    }

    private void assertRefused(Path backup, Path folder, String reason) {
        assertThatThrownBy(() -> restore(backup, folder))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining(reason)
                .hasMessageNotContaining("\n");
    }
}
