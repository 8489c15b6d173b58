package dev.croniq.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.croniq.Croniq;
import dev.croniq.runner.Task;
import dev.croniq.runner.transport.RefusedException;
import dev.croniq.store.postgres.PostgresServer;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

class EnqueuingTest {
    private static final PostgresServer POSTGRES = PostgresServer.launch();

    static class Notes {
        final List<String> ran = new CopyOnWriteArrayList<>();

        @CroniqJob(key = "note:take")
        void take(String note) {
            ran.add(note);
        }
    }

    @AfterAll
    static void stop() {
        POSTGRES.close();
    }

    /** In memory, a change follows the commit, where on PostgreSQL it is part of it. */
    @ParameterizedTest
    @ValueSource(strings = {"croniq.schema=Shop's jobs", "croniq.database=sqlite::memory:"})
    void aTaskRunsIfAndOnlyIfItsTransactionCommits(String store) {
        Applications.ON_LOOPBACK
                .withBean(Notes.class)
                .withBean(HikariDataSource.class, EnqueuingTest::pool)
                .withPropertyValues(store)
                .run(context -> {
                    CroniqTasks<String> tasks =
                            context.getBean(CroniqTemplate.class).tasks(Task.of("note:take", String.class));
                    Consumer<String> note = id -> tasks.schedule(id, id, Instant.now());
                    var manager = new DataSourceTransactionManager(context.getBean(DataSource.class));
                    var transaction = new TransactionTemplate(manager);
                    var nested = new TransactionTemplate(manager);
                    nested.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);
                    var elsewhere = new TransactionTemplate(
                            new DataSourceTransactionManager(new DriverManagerDataSource("jdbc:sqlite::memory:")));

                    for (TransactionTemplate each : List.of(transaction, elsewhere)) {
                        each.executeWithoutResult(status -> {
                            note.accept("rolled back");
                            status.setRollbackOnly();
                        });
                    }
                    elsewhere.executeWithoutResult(status -> note.accept("of another database"));
                    transaction.executeWithoutResult(status -> {
                        note.accept("committed");
                        nested.executeWithoutResult(inner -> {
                            note.accept("behind a savepoint");
                            inner.setRollbackOnly();
                        });
                        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                            @Override
                            public void afterCommit() {
                                note.accept("after the commit");
                            }

                            @Override
                            public void afterCompletion(int outcome) {
                                note.accept("by an event listener");
                            }
                        });
                        tasks.schedule("moved", "moved", Instant.now().plusSeconds(3600));
                        tasks.schedule("cancelled", "cancelled", Instant.now().plusSeconds(3600));
                    });
                    assertThat(tasks.find("moved")).isPresent();
                    assertThatThrownBy(
                                    () -> context.getBean(CroniqTemplate.class).trigger("note:tkae"))
                            .isInstanceOf(RefusedException.class)
                            .hasMessageContaining("note:tkae");
                    nested.setReadOnly(true);
                    assertThatThrownBy(() -> nested.executeWithoutResult(status -> note.accept("read-only")))
                            .hasMessage("cannot enqueue in a read-only transaction");
                    tasks.cancel("cancelled");
                    assertThat(tasks.find("cancelled").orElseThrow().finished()).isTrue();
                    tasks.reschedule("cancelled", Instant.now());
                    tasks.reschedule("moved", Instant.now());

