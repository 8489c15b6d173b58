package dev.croniq.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.store.ExecutionFilter;
import dev.croniq.plugin.store.History;
import dev.croniq.product.Program;
import dev.croniq.runner.Enqueuer;
import dev.croniq.runner.Task;
import dev.croniq.runner.Trigger;
import dev.croniq.store.postgres.PostgresServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * An application that enqueues a run with each order, in transactions that overlap, commit out of order or roll back. Its
 * table tells which have committed, also where the database died before it could answer.
 */
final class Shop implements AutoCloseable {
    static final String JOB = "load:ordered";

    private static final Enqueuer.Tasks<Integer> TASKS = Enqueuer.of().tasks(Task.of(JOB, Integer.class));

    private final PostgresServer postgres;
    private final String database;
    private final AtomicInteger orders = new AtomicInteger();
    private final List<Thread> clerks;
    private volatile boolean closed;

    Shop(PostgresServer postgres, String database) {
        this.postgres = postgres;
        this.database = database;
        postgres.sql(database, "CREATE TABLE orders (id integer PRIMARY KEY)");
        clerks = IntStream.range(0, 3)
                .mapToObj(seed -> new Thread(() -> work(new Random(seed)), "shop"))
                .toList();
        clerks.forEach(clerk -> clerk.setDaemon(true));
        clerks.forEach(Thread::start);
    }

    /** Takes no more orders, and waits until the leader has taken all in. */
    void finish() {
        close();
        Program.patiently()
                .alias("an empty inbox")
                .until(() -> postgres.sql(database, "SELECT count(*) FROM croniq_inbox")
                        .equals("0"));
    }

    /** Answers a summary. A trigger has neither key nor id, so nothing would hide a second run of it. */
    String check(History history) {
        List<Execution> all =
                history.executions(ExecutionFilter.newest(10_000_000)).await();
        List<String> committed =
                postgres.sql(database, "SELECT id FROM orders").lines().sorted().toList();
        assertThat(all)
                .filteredOn(run -> run.taskId() != null && run.attempt() == 1)
                .as("every task was moved")
                .allMatch(run -> run.fireAt().isBefore(Instant.now()));
        List<String> runs = all.stream()
                .filter(run -> run.jobKey().equals(JOB) && run.attempt() == 1)
                .map(run -> run.metadata().get(Task.PAYLOAD))
                .sorted()
                .toList();
        assertThat(runs)
                .as("one run for each order that was committed, and none for another")
                .isNotEmpty()
                .isEqualTo(committed);
        return "%d of %d transactions committed".formatted(committed.size(), orders.get());
    }

    private void work(Random random) {
        while (!closed) {
            try (Connection connection = postgres.connect(database)) {
                connection.setAutoCommit(false);
                while (!closed) {
                    order(connection, orders.incrementAndGet(), random);
                }
            } catch (SQLException | IllegalStateException away) {
                LockSupport.parkNanos(100_000_000);
            }
        }
    }

    private static void order(Connection connection, int id, Random random) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("INSERT INTO orders VALUES (" + id + ")");
        }
        if (random.nextBoolean()) {
            Enqueuer.of().trigger(connection, Trigger.of(JOB).withMetadata(Map.of(Task.PAYLOAD, String.valueOf(id))));
        } else {

            TASKS.schedule(connection, "order" + id, id, Instant.now().plusSeconds(86_400));
            TASKS.reschedule(connection, "order" + id, Instant.now());
        }
        LockSupport.parkNanos((random.nextInt(50) == 0 ? 3000 : random.nextInt(100)) * 1_000_000L);
        if (random.nextInt(4) == 0) {
            connection.rollback();
        } else {
            connection.commit();
        }
    }

    @Override
    public void close() {
        closed = true;
        clerks.forEach(LockSupport::unpark);
        Program.patiently().until(() -> clerks.stream().noneMatch(Thread::isAlive));
    }
}
