package dev.croniq.runner.shell;

import static java.util.Objects.requireNonNull;

import dev.croniq.runner.Mask;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A short command that is no job, run with a job's care: a clean environment, and no child left after a timeout. */
public final class Hook {
    private static final Duration KILL_GRACE = Duration.ofSeconds(2);
    private static final long PAUSE_MILLIS = 10;

    private Hook() {}

    /**
     * @param exitCode null if it was killed at its timeout
     * @param lastError its last line of error output
     */
    public record Result(@Nullable Integer exitCode, String lastError) {}

    /** What a command gets of an environment: the basics, and the names in a list with commas. */
    public static Map<String, String> inherited(Map<String, String> environment, String passthrough) {
        return new Settings(environment, Map.of("CRONIQ_RUNNER_ENV_PASSTHROUGH", passthrough)).inherited();
    }

    /** Runs {@code sh -c command}, and blocks until it has ended. */
    public static Result run(
            String command,
            Map<String, String> inherited,
            Map<String, String> variables,
            String stdin,
            Duration timeout)
            throws IOException, InterruptedException {
        Launcher.Launch launch = new Launcher(inherited).start(Command.shell(command, variables, stdin));
        Process process = launch.process();
        long began = System.nanoTime();
        var lastError = new AtomicReference<>("");
        boolean exited = false;
        try (InputStream stdout = process.getInputStream();
                InputStream stderr = process.getErrorStream()) {
            var out = new Output(stdout, 1, Mask.NONE, line -> {}, state -> {});
            var err = new Output(
                    stderr,
                    0,
                    Mask.NONE,
                    line -> lastError.updateAndGet(last -> line.isBlank() ? last : line),
                    state -> {});
            // The locks keep the JDK from copying what a background child goes on writing.
            synchronized (stdout) {
                synchronized (stderr) {
                    try {
                        launch.release();
                        while (!exited && System.nanoTime() - began < timeout.toNanos()) {
                            exited = process.waitFor(
                                    out.read() + err.read() > 0 ? 0 : PAUSE_MILLIS, TimeUnit.MILLISECONDS);
                        }
                    } finally {
                        if (!exited) {
                            ProcessGroup.of(process.toHandle(), null).end(KILL_GRACE, () -> {});
                        }
                    }
                    if (exited) {
                        err.finish();
                    }
                    stdout.close();
                    stderr.close();
                }
            }
        }
        return new Result(exited ? process.exitValue() : null, requireNonNull(lastError.get()));
    }
}
