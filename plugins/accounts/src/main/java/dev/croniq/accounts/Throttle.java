package dev.croniq.accounts;

import dev.croniq.plugin.OperationException;
import io.netty.util.NetUtil;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;

/** Counts wrong passwords by where they come from, never by account alone: that would let anyone lock a user out. */
final class Throttle {
    private static final int IPV6_BYTES = 16;

    private final Limit perTarget = new Limit(5, Duration.ofMinutes(15));
    private final Limit perSource = new Limit(30, Duration.ofMinutes(5));
    private final InstantSource clock;

    Throttle(InstantSource clock) {
        this.clock = clock;
    }

    synchronized void requireAllowed(String target, String source) {
        perTarget.requireRoom(target + network(source), clock.instant());
        perSource.requireRoom(network(source), clock.instant());
    }

    synchronized void count(String target, String source, boolean right) {
        if (right) {
            perTarget.windows.remove(target + network(source));
        } else {
            perTarget.add(target + network(source), clock.instant());
            perSource.add(network(source), clock.instant());
        }
    }

    /** One IPv6 customer holds a whole /64. */
    static String network(String source) {
        byte[] address = NetUtil.createByteArrayFromIpAddressString(source);
        return address != null && address.length == IPV6_BYTES
                ? HexFormat.of().formatHex(address, 0, IPV6_BYTES / 2)
                : source;
    }

    private record Window(Instant end, int failures) {}

    /** Stays small, because each entry costs its sender a slow hash. */
    private static final class Limit {
        private final Map<String, Window> windows = new HashMap<>();
        private final int failures;
        private final Duration length;

        Limit(int failures, Duration length) {
            this.failures = failures;
            this.length = length;
        }

        void requireRoom(String key, Instant now) {
            Window window = windows.get(key);
            if (window != null && window.failures() >= failures && now.isBefore(window.end())) {
                long seconds = Duration.between(now, window.end()).toSeconds() + 1;
                throw new OperationException(
                        429,
                        "too_many_attempts",
                        "too many wrong passwords; try again in %d min"
                                .formatted(Math.max(1, Math.round(seconds / 60.0))),
                        Map.of("retry_after", seconds));
            }
        }

        void add(String key, Instant now) {
            windows.values().removeIf(window -> !now.isBefore(window.end()));
            windows.merge(
                    key, new Window(now.plus(length), 1), (old, first) -> new Window(old.end(), old.failures() + 1));
        }
    }
}
