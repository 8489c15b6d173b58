package dev.croniq.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.product.Program;
import dev.croniq.store.postgres.Cable;
import dev.croniq.store.postgres.PostgresServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;

/** Causes each fault and undoes it, and times the failovers. */
final class Saboteur {
    /** These leave the leader and its database alone, so the term must not change. */
    private static final Set<Fault> HARMLESS = Set.of(
            Fault.KILL_STANDBY,
            Fault.CUT_RUNNER_LINK,
            Fault.STALL_RUNNER_LINK,
            Fault.KILL_RUNNER,
            Fault.RESTART_RUNNER,
            Fault.RESTART_SHELL_RUNNER,
            Fault.FREEZE_RUNNER,
            Fault.FREEZE_RUNNER_PAST_LEASE);

    private final Rig rig;
    private final Random random;
    private final Map<String, List<Long>> millis = new TreeMap<>();

    Saboteur(Rig rig, Random random) {
        this.rig = rig;
        this.random = random;
    }

    void cause(Fault fault) throws InterruptedException, SQLException {
        Machine leader = rig.leader();
        long term = term(leader);
        Machine runner = rig.runners.get(random.nextInt(rig.runners.size()));
        // A signal to the shell runner would reach only its launcher.
        Machine inJava = rig.runners.get(random.nextInt(2));
        // Otherwise each fault would come at the same point of the second.
        Thread.sleep(random.nextInt(700));
        System.out.printf(
                "%s %s (leader %s, link of %s, runner %s)%n",
                Instant.now(), fault, leader.name, runner.name, inJava.name);
        switch (fault) {
            case KILL_LEADER -> replace(fault, leader, () -> leader.program.kill());
            case STOP_LEADER -> replace(fault, leader, () -> leader.program.signal("TERM"));
            case FREEZE_LEADER -> freeze(fault, leader);
            case FREEZE_LEADER_IN_COMMIT -> freezeInCommit(leader);
            case KILL_STANDBY -> restart(rig.servers.get((rig.servers.indexOf(leader) + 1 + random.nextInt(2)) % 3));
            case CUT_DATABASE_LINK -> during(leader, Cable::cut, 300 + random.nextInt(3000));
            case STALL_DATABASE_LINK -> during(leader, Cable::stall, 3000 + random.nextInt(7000));
            case FORGET_DATABASE_LINKS -> awaitFiring(fault, leader, forgetLinks());
            case FORGET_DATABASE_LINKS_IN_COMMIT -> awaitFiring(fault, leader, inCommit(this::forgetLinks));
            case CUT_RUNNER_LINK -> harming(runner, () -> during(runner, Cable::cut, 300 + random.nextInt(2000)));
            case STALL_RUNNER_LINK -> harming(runner, () -> during(runner, Cable::stall, 300 + random.nextInt(9000)));
            case RESTART_DATABASE -> outage(0);
            case DATABASE_OUTAGE -> outage(40_000);
            case KILL_RUNNER -> harming(inJava, () -> restart(fault, inJava, inJava.program::kill));
            // A restart is no harm, so it excuses nothing.
            case RESTART_RUNNER -> restart(fault, inJava, inJava.program::stop);
            case RESTART_SHELL_RUNNER -> restart(fault, rig.shellRunner(), rig.shellRunner().program::stop);
            case RESTART_SHELL_RUNNER_AND_KILL_LEADER ->
                restart(fault, rig.shellRunner(), () -> {
                    rig.shellRunner().program.stop();
                    restart(leader);
                });
            case FREEZE_RUNNER -> harming(inJava, () -> pause(inJava, 300 + random.nextInt(2500)));
            case FREEZE_RUNNER_PAST_LEASE -> harming(inJava, () -> pause(inJava, 18_000));
        }
        rig.awaitHealth();
        if (HARMLESS.contains(fault)) {
            assertThat(term(rig.leader()))
                    .as("the term, after a fault that called for no failover")
                    .isEqualTo(term);
        }
    }

    /** Reported, not asserted: they depend on the machine. */
    String timings() {
        return millis.entrySet().stream()
                .map(kind -> {
                    List<Long> sorted = kind.getValue().stream().sorted().toList();
                    return "%-80s %3d times, median %5d ms, worst %5d ms"
                            .formatted(
                                    kind.getKey(),
                                    sorted.size(),
                                    sorted.get(sorted.size() / 2),
                                    sorted.get(sorted.size() - 1));
                })
                .collect(Collectors.joining("\n"));
    }

