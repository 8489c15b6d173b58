package dev.croniq;

import dev.croniq.runner.Enqueuer;
import dev.croniq.runner.Task;
import dev.croniq.runner.Trigger;
import dev.croniq.store.postgres.PgBouncer;
import dev.croniq.store.postgres.PostgresServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Times the way from an application's commit to its handler's start, and the drain of an inbox that has filled. */
public final class InboxBenchmark {
    private static final Task<String> TASK = Task.of("bench:task", String.class);
    private static final int ROUNDS = Integer.getInteger("rounds", 1000);
    private static final int WARM_UP = 2000;
    private static final int BULK = 50_000;

    private InboxBenchmark() {}

    public static void main(String[] arguments) throws Exception {
        try (PostgresServer postgres = PostgresServer.launch();
                PgBouncer pooler = PgBouncer.before(postgres)) {
            for (boolean pooled : new boolean[] {false, true}) {
                String url = postgres.newDatabase();
                BlockingQueue<Long> starts = new LinkedBlockingQueue<>();
                Croniq croniq = Croniq.builder()
                        .database(pooled ? pooler.url(url) : url)
                        .maxInflight(200)
                        .job(TASK, (payload, job) -> starts.add(System.nanoTime()))
                        .start();
                try (croniq;
                        Connection connection = postgres.connect(url)) {
                    connection.setAutoCommit(false);
                    System.out.println(pooled ? "Behind PgBouncer" : "Directly");
                    latency(connection, starts, false);
                    latency(connection, starts, true);
                    drain(connection, starts, "triggers", "NULL");
                    drain(connection, starts, "tasks", "'bulk' || n");
                }
            }
        }
    }

    private static void latency(Connection connection, BlockingQueue<Long> starts, boolean task) throws Exception {
        Random random = new Random(1);
        double[] millis = new double[ROUNDS];
        for (int round = -WARM_UP; round < ROUNDS; round++) {
            // Every twentieth pause is long enough for the leader to stop looking, and only listen.
            Thread.sleep(round < 0 ? 0 : round % 20 == 0 ? 300 : 10 + random.nextInt(20));
            if (task) {
                Enqueuer.of().tasks(TASK).schedule(connection, "id" + round, "x", Instant.now());
            } else {
                Enqueuer.of()
                        .trigger(connection, Trigger.of(TASK.jobKey()).withMetadata(Map.of(Task.PAYLOAD, "\"x\"")));
            }
            long began = System.nanoTime();
            connection.commit();
            millis[Math.max(0, round)] = (starts.take() - began) / 1e6;
        }
        Arrays.sort(millis);
        System.out.printf(
                "  %s: p50 %.1f ms, p99 %.1f ms, worst %.1f ms%n",
                task ? "task" : "trigger", millis[ROUNDS / 2], millis[ROUNDS * 99 / 100], millis[ROUNDS - 1]);
    }

    private static void drain(Connection connection, BlockingQueue<Long> starts, String what, String id)
            throws SQLException, InterruptedException {
        try (var statement = connection.createStatement()) {
            statement.execute(
                    "SELECT count(*) FROM generate_series(1, %d) n, croniq_enqueue('bench:task', payload => to_jsonb(n::text), task_id => %s)"
                            .formatted(BULK, id));
        }
        long began = System.nanoTime();
        connection.commit();
        for (int run = 0; run < BULK; run++) {
            starts.take();
        }
        System.out.printf(
                "  %,d %s of one commit: %,.0f a second%n", BULK, what, BULK * 1e9 / (System.nanoTime() - began));
    }
}
