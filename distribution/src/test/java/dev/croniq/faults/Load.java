package dev.croniq.faults;

import dev.croniq.product.Product;
import dev.croniq.runner.Producer;
import dev.croniq.runner.Trigger;
import dev.croniq.runner.transport.RefusedException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The jobs under test, and a client that triggers one of them, repeating each trigger until it is confirmed. */
final class Load implements AutoCloseable {
    static final String TRIGGERED = "load:triggered";
    static final String SINGLETON = "load:singleton";

    /** Each scheduled job, and the seconds between its fires. */
    static final Map<String, Integer> PERIODS =
            new TreeMap<>(Map.of(SINGLETON, 3, "load:long", 5, "load:shallow", 1, "load:once", 1));

    static {
        IntStream.range(0, 20).forEach(i -> PERIODS.put("load:tick" + i, 1));
        IntStream.range(0, 4).forEach(i -> PERIODS.put("shell:tick" + i, 1));
        PERIODS.put("shell:long", 5);
    }

    /** The execution that the server confirmed for each idempotency key. */
    final Map<String, String> confirmed = new ConcurrentHashMap<>();

    private final Producer producer;
    private final Thread thread = new Thread(this::trigger, "load");
    private volatile boolean closed;

    Load(List<Machine> servers) {
        producer = Producer.builder()
                .server(servers.stream().map(server -> server.product.url()).toArray(String[]::new))
                .apiKey(Product.API_KEY)
                .build();
        thread.setDaemon(true);
        thread.start();
    }

    /** A runner's lease is cut to a quarter, so that a frozen one loses it sooner. The leader's is as it always is. */
    static String croniqfile(Path diary) {
        return "pull_api { lease_ttl 15s }\n"
                + "job %s { disabled; max_queue_depth 100000 }\n".formatted(TRIGGERED)
                + "job %s { disabled }\n".formatted(Shop.JOB)
                + PERIODS.entrySet().stream()
                        .map(job -> "job %s { every %d seconds; %s }\n"
                                .formatted(
                                        job.getKey(),
                                        job.getValue(),
                                        switch (job.getKey()) {
                                            case SINGLETON -> "singleton; max_queue_depth 3; metadata { ms 1000 }";
                                            case "load:long" -> "metadata { ms 6000 }";
                                            case "load:shallow" -> "max_queue_depth 2";
                                            case "load:once" -> "retry none";
                                            case "shell:long" -> command(diary, 6);
                                            default ->
                                                job.getKey().startsWith("shell:")
                                                        ? command(diary, 0)
                                                        : "max_queue_depth 100";
                                        }))
                        .collect(Collectors.joining());
    }

    /** It keeps a diary as a {@link DiaryRunner} does. */
    private static String command(Path diary, int seconds) {
        String note = " $(date +%s%3N) $CRONIQ_EXECUTION_ID >> " + diary;
        return "retry none; runner shell { command \"echo start%s; sleep %d; echo end%s\" }"
                .formatted(note, seconds, note);
    }

    private void trigger() {
        int next = 0;
        while (!closed) {
            List<Trigger> batch = IntStream.range(next, next + 5)
                    .mapToObj(i -> new Trigger(TRIGGERED, null, null, null, null, "key" + i, null))
                    .toList();
            try {
                var results = producer.triggerAll(batch);
                if (results.stream().allMatch(result -> result.refusal() == null)) {
                    IntStream.range(0, 5)
                            .forEach(i -> confirmed.put(
                                    batch.get(i).idempotencyKey(),
                                    results.get(i).executionId()));
                    next += 5;
                }
            } catch (RefusedException | UncheckedIOException unknown) {
                // The same keys go again.
            }
            LockSupport.parkNanos(50_000_000);
        }
    }

    @Override
    public void close() {
        closed = true;
        producer.close();
    }
}