    private static long term(Machine server) {
        return server.product.api().get("/v1/cluster").get("term").asLong();
    }

    private void replace(Fault fault, Machine leader, Runnable blow) {
        long began = System.currentTimeMillis();
        blow.run();
        awaitFailover(fault, leader, began);
        leader.program.finish();
        leader.start();
    }

    private void freeze(Fault fault, Machine leader) {
        long began = System.currentTimeMillis();
        leader.program.signal("STOP");
        awaitFailover(fault, leader, began);
        leader.program.signal("CONT");
    }

    private void freezeInCommit(Machine leader) throws SQLException {
        long began = inCommit(() -> {
            long now = System.currentTimeMillis();
            leader.program.signal("STOP");
            return now;
        });
        awaitFailover(Fault.FREEZE_LEADER_IN_COMMIT, leader, began);
        leader.program.signal("CONT");
    }

    /** Those of every node, so that none is spared to take over. Answers when. */
    private long forgetLinks() {
        rig.servers.forEach(server -> server.cables.forEach(Cable::forget));
        return System.currentTimeMillis();
    }

    /** Work that was claimed before the fault may still start in the second after it. */
    private void awaitFiring(Fault fault, Machine leader, long began) {
        note(label(fault, leader) + ", until a runner runs again", rig.awaitRunAfter(began + 1000) - began);
    }

    /** A lock holds the leader up while it has locks of its own, and is let go after the blow, which answers its time. */
    private long inCommit(LongSupplier blow) throws SQLException {
        String url = "jdbc:postgresql://" + rig.database.substring(rig.database.indexOf('@') + 1);
        try (Connection connection = DriverManager.getConnection(url, PostgresServer.USER, PostgresServer.PASSWORD);
                Statement statement = connection.createStatement()) {
            statement.execute("BEGIN; LOCK executions IN EXCLUSIVE MODE");
            Program.patiently().until(() -> {
                try (ResultSet waiting = statement.executeQuery(
                        "SELECT FROM pg_locks WHERE NOT granted AND relation = 'executions'::regclass")) {
                    return waiting.next();
                }
            });
            return blow.getAsLong();
        }
    }

    private void awaitFailover(Fault fault, Machine fallen, long began) {
        rig.leaderOtherThan(fallen);
        long leading = System.currentTimeMillis();
        note(label(fault, fallen) + ", until a new leader fires", leading - began);
        note(label(fault, fallen) + ", until a runner runs again", rig.awaitRunAfter(leading) - began);
    }

    private static String label(Fault fault, Machine leader) {
        return fault + (leader.pooled ? " behind PgBouncer" : "");
    }

    private void note(String what, long took) {
        millis.computeIfAbsent(what, first -> new ArrayList<>()).add(took);
    }

    private void outage(int length) throws InterruptedException {
        if (random.nextBoolean()) {
            rig.postgres.crash();
        } else {
            rig.postgres.stop();
        }
        Thread.sleep(length);
        // PgBouncer keeps its clients waiting, so they learn of it only when their patience ends.
        assertThat(rig.servers)
                .filteredOn(server -> !server.pooled || length > 0)
                .allMatch(server -> server.role().isEmpty(), "says that it is not ready");
        rig.postgres.start();
        long back = System.currentTimeMillis();
        note("The database's return, until a runner runs again", rig.awaitRunAfter(back) - back);
    }

    private interface Step {
        void run() throws InterruptedException;
    }

    private void harming(Machine runner, Step step) throws InterruptedException {
        long began = System.currentTimeMillis();
        step.run();
        rig.checker.harmed(runner.name, began);
    }

    private void restart(Fault fault, Machine runner, Runnable end) {
        end.run();
        long began = System.currentTimeMillis();
        runner.start();
        note(fault + ", from its start until it runs again", rig.awaitRunOn(runner, began) - began);
    }

    private static void restart(Machine machine) {
        machine.program.kill();
        machine.start();
    }

    private static void pause(Machine machine, int length) throws InterruptedException {
        machine.program.signal("STOP");
        Thread.sleep(length);
        machine.program.signal("CONT");
    }

    private static void during(Machine machine, Consumer<Cable> damage, int length) throws InterruptedException {
        machine.cables.forEach(damage);
        Thread.sleep(length);
        machine.cables.forEach(Cable::mend);
    }
}
