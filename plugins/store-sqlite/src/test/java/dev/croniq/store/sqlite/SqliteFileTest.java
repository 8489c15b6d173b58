package dev.croniq.store.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.store.Batch;
import dev.croniq.plugin.store.Document;
import dev.croniq.plugin.store.Store;
import dev.croniq.store.contract.StoreFixture;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is particular to a database in a file. */
class SqliteFileTest extends StoreFixture {
    private final SqliteStoreProvider provider = new SqliteStoreProvider();

    @Override
    protected Future<Store> open(Vertx vertx, Path directory) {
        return provider.open(vertx, "sqlite", directory.resolve("data"));
    }

    private Future<Store> openFile(Path file) {
        return provider.open(vertx, "sqlite:" + file, directory.resolve("unused"));
    }

    @Test
    void onlyTheOwnerCanReadTheFolderAndItsFiles() throws IOException {
        Path data = directory.resolve("data");
        create(queued("a", NOW));
        await(store.backup(data.resolve("copy.db")));
        assertThat(Files.getPosixFilePermissions(data)).isEqualTo(PosixFilePermissions.fromString("rwx------"));
        assertThat(data.resolve("croniq.db-wal")).exists();
        try (Stream<Path> files = Files.list(data)) {
            assertThat(files)
                    .allSatisfy(file -> assertThat(Files.getPosixFilePermissions(file))
                            .isEqualTo(PosixFilePermissions.fromString("rw-------")));
        }
    }

    @ParameterizedTest
    @CsvSource({"journal_mode, wal", "synchronous, 2", "cache_size, -16384", "busy_timeout, 10000"})
    void theWriterGetsItsSettings(String pragma, String value) throws IOException, SQLException {
        SqliteBackend backend = SqliteBackend.inFile(directory.resolve("data/croniq.db"));
        try (Connection connection =
                        DriverManager.getConnection(backend.writers().getJdbcUrl());
                ResultSet setting = connection.createStatement().executeQuery("PRAGMA " + pragma)) {
            assertThat(setting.getString(1)).isEqualTo(value);
        } finally {
            backend.close();
        }
    }

    @Test
    void afterAStopTheFileAloneHoldsEverything() throws IOException, SQLException {
        Path file = directory.resolve("data/croniq.db");
        try (Connection lingering = Backups.connect(file, "")) {
            assertThat(Backups.number(lingering, "SELECT count(*) FROM executions"))
                    .isZero();
            create(queued("a", NOW));
            await(store.close());
            try (Connection copy = Backups.connect(Files.copy(file, directory.resolve("copy.db")), "")) {
                assertThat(Backups.number(copy, "SELECT count(*) FROM executions"))
                        .isOne();
            }
        }
    }

    @Test
    void aPathMayHoldAnyCharacter() throws IOException {
        Path file = directory.resolve("my jobs?#%20&/a=b?.db");
        await(closedAfterwards(openFile(file)).close());
        assertThat(Files.size(file)).isPositive();
        assertThat(directory.resolve("unused")).doesNotExist();
    }

    @Test
    void eachStoreInMemoryIsSeparateAndCanBeBackedUp() {
        Store other = closedAfterwards(provider.open(vertx, "sqlite::memory:", directory.resolve("unused")));
        store = closedAfterwards(provider.open(vertx, "sqlite::memory:", directory.resolve("unused")));
        term = await(store.lead());
        await(other.lead());
        Execution execution = queued("a", NOW);
        create(execution);
        assertThat(all()).containsExactly(execution);
        assertThat(await(other.history().execution(execution.id()))).isEmpty();
        assertThat(directory.resolve("unused")).doesNotExist();

        await(store.backup(directory.resolve("copy.db")));
        store = closedAfterwards(openFile(directory.resolve("copy.db")));
        assertThat(all()).containsExactly(execution);
    }

    @Test
    void aSecondSchedulerIsRefusedInThisProcessAndThenStillInAnother() throws IOException {
        Store second = openAnother();
        assertRefused(second.lead(), "another Croniq scheduler is using");
        assertThat(await(second.documents().insert(document("user", "ada", "{}"))))
                .isTrue();
        await(second.close());

        assertThat(inAnotherProcess("unlimited", directory.resolve("data")))
                .singleElement()
                .asString()
                .startsWith("another Croniq scheduler is using");
        create(queued("a", NOW));
    }

