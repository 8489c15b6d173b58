package dev.croniq.runner.shell;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A small shell beside the runner that ends the running commands when the runner dies, however it dies. It is told of
 * them through a pipe, so it needs no disk, and the end of that pipe is its signal.
 */
final class Watchdog {
    /** Read at the start, since an upgrade may replace the jar. */
    private static final String SCRIPT = script();

    private final Duration grace;
    private final Map<Long, String> watched = new HashMap<>();
    private @Nullable Process shell;
    private boolean closed;

    Watchdog(Duration grace) {
        this.grace = grace;
    }

    private static String script() {
        try (InputStream in = requireNonNull(Watchdog.class.getResourceAsStream("watchdog.sh"))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    synchronized void watch(long pid, String executionId) throws IOException {
        // The shell splits words, and reads the id as a pattern.
        watched.put(pid, pid + ":" + executionId.replaceAll("[^\\w-]", "."));
        if (!tell("+ " + watched.get(pid))) {
            start();
        }
    }

    synchronized void forget(long pid) {
        tell("- " + watched.remove(pid));
    }

    private boolean tell(String line) {
        try {
            if (shell != null) {
                shell.getOutputStream().write((line + "\n").getBytes(StandardCharsets.UTF_8));
                shell.getOutputStream().flush();
            }
            return shell != null;
        } catch (IOException killed) {
            return false;
        }
    }

    private void start() throws IOException {
        List<String> argv = new ArrayList<>();
        Host.tool("setsid").ifPresent(argv::add);
        // The script and its settings are variables, so that ps shows one line, and no `pkill -f croniq` finds it.
        argv.addAll(List.of("/bin/sh", "-c", "eval \"$SCRIPT\"", "job-watchdog"));
        var builder = new ProcessBuilder(argv)
                .directory(new File("/"))
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        Map<String, String> environment = builder.environment();
        environment.clear();
        environment.put("SCRIPT", SCRIPT);
        environment.put("PATH", "/usr/bin:/bin:/run/current-system/sw/bin");
        environment.put("GRACE", String.valueOf(grace.toSeconds()));
        environment.put("CGROUPS", Cgroup.prefix().orElse("/nonexistent/"));
        Process started = builder.start();
        shell = started;
        watched.values().forEach(entry -> tell("+ " + entry));
        var unused = started.onExit()
                .thenRunAsync(() -> replace(started), CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS));
    }

    private synchronized void replace(Process killed) {
        try {
            if (!closed && killed.equals(shell) && !watched.isEmpty()) {
                start();
            }
        } catch (IOException noRoom) {
            // The next command's start tries again.
        }
    }

    synchronized void close() {
        closed = true;
        try {
            if (shell != null) {
                shell.getOutputStream().close();
            }
        } catch (IOException killed) {
            // It has ended already.
        }
    }
}
