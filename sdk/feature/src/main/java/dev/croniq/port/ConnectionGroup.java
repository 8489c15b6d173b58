package dev.croniq.port;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Connections that share a number of bytes. A newcomer is never turned away: room is made by closing those that have
 * held much for longest, and only then those that hold little. It belongs to the port's event loop.
 */
final class ConnectionGroup {
    private static final long HEAVY_BYTES = 48 << 10;

    private final Map<Connection, Long> heavy = new LinkedHashMap<>();
    private final Map<Connection, Long> light = new LinkedHashMap<>();
    private final long bytes;
    private final String what;
    private long used;

    ConnectionGroup(long bytes, String what) {
        this.bytes = bytes;
        this.what = what;
    }

    void weigh(Connection connection, long weight) {
        // One large answer is no reason to close anything.
        long counted = Math.min(weight, bytes / 2);
        boolean isHeavy = counted > HEAVY_BYTES;
        Long before = (isHeavy ? heavy : light).put(connection, counted);
        if (before == null) {
            before = (isHeavy ? light : heavy).remove(connection);
        }
        used += counted - (before == null ? 0 : before);
        while (used > bytes) {
            Connection oldest =
                    (heavy.isEmpty() ? light : heavy).keySet().iterator().next();
            remove(oldest);
            oldest.drop(Capacity.busy(what));
        }
    }

    void remove(Connection connection) {
        Long weight = heavy.containsKey(connection) ? heavy.remove(connection) : light.remove(connection);
        used -= weight == null ? 0 : weight;
    }
}
