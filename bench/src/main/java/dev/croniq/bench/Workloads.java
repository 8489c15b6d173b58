package dev.croniq.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** The workloads that every scheduler runs. Each runs once, in fresh processes, on a fresh database. */
record Workloads(Peer peer, Settings settings, Map<String, Object> result) {
    private static final long SECOND = 1_000_000_000L;

    void run(String name, boolean durable) throws Exception {
        switch (name) {
            case "drain" -> drain();
            case "e2e" -> endToEnd();
            case "cron" -> cron();
            case "burst" -> firstBurst();
            case "latency" -> latency();
            case "seed" -> {
                seed();
                peer.stop();
            }
            case "startup" -> startup(durable);
            default -> throw new IllegalArgumentException("unknown workload " + name);
        }
    }

    /** From the first handler's start until the store holds no unfinished execution. */
    private void drain() throws Exception {
        int count = settings.number("n", 50_000);
        preload(count);
        new Profiler(settings).start(peer.process());
        peer.start();
        long deadline = System.nanoTime() + settings.number("capSeconds", 30) * SECOND;
        long begin = awaitStarted(1, deadline);
        awaitStarted(count, deadline);
        long left;
        while ((left = peer.unfinished()) > 0 && System.nanoTime() < deadline) {
            Thread.sleep(2);
        }
        result.put("perSecond", rate(count - left, begin));
        result.put("completed", count - left);
        new Profiler(settings).stop(peer.process());
    }

    /** Clients enqueue as fast as they can, but at most {@code backlog} ahead of the handlers. */
    private void endToEnd() throws Exception {
        int batch = settings.number("batch", 1);
        int backlog = settings.number("backlog", 4000);
        Semaphore room = new Semaphore(0);
        AtomicLong nextId = new AtomicLong(backlog);
        AtomicLong stored = new AtomicLong(backlog);
        Probe.onOneOff = id -> room.release();
        preload(backlog);
        peer.start();
        int clients = settings.number("clients", 16);
        Orders orders = settings.number("transaction", 0) > 0 ? new Orders(clients, peer) : null;
        Runnable client = () -> {
            try {
                while (true) {
                    room.acquire(batch);
                    if (orders == null) {
                        peer.enqueue(nextId.getAndAdd(batch), batch);
                    } else {
                        orders.place(nextId.getAndIncrement());
                    }
                    stored.addAndGet(batch);
                }
            } catch (Exception e) {
                throw new IllegalStateException("enqueue failed", e);
            }
        };
        for (int i = 0; i < clients; i++) {
            new Thread(client, "client").start();
        }
        Thread.sleep(settings.number("warmSeconds", 8) * 1000L);
        peer.unfinished();
        new Profiler(settings).start(peer.process());
        long begin = System.nanoTime();
        long finished = stored.get() - peer.unfinished();
        Thread.sleep(settings.number("seconds", 5) * 1000L);
        long nanos = System.nanoTime() - begin;
        result.put("perSecond", Math.round((stored.get() - peer.unfinished() - finished) * 1e9 / nanos));
        new Profiler(settings).stop(peer.process());
    }

    /** All jobs are due on the same second. The first whole round warms up; the result is the median of the rest. */
    private void cron() throws Exception {
        int count = settings.number("n", 10_000);
        int period = settings.number("period", 2);
        int rounds = settings.number("rounds", 3);
        if (60 % period != 0) {
            throw new IllegalArgumentException("period must divide 60");
        }
        peer.addRecurring(count, cronThrough(Instant.EPOCH, period));
        peer.analyze();
        peer.start();
        Instant first = Instant.ofEpochSecond((Instant.now().getEpochSecond() / period + 1) * period);
        Instant last = first.plusSeconds((long) period * rounds);
        Instant deadline = last.plusSeconds(settings.number("grace", period));
        while (Instant.now().isBefore(deadline) && round(last).size() < count) {
            Thread.sleep(250);
        }
        List<Double> p99s = new ArrayList<>();
        List<Double> firsts = new ArrayList<>();
        for (int i = 1; i <= rounds; i++) {
            Collection<Double> lateness = round(first.plusSeconds((long) period * i));
            if (lateness.size() != count) {
                throw new IllegalStateException(
                        "round %d started %d of %d jobs; raise period".formatted(i, lateness.size(), count));
            }
            p99s.add(rank(lateness, 0.99));
            firsts.add(rank(lateness, 0));
        }
        result.put("p99Ms", rank(p99s, 0.5));
        result.put("p99MsByRound", p99s);
        result.put("firstMsByRound", firsts);
    }

