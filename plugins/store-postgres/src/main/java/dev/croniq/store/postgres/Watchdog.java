package dev.croniq.store.postgres;

import dev.croniq.runner.common.Threads;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds connections that died in silence. No time limit can tell one from a long statement, but the server can: when a
 * connection has been waiting, this asks over a new one what the server's side of it is doing. If that waits too, or is
 * gone, the link is dead. While the server cannot be asked, nothing is cut.
 */
final class Watchdog {
    private static final Logger LOG = LoggerFactory.getLogger(Watchdog.class);

    private static final String NOT_ALLOWED = "42501";

    private static final String SESSIONS = """
            FROM (SELECT pid, classid::int8 << 32 | objid::int8 AS tag FROM pg_locks
                WHERE locktype = 'advisory' AND objsubid = 1) AS tags
            JOIN pg_stat_activity USING (pid) WHERE tag IN""";

    interface Source {
        Connection connect() throws SQLException;
    }

    private final Source source;
    private final Set<Wire> wires = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(Threads.daemons("croniq-postgres-watchdog"));

    // Only that thread touches the rest.

    /** Those that seemed dead at the last look, with the start of their wait. An answer may have been on its way. */
    private Map<Wire, Long> suspects = Map.of();

    /** Closed here, while the server may still keep their sessions and locks. */
    private final Set<Wire> orphans = new HashSet<>();

    private @Nullable Connection probe;

    @SuppressWarnings("FutureReturnValueIgnored")
    Watchdog(Source source) {
        this.source = source;
        thread.scheduleWithFixedDelay(this::look, 1, 1, TimeUnit.SECONDS);
    }

    void watch(Wire wire) {
        wires.add(wire);
    }

    void close() {
        if (!thread.isShutdown()) {
            thread.execute(this::hangUp);
            thread.shutdown();
        }
    }

    private void look() {
        Map<Wire, Long> earlier = suspects;
        suspects = new HashMap<>();
        try {
            boolean anySilent =
                    wires.stream().anyMatch(wire -> wire.silentSince().isPresent());
            if (anySilent) {
                judge(earlier);
            }
            endOrphans();
            if (!anySilent) {
                hangUp();
            }
        } catch (SQLException | IOException | RuntimeException e) {
            LOG.debug("The database could not be asked about its sessions: {}", e.getMessage());
            hangUp();
        }
    }

    private void judge(Map<Wire, Long> earlier) throws SQLException, IOException {
        Map<Wire, Long> silent = new HashMap<>();
        wires.forEach(wire -> wire.silentSince().ifPresent(since -> silent.put(wire, since)));
        Set<Long> working = tagsWhere("wait_event_type IS DISTINCT FROM 'Client'");
        silent.forEach((wire, since) -> {
            if (!working.contains(wire.tag) && wire.silentSince().equals(OptionalLong.of(since))) {
                suspects.put(wire, since);
            }
        });
        Set<Wire> dead = suspects.keySet().stream()
                .filter(wire -> Objects.equals(suspects.get(wire), earlier.get(wire)))
                .collect(Collectors.toSet());
        if (dead.isEmpty()) {
            return;
        }
        LOG.warn("A connection to the database has died in silence, as when a firewall forgets it; connecting anew");
        // The idle ones have probably died too, and to find that out one by one would take seconds each.
        long since = dead.stream().mapToLong(silent::get).max().orElseThrow();
        Set<Long> inTransaction = tagsWhere("state <> 'idle'");
        for (Wire wire : wires) {
            if (wire.isUnusedSince(since) && !inTransaction.contains(wire.tag)) {
                wire.cut();
            }
        }
        for (Wire wire : dead) {
            wire.cut();
        }
    }

    private void endOrphans() throws SQLException {
        List<Wire> closed = wires.stream().filter(Wire::isClosed).toList();
        closed.forEach(wires::remove);
        closed.stream().filter(Wire::isBroken).forEach(orphans::add);
        if (!orphans.isEmpty()) {
            try (Statement statement = probe().createStatement()) {
                statement.execute("SELECT pg_terminate_backend(pid) " + sessionsOf(orphans));
            } catch (SQLException e) {
                if (!NOT_ALLOWED.equals(e.getSQLState())) {
                    throw e;
                }
                LOG.warn("The session of a dead connection could not be ended: {}", e.getMessage());
            }
            orphans.clear();
        }
    }

    private Set<Long> tagsWhere(String condition) throws SQLException {
        Set<Long> tags = new HashSet<>();
        try (Statement statement = probe().createStatement();
                ResultSet rows = statement.executeQuery("SELECT tag " + sessionsOf(wires) + " AND " + condition)) {
            while (rows.next()) {
                tags.add(rows.getLong(1));
            }
        }
        return tags;
    }

    private static String sessionsOf(Collection<Wire> some) {
        return SESSIONS
                + some.stream().map(wire -> String.valueOf(wire.tag)).collect(Collectors.joining(", ", " (", ")"));
    }

    private Connection probe() throws SQLException {
        if (probe == null) {
            probe = source.connect();
        }
        return probe;
    }

    private void hangUp() {
        Connection old = probe;
        probe = null;
        try {
            if (old != null) {
                old.close();
            }
        } catch (SQLException e) {
            LOG.debug("A connection did not close cleanly: {}", e.getMessage());
        }
    }
}
