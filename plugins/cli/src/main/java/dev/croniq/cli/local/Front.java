package dev.croniq.cli.local;

import dev.croniq.cli.shared.Signals;
import dev.croniq.runner.shell.ShellRunner;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * The launcher's shell, which stays as the runner's parent. It is the process that systemd stops and waits for, so it
 * can exit while the runner sees its commands out. It passes SIGTERM on, exits at a second one, and passes Ctrl-C on as
 * SIGUSR1.
 */
final class Front {
    private static final long CHECK_MS = 500;
    private static final long SIGNAL_MS = 50;

    private final long pid;
    private final CompletableFuture<Void> terminated = new CompletableFuture<>();
    private final CompletableFuture<Void> interrupted = new CompletableFuture<>();

    private Front(long pid) {
        this.pid = pid;
        Signals.on("TERM", () -> terminated.complete(null));
        for (String signal : List.of("USR1", "INT", "HUP")) {
            Signals.on(signal, () -> interrupted.complete(null));
        }
    }

    /** Empty if Java was started without the launcher. */
    static Optional<Front> listen() {
        return Optional.ofNullable(Long.getLong("croniq.front")).map(Front::new);
    }

    /** Returns when the runner has stopped, or is to be drained. */
    void attend(ShellRunner runner) {
        CompletableFuture<?> over = CompletableFuture.anyOf(interrupted, runner.stopped());
        CompletableFuture<?> news = CompletableFuture.anyOf(over, terminated);
        // A front that was killed is as good as stopped, and its supervisor will start the next.
        while (!news.isDone() && shell().isPresent()) {
            await(news, CHECK_MS);
        }
        if (!over.isDone() && !runner.handOver()) {
            return;
        }
        while (!over.isDone() && shell().map(ProcessHandle::destroy).orElse(false)) {
            await(over, SIGNAL_MS);
        }
        over.join();
    }

    private Optional<ProcessHandle> shell() {
        return ProcessHandle.current().parent().filter(parent -> parent.pid() == pid);
    }

    private static void await(CompletableFuture<?> event, long millis) {
        try {
            event.get(millis, TimeUnit.MILLISECONDS);
        } catch (TimeoutException | ExecutionException | InterruptedException e) {
            // The caller looks at the event again.
        }
    }
}
