package dev.croniq.bench;

import static java.util.Objects.requireNonNull;

import dev.croniq.Croniq;
import dev.croniq.runner.Enqueuer;
import dev.croniq.runner.JobContext;
import dev.croniq.runner.Producer;
import dev.croniq.runner.Runner;
import dev.croniq.runner.Trigger;
import dev.croniq.runner.transport.Triggered;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Croniq, named {@code croniq-MODE-STORE}. With {@code http} or {@code bridge}, the server is a process of its own and
 * this one is the runner and the clients. With {@code embedded}, all is in this process.
 */
final class CroniqPeer implements Peer {
    private static final Pattern NAME = Pattern.compile("croniq-(http|bridge|embedded)-(sqlite|pg)");
    private static final List<String> ZONES = List.of("UTC", "Europe/Vienna", "America/New_York", "Asia/Kolkata");

    private final Path folder = Path.of(System.getProperty("scratch"));
    private final Path croniqfile = folder.resolve("Croniqfile");
    private final String mode;
    private final boolean postgres;
    private final int maxInflight;
    private final int jobs;
    private final int logLines;
    private final String retention;
    private final String executionMode;
    private final String padding;
    private final int dashboards;
    private @Nullable Server server;
    private @Nullable Croniq embedded;
    private @Nullable Producer producer;
    private @Nullable Database database;

    CroniqPeer(String name, Settings settings) {
        Matcher parts = NAME.matcher(name);
        if (!parts.matches()) {
            throw new IllegalArgumentException("unknown contender " + name);
        }
        mode = parts.group(1);
        postgres = parts.group(2).equals("pg");
        // As many as tuned db-scheduler fetches ahead.
        maxInflight = settings.number("maxInflight", 1000);
        jobs = settings.number("jobs", 200);
        logLines = settings.number("logLines", 0);
        retention = settings.text("retention", "90d");
        executionMode = settings.text("executionMode", "queued");
        padding = "x".repeat(settings.number("metadataChars", 0));
        dashboards = settings.number("dashboards", 0);
    }

    @Override
    public void enqueue(long firstId, int count) throws Exception {
        if (count == 1) {
            producer().trigger(trigger(firstId));
            return;
        }
        List<Trigger> triggers = LongStream.range(firstId, firstId + count)
                .mapToObj(this::trigger)
                .toList();
        for (Triggered result : producer().triggerAll(triggers)) {
            if (result.refusal() != null) {
                throw new IllegalStateException("a trigger was refused", result.refusal());
            }
        }
    }

    @Override
    public void enqueueIn(Connection transaction, long id) {
        Enqueuer.of().trigger(transaction, trigger(id));
    }

    @Override
    public void addRecurring(int count, String cron) throws Exception {
        writeCroniqfile(count, i -> "cron \"%s\"; timezone %s".formatted(cron, ZONES.get(i % ZONES.size())));
        producer();
    }

    @Override
    public void analyze() throws SQLException, IOException {
        // Croniq must plan well without it. This only opens the connection ahead of the measurement.
        unfinished();
    }

    @Override
    public void start() throws Exception {
        producer();
        if (dashboards > 0) {
            Dashboards.open(server(), dashboards);
        }
        if (embedded != null) {
            embedded.handle("*", this::handle);
        } else {
            requireNonNull(server)
                    .connect(Runner.builder(), mode.equals("bridge"))
                    .maxInflight(maxInflight)
                    .build()
                    .register("*", this::handle)
                    .start();
        }
    }

    /** A failed execution counts as unfinished for ever, so it cannot pass for a result. */
    @Override
    public long unfinished() throws SQLException, IOException {
        // Reading the history moves the latest commits from their log into the tables, so that work is timed too.
        if (embedded != null) {
            embedded.host().store().history().execution(UUID.randomUUID()).await();
        } else {
            requireNonNull(server).get("/v1/executions?limit=1");
        }
        return database().count("select count(*) from executions where state in (0, 1, 3, 4, 5)");
    }

    @Override
    public void stop() {
        if (embedded != null) {
            embedded.close();
        } else if (server != null) {
            server.process().destroy();
            server.process().onExit().join();
        }
    }

    @Override
    public long startUpMillis() {
        return server == null ? Peer.super.startUpMillis() : server.startUpMillis();
    }

    @Override
    public ProcessHandle process() {
        return server == null ? Peer.super.process() : server.process();
    }

    Server server() throws Exception {
        producer();
        return requireNonNull(server, "this workload needs a server");
    }

    /** In place of the usual jobs. */
    void define(String jobs) throws IOException {
        Files.writeString(croniqfile, """
                server { execution_retention %s }
                defaults { max_queue_depth 100000; execution_mode %s }
                %s""".formatted(retention, executionMode, jobs));
    }

    long storedExecutions() throws SQLException {
        return database().count("select count(*) from executions");
    }

    long storeBytes() throws SQLException {
        return database()
                .count(
                        postgres
                                ? "select pg_database_size(current_database())"
                                : "select page_count * page_size from pragma_page_count, pragma_page_size");
    }

    private void handle(JobContext job) {
        String id = job.metadata().get("id");
        if (id == null) {
            Probe.recurring(job.scheduledFor());
        } else {
            Probe.oneOff(Long.parseLong(id));
        }
        for (int i = 0; i < logLines; i++) {
            job.log("line " + i + " of " + id);
        }
    }

    private Trigger trigger(long id) {
        String number = Long.toString(id);
        return Trigger.of("bench:job-" + id % jobs)
                .withMetadata(padding.isEmpty() ? Map.of("id", number) : Map.of("id", number, "padding", padding));
    }

    /** Starts the scheduler on first use, since its jobs must be known by then. */
    private Producer producer() throws Exception {
        if (producer == null) {
            if (!Files.exists(croniqfile)) {
                writeCroniqfile(jobs, i -> "cron \"0 0 29 2 *\"");
            }
            String db = postgres
                    ? "postgres://bench@127.0.0.1:%s/postgres".formatted(System.getProperty("pg.port"))
                    : "sqlite";
            if (mode.equals("embedded")) {
                embedded = Croniq.builder()
                        .croniqfile(croniqfile)
                        .dataDirectory(folder)
                        .database(db)
                        .peerListen("127.0.0.1:0")
                        .maxInflight(maxInflight)
                        .start();
                producer = embedded.producer();
            } else {
                server = Server.launch(folder, db);
                producer = server.connect(Producer.builder(), mode.equals("bridge"))
                        .build();
            }
        }
        return producer;
    }

    private Database database() throws SQLException {
        if (database == null) {
            database = postgres ? Database.postgres(1) : Database.sqliteReader(folder.resolve("croniq.db"));
        }
        return database;
    }

    private void writeCroniqfile(int count, IntFunction<String> schedule) throws IOException {
        define(IntStream.range(0, count)
                .mapToObj(i -> "job bench:job-%d { %s }\n".formatted(i, schedule.apply(i)))
                .collect(Collectors.joining()));
    }
}
