package dev.croniq.bench;

import dev.croniq.Croniq;
import dev.croniq.runner.Producer;
import dev.croniq.runner.Task;
import dev.croniq.runner.TaskClient;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;

/** Times the calls on tasks, among those that bench/tasks has stored. */
public final class TaskTimes {
    private static final Task<Reminder> TASK = Task.of("order:remind", Reminder.class);

    /** A prime, so that steps of it visit the stored tasks all over the table, each once. */
    private static final long STRIDE = 7_368_787;

    private static final int WARM_UP = 300;

    public record Reminder(int order, String language) {}

    private final TaskClient<Reminder> tasks;
    private final String way;
    private final int stored;
    private final AtomicInteger next;
    private final Instant later = Instant.now().plus(Duration.ofDays(40));

    private TaskTimes(TaskClient<Reminder> tasks, String way, int stored, int first) {
        this.tasks = tasks;
        this.way = way;
        this.stored = stored;
        this.next = new AtomicInteger(first);
    }

    /** Takes {@code rest STORED URL KEY}, or {@code embedded STORED DATABASE FOLDER PLUGINS}. */
    public static void main(String[] arguments) throws InterruptedException {
        int stored = Integer.parseInt(arguments[1]);
        if (arguments[0].equals("rest")) {
            try (Producer producer =
                    Producer.builder().server(arguments[2]).apiKey(arguments[3]).build()) {
                new TaskTimes(producer.tasks(TASK), "rest", stored, 0).run();
            }
            return;
        }
        try (Croniq croniq = Croniq.builder()
                .database(arguments[2])
                .dataDirectory(Path.of(arguments[3]))
                .croniqfile(Path.of(arguments[3], "Croniqfile"))
                .plugins(Path.of(arguments[4]))
                .start()) {
            new TaskTimes(croniq.tasks(TASK), "embedded", stored, stored / 2).run();
        }
    }

    private void run() throws InterruptedException {
        time("put", n -> tasks.schedule(way + n, new Reminder(n, "en"), later));
        time("get", n -> require(tasks.find(storedId(n)).isPresent()));
        time("move", n -> require(tasks.reschedule(storedId(n), later)));
        time("cancel", n -> require(tasks.cancel(storedId(n))));
    }

    private void time(String name, IntConsumer call) throws InterruptedException {
        calls(call, 8, WARM_UP);
        long[] alone = calls(call, 1, 300);
        long began = System.nanoTime();
        int together = calls(call, 32, 3_200).length;
        double seconds = (System.nanoTime() - began) / 1e9;
        System.out.printf(
                Locale.ROOT,
                "%s %s: one caller p50 %.1f ms, p99 %.1f ms; 32 callers %.0f/s%n",
                way,
                name,
                alone[alone.length / 2] / 1e6,
                alone[alone.length * 99 / 100] / 1e6,
                together / seconds);
    }

    /** Answers the nanoseconds of each call, sorted. */
    private long[] calls(IntConsumer call, int callers, int count) throws InterruptedException {
        long[] nanos = new long[count];
        AtomicInteger left = new AtomicInteger(count);
        List<Thread> threads = new ArrayList<>();
        for (int caller = 0; caller < callers; caller++) {
            Thread thread = new Thread(() -> {
                for (int at = left.decrementAndGet(); at >= 0; at = left.decrementAndGet()) {
                    long began = System.nanoTime();
                    call.accept(next.getAndIncrement());
                    nanos[at] = System.nanoTime() - began;
                }
            });
            thread.start();
            threads.add(thread);
        }
        for (Thread thread : threads) {
            thread.join();
        }
        Arrays.sort(nanos);
        require(nanos[0] > 0);
        return nanos;
    }

    private String storedId(int n) {
        return String.format(Locale.ROOT, "order-%08d", n * STRIDE % stored + 1);
    }

    private static void require(boolean succeeded) {
        if (!succeeded) {
            throw new IllegalStateException("a call did not do its work");
        }
    }
}
