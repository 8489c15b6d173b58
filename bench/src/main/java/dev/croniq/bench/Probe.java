package dev.croniq.bench;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/** The body of every no-op job: notes that it started. Static, because peers instantiate handlers themselves. */
final class Probe {
    static final AtomicLong STARTED = new AtomicLong();
    /** Lateness in milliseconds (negative when early), by due time. */
    static final Map<Instant, Queue<Double>> ROUNDS = new ConcurrentSkipListMap<>();

    static volatile LongConsumer onOneOff = id -> {};

    private Probe() {}

    static void oneOff(long id) {
        STARTED.incrementAndGet();
        onOneOff.accept(id);
    }

    static void recurring(Instant due) {
        double lateness = ChronoUnit.MICROS.between(due, Instant.now()) / 1e3;
        ROUNDS.computeIfAbsent(due, key -> new ConcurrentLinkedQueue<>()).add(lateness);
    }
}
