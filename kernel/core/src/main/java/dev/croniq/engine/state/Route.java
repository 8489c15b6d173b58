package dev.croniq.engine.state;

import java.time.Duration;
import java.util.NavigableSet;
import java.util.TreeSet;

/** The lanes that share a demand and could start now. A route exists only while it has one. */
public final class Route {
    private static final long MILLIS_PER_RANK = Duration.ofMinutes(5).toMillis();

    public final Demand demand;
    public final NavigableSet<Lane> lanes = new TreeSet<>(Lane.LONGEST_WAITING);

    public Route(Demand demand) {
        this.demand = demand;
    }

    public Run head() {
        return lanes.first().queue.getFirst();
    }

    public boolean goesBefore(Route other, long nowMillis) {
        int byRank = Long.compare(rank(nowMillis), other.rank(nowMillis));
        return byRank != 0 ? byRank > 0 : Lane.LONGEST_WAITING.compare(lanes.first(), other.lanes.first()) < 0;
    }

    /** Waiting raises the rank, so that low priority is late but never starved. */
    private long rank(long nowMillis) {
        int level = switch (demand.priority()) {
            case LOW -> 0;
            case NORMAL -> 1;
            case HIGH -> 2;
        };
        return level + Math.max(0, nowMillis - lanes.first().headDueMillis) / MILLIS_PER_RANK;
    }
}