    /** The same, but only the first round, on a scheduler that has run nothing since its start. */
    private void firstBurst() throws Exception {
        int count = settings.number("n", 10_000);
        Instant due = Instant.ofEpochSecond(Instant.now().getEpochSecond() + settings.number("lead", 9));
        peer.addRecurring(count, cronThrough(due, 60));
        peer.analyze();
        peer.start();
        new Profiler(settings).start(peer.process());
        if (Instant.now().plusSeconds(1).isAfter(due)) {
            throw new IllegalStateException("it was not ready a second before the burst; raise lead");
        }
        while (round(due).size() < count) {
            Thread.sleep(250);
        }
        new Profiler(settings).stop(peer.process());
        result.put("p99Ms", rank(round(due), 0.99));
    }

    /** From just before the enqueue call until the handler starts, on an otherwise idle scheduler. */
    private void latency() throws Exception {
        int warm = settings.number("warm", 500);
        int count = settings.number("n", 200);
        int gapMs = settings.number("gapMs", 23);
        long[] sent = new long[warm + count];
        Queue<Double> latencies = new ConcurrentLinkedQueue<>();
        Probe.onOneOff = id -> {
            if (id >= warm) {
                latencies.add((System.nanoTime() - sent[(int) id]) / 1e6);
            }
        };
        peer.start();
        for (int id = 0; id < sent.length; id++) {
            if (id == warm) {
                new Profiler(settings).start(peer.process());
            }
            sent[id] = System.nanoTime();
            peer.enqueue(id, 1);
            Thread.sleep(id < warm - 1 ? 2 : id < warm ? 500 : gapMs);
        }
        awaitStarted(sent.length, System.nanoTime() + 20 * SECOND);
        Thread.sleep(10);
        if (latencies.size() != count) {
            throw new IllegalStateException("%d of %d started".formatted(latencies.size(), count));
        }
        new Profiler(settings).stop(peer.process());
        result.put("p50Ms", rank(latencies, 0.5));
        result.put("p99Ms", rank(latencies, 0.99));
    }

    /** Stores the jobs that {@link #startup} then finds, none of them due for most of a minute. */
    private void seed() throws Exception {
        peer.addRecurring(settings.number("n", 200), cronThrough(Instant.now().minusSeconds(2), 60));
        peer.analyze();
    }

    /** A restart on an existing database, timed from just before the scheduler's JVM was launched. */
    private void startup(boolean durable) throws Exception {
        if (!durable) {
            seed();
        }
        peer.start();
        result.put("readyMs", peer.startUpMillis());
        Duration busy = cpuTime();
        int idleSeconds = settings.number("idleSeconds", 3);
        Thread.sleep(idleSeconds * 1000L);
        result.put("rssMiB", residentMiB(peer.process()));
        result.put("idleCpuPercent", cpuTime().minus(busy).toMillis() / (10.0 * idleSeconds));
    }

    private Duration cpuTime() {
        return peer.process().info().totalCpuDuration().orElseThrow();
    }

    private void preload(int count) throws Exception {
        for (int id = 0; id < count; id += 1000) {
            peer.enqueue(id, Math.min(1000, count - id));
        }
        peer.analyze();
    }

    private static Collection<Double> round(Instant due) {
        return Probe.ROUNDS.getOrDefault(due, new ArrayDeque<>());
    }

    private static long awaitStarted(long count, long deadline) throws InterruptedException {
        while (Probe.STARTED.get() < count && System.nanoTime() < deadline) {
            Thread.sleep(2);
        }
        return System.nanoTime();
    }

    private static String cronThrough(Instant instant, int period) {
        return LongStream.iterate(instant.getEpochSecond() % period, s -> s < 60, s -> s + period)
                .mapToObj(Long::toString)
                .collect(Collectors.joining(",", "", " * * * * *"));
    }

    static long rate(long count, long sinceNanos) {
        return Math.round(count * 1e9 / (System.nanoTime() - sinceNanos));
    }

    static double rank(Collection<Double> samples, double fraction) {
        List<Double> sorted = samples.stream().sorted().toList();
        int index = Math.max(0, (int) Math.ceil(fraction * sorted.size()) - 1);
        return Math.round(sorted.get(index) * 10) / 10.0;
    }

    static long residentMiB(ProcessHandle process) throws IOException {
        return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                .filter(line -> line.startsWith("VmRSS"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024)
                .findFirst()
                .orElseThrow();
    }
}
