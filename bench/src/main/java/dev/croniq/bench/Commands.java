package dev.croniq.bench;

import dev.croniq.runner.Producer;
import dev.croniq.runner.Trigger;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** What those feel who replace cron: the shell runner and the command line, against a server. */
record Commands(CroniqPeer croniq, Settings settings) {
    private static final Path FOLDER = Path.of(System.getProperty("scratch"));
    private static final Path PIPE = FOLDER.resolve("pipe");

    void run(Map<String, Object> result) throws Exception {
        croniq.define("""
                job bench:echo { disabled; overlap allow; runner shell { command "echo done" } }
                job bench:signal { disabled; runner shell { command "echo > %s" } }
                """.formatted(PIPE));
        Server server = croniq.server();
        Producer producer = server.connect(Producer.builder(), false).build();
        ProcessBuilder command = server.command("runner").redirectError(ProcessBuilder.Redirect.DISCARD);
        command.environment().put("RUNNER_MAX_INFLIGHT", "4");
        command.environment()
                .put("CRONIQ_RUNNER_DATA_DIR", FOLDER.resolve("runner").toString());
        Process launcher = command.start();
        Thread.sleep(3000);
        ProcessHandle runner = launcher.children()
                .filter(child -> child.info().command().orElse("").endsWith("/java"))
                .findFirst()
                .orElse(launcher.toHandle());
        result.put("idleRunnerMiB", Workloads.residentMiB(runner));
        result.put("statusMs", median(9, () -> succeed(server.command("status"))));
        result.put("firstInstructionMs", firstInstruction(producer));

        int count = settings.number("n", 1000);
        long begin = System.nanoTime();
        succeed(new ProcessBuilder("sh", "-c", "seq %d | xargs -P 4 -n 1 sh -c 'echo done'".formatted(count)));
        long ofXargs = Workloads.rate(count, begin);

        Profiler profiler = new Profiler(settings);
        profiler.start(runner);
        begin = System.nanoTime();
        producer.triggerAll(Collections.nCopies(count, Trigger.of("bench:echo")));
        while (croniq.unfinished() > 0) {
            Thread.sleep(100);
        }
        long rate = Workloads.rate(count, begin);
        profiler.stop(runner);
        result.put("perSecond", rate);
        result.put("xargsPerSecond", ofXargs);
        result.put("percentOfXargs", Math.round(100.0 * rate / ofXargs));
    }

    /** The command's first act is to open a named pipe, at which this process waits. */
    private static double firstInstruction(Producer producer) throws Exception {
        succeed(new ProcessBuilder("mkfifo", PIPE.toString()));
        return median(50, () -> {
            producer.trigger("bench:signal");
            try (InputStream pipe = new FileInputStream(PIPE.toFile())) {
                pipe.transferTo(OutputStream.nullOutputStream());
            }
        });
    }

    private interface Step {
        void run() throws IOException;
    }

    private static double median(int times, Step step) throws IOException, InterruptedException {
        List<Double> millis = new ArrayList<>();
        for (int i = 0; i < times; i++) {
            long begin = System.nanoTime();
            step.run();
            millis.add((System.nanoTime() - begin) / 1e6);
            Thread.sleep(40);
        }
        return Workloads.rank(millis, 0.5);
    }

    private static void succeed(ProcessBuilder command) throws IOException {
        Path errors = FOLDER.resolve("errors");
        Process process = command.redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(errors.toFile())
                .start();
        if (process.onExit().join().exitValue() != 0) {
            throw new IllegalStateException(command.command() + " failed: " + Files.readString(errors));
        }
    }
}
