package dev.croniq.faults;

import dev.croniq.plugin.store.Store;
import dev.croniq.product.Product;
import dev.croniq.product.Program;
import dev.croniq.store.postgres.PgBouncer;
import dev.croniq.store.postgres.PostgresServer;
import dev.croniq.store.postgres.PostgresStoreProvider;
import dev.croniq.store.sqlite.SqliteStoreProvider;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Servers on one database and three runners: in Java over HTTP and over the bridge, and for commands. Every link is a {@link Cable}. */
final class Rig implements AutoCloseable {
    final List<Machine> servers = new ArrayList<>();
    final List<Machine> runners = new ArrayList<>();
    final PostgresServer postgres;
    final String database;
    final Checker checker;
    private final Path folder;
    private PgBouncer pooler;
    private Load load;
    private Shop shop;

    private Rig(Path folder, PostgresServer postgres, String database) {
        this.folder = folder;
        this.postgres = postgres;
        this.database = database;
        checker = new Checker(folder);
    }

    /**
     * Three nodes that start at once on an empty database. One's clock is ten minutes ahead, and one's as far behind.
     *
     * @param pooled how many of them reach it through PgBouncer
     */
    static Rig cluster(Path folder, int pooled) {
        PostgresServer postgres = PostgresServer.launch();
        Rig rig = new Rig(folder, postgres, postgres.newDatabase());
        String plugins = Product.DISTRIBUTION.resolve("plugins").toString();
        rig.pooler = PgBouncer.before(postgres);
        rig.server("right", pooled > 0).runs("server");
        rig.server("ahead", pooled > 1).runs(SkewedServer.class, plugins, "10");
        rig.server("behind", pooled > 2).runs(SkewedServer.class, plugins, "-10");
        return rig;
    }

    static Rig single(Path folder) {
        Rig rig = new Rig(folder, null, "sqlite:" + folder.resolve("croniq.db"));
        rig.server("only", false).runs("server");
        return rig;
    }

    private Machine server(String name, boolean pooled) {
        Machine server = new Machine(name, folder);
        server.pooled = pooled;
        server.product.write("Croniqfile", Load.croniqfile(Checker.diary(folder, Checker.SHELL)));
        server.product.env(
                "CRONIQ_DB",
                postgres == null
                        ? database
                        : database.replace(
                                ":" + postgres.port() + "/",
                                ":"
                                        + server.cableTo(pooled ? pooler.port() : postgres.port())
                                                .port() + "/"));
        servers.add(server);
        return server;
    }

    void start() {
        servers.forEach(Machine::start);
        for (String transport : Checker.RUNNERS) {
            Machine runner = new Machine(transport, folder);
            List<String> urls = new ArrayList<>(servers.stream()
                    .map(server -> "http://127.0.0.1:"
                            + runner.cableTo(server.product.port).port())
                    .toList());
            Collections.rotate(urls, runners.size());
            String addresses = String.join(",", urls);
            runner.product.env("CRONIQ_SERVER_URL", addresses);
            runners.add(
                    transport.equals(Checker.SHELL)
                            ? runner.runs("runner", "--id", runner.name)
                            : runner.runs(
                                    DiaryRunner.class,
                                    runner.name,
                                    transport,
                                    Checker.diary(folder, runner.name).toString(),
                                    addresses));
            runner.start();
        }
        awaitHealth();
        runners.forEach(runner -> awaitRunOn(runner, 0));
        checker.begin();
        load = new Load(servers);
        shop = postgres == null ? null : new Shop(postgres, database);
    }

    /** Nobody helps: only a process that was killed is ever started again. */
    void awaitHealth() {
        Program.patiently().alias("one leader, and the rest standing by").until(() -> {
            List<String> roles = servers.stream().map(Machine::role).toList();
            return !roles.contains("") && Collections.frequency(roles, "leader") == 1;
        });
        awaitRunAfter(System.currentTimeMillis());
    }

    /** Answers when a runner first started something after that time. */
    long awaitRunAfter(long millis) {
        return Program.patiently()
                .alias("a run")
                .until(() -> checker.firstStartAfter(millis), Optional::isPresent)
                .orElseThrow();
    }

    /** Answers when that runner first started something after that time. */
    long awaitRunOn(Machine runner, long millis) {
        return Program.patiently()
                .alias("a run on " + runner.name)
                .until(() -> checker.firstStartOn(runner.name, millis), Optional::isPresent)
                .orElseThrow();
    }

    Machine shellRunner() {
        return runners.get(Checker.RUNNERS.indexOf(Checker.SHELL));
    }

    Machine leader() {
        return leaderOtherThan(null);
    }

    Machine leaderOtherThan(Machine fallen) {
        return Program.patiently()
                .alias("a leader")
                .until(
                        () -> servers.stream()
                                .filter(server ->
                                        server != fallen && server.role().equals("leader"))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    /** Lets the work that is due finish, then holds the store against the runners' diaries. */
    String check() {
        load.close();
        if (shop != null) {
            shop.finish();
        }
        Vertx vertx = Vertx.vertx();
        Store store = (postgres == null ? new SqliteStoreProvider() : new PostgresStoreProvider())
                .open(vertx, database, folder)
                .await();
        try {
            return checker.check(store.history(), load.confirmed)
                    + (shop == null ? "" : "; " + shop.check(store.history()));
        } finally {
            store.close().await();
            vertx.close().await();
        }
    }

    @Override
    public void close() throws IOException {
        if (load != null) {
            load.close();
        }
        if (shop != null) {
            shop.close();
        }
        for (Machine machine : Stream.concat(runners.stream(), servers.stream()).toList()) {
            machine.close();
        }
        if (postgres != null) {
            pooler.close();
            postgres.close();
        }
    }
}