                    await().untilAsserted(() -> assertThat(context.getBean(Notes.class).ran)
                            .containsExactlyInAnyOrder(
                                    "of another database",
                                    "committed",
                                    "after the commit",
                                    "by an event listener",
                                    "moved"));
                    assertThat(tasks.find("rolled back")).isEmpty();
                    assertThat(tasks.find("behind a savepoint")).isEmpty();
                    assertThat(tasks.find("cancelled").orElseThrow().state().toString())
                            .isEqualToIgnoringCase("cancelled");
                });
    }

    @Test
    void onPostgresTheTaskIsWrittenByTheTransactionItself() {
        Applications.ON_LOOPBACK
                .withPropertyValues("croniq.schema=jobs")
                .withBean(Notes.class)
                .withBean(HikariDataSource.class, EnqueuingTest::pool)
                .run(context -> {
                    DataSource pool = context.getBean(DataSource.class);
                    new TransactionTemplate(new DataSourceTransactionManager(pool)).executeWithoutResult(status -> {
                        context.getBean(CroniqTemplate.class).trigger("note:take");
                        assertThat(new JdbcTemplate(pool)
                                        .queryForObject("select txid_current_if_assigned()", Long.class))
                                .isNotNull();
                        status.setRollbackOnly();
                    });
                });
    }

    @Test
    void aCopyThatOnlyEnqueuesNeedsNoServerUpIfTheyShareTheDatabase() {
        try (HikariDataSource pool = pool()) {
            ApplicationContextRunner application = Applications.ON_LOOPBACK
                    .withPropertyValues("croniq.schema=jobs")
                    .withBean(Notes.class)
                    .withBean(DataSource.class, () -> new TransactionAwareDataSourceProxy(pool));
            application.run(context -> assertThat(context).hasNotFailed());

            application
                    .withPropertyValues(
                            "croniq.run-jobs=false",
                            "croniq.server.url=http://127.0.0.1:" + POSTGRES.port(),
                            "croniq.server.same-database=true")
                    .run(context -> new TransactionTemplate(new DataSourceTransactionManager(pool))
                            .executeWithoutResult(status -> context.getBean(CroniqTemplate.class)
                                    .tasks(Task.of("note:take", String.class))
                                    .schedule("1", "kept", Instant.now())));

            application.run(context ->
                    await().until(() -> context.getBean(Notes.class).ran.equals(List.of("kept"))));
        }
    }

    @Test
    void aMoveToAServerLeavesNoTaskWhereNobodyWorks() {
        String key = "croniq_" + "0123456789abcdef".repeat(2);
        try (HikariDataSource pool = pool();
                Croniq server = Croniq.builder()
                        .database("sqlite::memory:")
                        .environment(Map.of("CRONIQ_API_KEY", key, "CRONIQ_API_KEY_SCOPES", "admin"))
                        .listen("127.0.0.1:0")
                        .start()) {
            ApplicationContextRunner application = Applications.ON_LOOPBACK
                    .withPropertyValues("croniq.schema=jobs")
                    .withBean(Notes.class)
                    .withBean(DataSource.class, () -> new TransactionAwareDataSourceProxy(pool));
            application.run(context -> {
                var tasks = context.getBean(CroniqTemplate.class).tasks(Task.of("note:take", String.class));
                tasks.schedule("1", "waits", Instant.now().plusSeconds(3600));
                await().until(() -> tasks.find("1").isPresent());
            });

            var moved =
                    application.withPropertyValues("croniq.server.url=" + server.url(), "croniq.server.api-key=" + key);
            moved.run(context -> assertThat(context).getFailure().hasStackTraceContaining("croniq copy-store"));
            moved.withPropertyValues("croniq.server.same-database=true")
                    .run(context -> assertThat(context).getFailure().hasStackTraceContaining("does not keep its data"));

            // The task was parked. It could also be due, cut off by a kill, in the commit log, or not yet taken in.
            for (String elsewhere : List.of(
                    "UPDATE jobs.executions SET state = 0, shelf = NULL",
                    "UPDATE jobs.executions SET state = 1",
                    "DELETE FROM jobs.executions; INSERT INTO jobs.commit_log (body) VALUES ('{}')",
                    "DELETE FROM jobs.commit_log; INSERT INTO jobs.croniq_inbox (verb, job_key, asked_by, asked_at, arguments) VALUES ('ENQUEUE', 'note:take', 'shop', 0, '{}')")) {
                POSTGRES.sql(POSTGRES.url(pool.getJdbcUrl().replaceAll(".*/", "")), elsewhere);
                moved.run(context ->
                        assertThat(context).as(elsewhere).getFailure().hasStackTraceContaining("croniq copy-store"));
            }

            moved.withPropertyValues("croniq.schema=none")
                    .run(context -> assertThat(context).hasNotFailed());
        }
    }

    @Test
    void anotherKindOfDatabaseIsRefusedUnlessItIsInMemory(@TempDir Path folder) {
        Function<String, ApplicationContextRunner> on = url -> Applications.ON_LOOPBACK
                .withBean(Notes.class)
                .withBean(DataSource.class, () -> new DriverManagerDataSource(url));

        on.apply("jdbc:sqlite::memory:").run(context -> assertThat(context).hasNotFailed());
        on.apply("jdbc:sqlite:" + folder.resolve("shop.db"))
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasStackTraceContaining("cannot keep its data in the application's SQLite"));
    }

    private static HikariDataSource pool() {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl("jdbc:postgresql://127.0.0.1:" + POSTGRES.port()
                + URI.create(POSTGRES.newDatabase()).getPath());
        pool.setUsername(PostgresServer.USER);
        pool.setPassword(PostgresServer.PASSWORD);
        pool.setAutoCommit(false);
        pool.setMaximumPoolSize(2);
        return pool;
    }
}
