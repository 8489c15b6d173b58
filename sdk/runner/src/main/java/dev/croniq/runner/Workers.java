package dev.croniq.runner;

import dev.croniq.runner.common.Threads;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A runner's threads. Before each task, a thread summons one spare for the rest of the queue. Quick tasks are gone by
 * the time it arrives, so threads multiply only as tasks block.
 */
final class Workers implements Executor {
    private final Queue<Runnable> queue = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean summoned = new AtomicBoolean();
    private final ExecutorService threads = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            30,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            Threads.daemons("croniq-handler"),
            new ThreadPoolExecutor.DiscardPolicy());
    private final ScheduledThreadPoolExecutor timer =
            new ScheduledThreadPoolExecutor(1, Workers::timerThread, new ThreadPoolExecutor.DiscardPolicy());

    private static Thread timerThread(Runnable task) {
        Thread thread = new Thread(task, "croniq-runner");
        thread.setDaemon(false);
        return thread;
    }

    /** From here until {@link #close}, the JVM stays alive. */
    void start() {
        timer.prestartCoreThread();
    }

    @Override
    public void execute(Runnable task) {
        queue.add(task);
        summon();
    }

    void executeAll(List<Runnable> tasks) {
        queue.addAll(tasks);
        summon();
    }

    /** The task runs on the timer's thread, and must not block. */
    void after(long delayMs, Runnable task) {
        var unused = timer.schedule(task, delayMs, TimeUnit.MILLISECONDS);
    }

    private void summon() {
        if (!summoned.get() && !queue.isEmpty() && summoned.compareAndSet(false, true)) {
            startSpare();
        }
    }

    private void startSpare() {
        try {
            threads.execute(this::work);
        } catch (OutOfMemoryError noThreadsLeft) {
            // A job may have used up the host's processes. The runner must outlive that, to end the job.
            after(100, this::startSpare);
        }
    }

    private void work() {
        summoned.set(false);
        for (Runnable task = queue.poll(); task != null; task = queue.poll()) {
            summon();
            task.run();
        }
    }

    void close() {
        timer.shutdownNow();
        threads.shutdown();
    }
}