    @Test
    void aSecondSchedulerIsRefusedWithoutWaitingForTheFirstOnesCommit() throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + directory.resolve("data/croniq.db"));
                Statement statement = connection.createStatement()) {
            statement.execute("BEGIN IMMEDIATE");
            assertRefused(openAnother().lead(), "another Croniq scheduler is using");
        }
    }

    @Test
    void commitsResumeAfterOneDidNotFitOnTheDisk() throws IOException {
        assertThat(inAnotherProcess("8192", directory.resolve("small")))
                .containsExactly("large failed", "small stored", "documents: [small]");
    }

    @Test
    void severalFirstStartsAtOnceAllSucceed() {
        List<Future<Store>> starts = Stream.generate(() -> openFile(directory.resolve("new/jobs.db")))
                .limit(6)
                .toList();
        assertThat(starts.stream().map(this::closedAfterwards)).hasSize(6);
    }

    @Test
    void faultsOfTheSetUpAreNamedInOneLine() throws IOException, SQLException {
        Path text = Files.writeString(directory.resolve("notes.txt"), "These are notes, not a database. ".repeat(9));
        assertRefused(openFile(text), "notes.txt: the file is not a SQLite database");
        assertThat(text).content().startsWith("These are notes");
        assertRefused(openFile(text.resolve("jobs.db")), "cannot open the database " + text);
        assertRefused(openFile(directory), "it is a folder");

        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + directory.resolve("data/croniq.db"));
                Statement statement = connection.createStatement()) {
            statement.execute("INSERT INTO migrations VALUES (999)");
        }
        assertRefused(open(vertx, directory), "schema version 999");
    }

    @Test
    void aBackupTakenBetweenCommitsHoldsWholeBatchesAndOverwritesNothing() {
        Path copy = directory.resolve("backups/copy.db");
        create(IntStream.range(0, 5_000).mapToObj(i -> completed("a", NOW)).toList());
        Future<Void> backup = store.backup(copy);
        while (!backup.isComplete()) {
            create(IntStream.range(0, 100).mapToObj(i -> completed("a", NOW)).toList());
        }
        await(backup);
        assertRefused(store.backup(copy), "it exists already");

        store = closedAfterwards(openFile(copy));
        int copied = all().size();
        assertThat(copied).isGreaterThanOrEqualTo(5_000);
        assertThat(copied % 100).isZero();
        assertThat(await(store.statistics().byJob("a", NOW)).get(0).tally().completed())
                .isEqualTo(copied);
    }

    @Test
    void readsAreAnsweredWhileAWriteWaitsForAnotherProgram() throws SQLException {
        Future<Boolean> write;
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + directory.resolve("data/croniq.db"));
                Statement statement = connection.createStatement()) {
            statement.execute("BEGIN IMMEDIATE");
            write = store.documents().insert(document("user", "ada", "{}"));
            for (int read = 0; read < 10; read++) {
                assertThat(await(store.documents().list("user"))).isEmpty();
            }
            assertThat(write.isComplete()).isFalse();
        }
        assertThat(await(write)).isTrue();
    }

    private static void assertRefused(Future<?> call, String reason) {
        assertThatThrownBy(() -> await(call))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining(reason)
                .hasMessageNotContaining("\n");
    }

    /** Answers what {@link Scheduler} printed. The limit on the size of its files, in blocks, stands for a full disk. */
    private static List<String> inAnotherProcess(String fileLimit, Path data) throws IOException {
        String java = ProcessHandle.current().info().command().orElseThrow();
        Process process = new ProcessBuilder(
                        "sh",
                        "-c",
                        "ulimit -f $0 && exec \"$@\"",
                        fileLimit,
                        java,
                        "-XX:TieredStopAtLevel=1",
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Scheduler.class.getName(),
                        data.toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try (BufferedReader output = process.inputReader(StandardCharsets.UTF_8)) {
            return output.lines().toList();
        }
    }

    static final class Scheduler {
        public static void main(String[] arguments) {
            Vertx vertx = Vertx.vertx();
            try {
                Store store = await(new SqliteStoreProvider().open(vertx, "sqlite", Path.of(arguments[0])));
                for (Document each :
                        List.of(document("job", "large", "x".repeat(10_000_000)), document("job", "small", "x"))) {
                    Future<Void> commit = await(store.lead()).commit(Batch.EMPTY.withDocuments(List.of(each)));
                    System.out.println(
                            each.key().id() + await(commit.map(" stored").otherwise(" failed")));
                }
                System.out.println("documents: "
                        + await(store.documents().list("job")).stream()
                                .map(each -> each.key().id())
                                .toList());
            } catch (SetupException e) {
                System.out.println(e.getMessage());
            } finally {
                await(vertx.close());
            }
        }

        private Scheduler() {}
    }
}
