package dev.croniq.bench;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A fixed rate of triggers for a long time. With a short {@code retention}, every figure must level off. */
record Soak(CroniqPeer croniq, Settings settings) {
    private static final int CALLS_A_SECOND = 10;

    void run(Map<String, Object> result) throws Exception {
        int batch = settings.number("rate", 500) / CALLS_A_SECOND;
        int minutes = settings.number("minutes", 20);
        croniq.start();
        List<Map<String, Long>> byMinute = new ArrayList<>();
        long begin = System.nanoTime();
        long calls = 0;
        long finished = 0;
        while (byMinute.size() < minutes) {
            for (int i = 0; i < 60 * CALLS_A_SECOND; i++) {
                croniq.enqueue(calls++ * batch, batch);
                TimeUnit.NANOSECONDS.sleep(begin + calls * 1_000_000_000L / CALLS_A_SECOND - System.nanoTime());
            }
            long before = finished;
            finished = calls * batch - croniq.unfinished();
            Map<String, Long> figures = new LinkedHashMap<>();
            figures.put("finished", finished - before);
            figures.put("seconds", TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - begin));
            figures.put("rows", croniq.storedExecutions());
            figures.put("storeKiB", croniq.storeBytes() >> 10);
            figures.put("liveHeapKiB", liveHeapBytes() >> 10);
            figures.put("rssMiB", Workloads.residentMiB(croniq.process()));
            System.err.println(figures);
            byMinute.add(figures);
        }
        result.put("byMinute", byMinute);
    }

    /** The histogram is taken after a full collection, and ends with its total. */
    private long liveHeapBytes() throws IOException {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        Process process =
                new ProcessBuilder(jcmd, Long.toString(croniq.process().pid()), "GC.class_histogram").start();
        String histogram = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
        return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
    }
}
