package dev.croniq.runner.shell;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sees to it that no command goes on unwatched, beside its retry, after its runner was killed. The {@link Watchdog}
 * ends it at once. In case that was killed too, a note of each command lets the next process end it.
 */
final class Leftovers {
    private static final Logger LOG = LoggerFactory.getLogger(Leftovers.class);
    private static final String NOTE = "pid";

    private final RunnerFolder folder;
    private final Duration grace;
    private final Watchdog watchdog;

    Leftovers(RunnerFolder folder, Duration grace) {
        this.folder = folder;
        this.grace = grace;
        this.watchdog = new Watchdog(grace);
    }

    void started(String executionId, ProcessHandle leader) throws IOException {
        watchdog.watch(leader.pid(), executionId);
        try {
            // It need not be synced: a power cut ends the command as well.
            Files.writeString(folder.file(executionId, NOTE), leader.pid() + " " + ProcessGroup.birth(leader));
        } catch (IOException full) {
            // The command runs all the same. It may be the one that makes room.
        }
    }

    void ended(String executionId, ProcessHandle leader) {
        watchdog.forget(leader.pid());
        RunnerFolder.delete(folder.file(executionId, NOTE));
    }

    /** Ends what is left of these attempts of a process that is gone. */
    void end(List<String> executionIds) {
        executionIds.stream()
                .map(id -> CompletableFuture.runAsync(() -> end(id), task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
    }

    private void end(String executionId) {
        String[] note =
                Host.read(folder.file(executionId, NOTE).toString()).orElse("").split(" ", 2);
        if (note.length == 2 && note[0].matches("\\d{1,10}")) {
            ProcessGroup group = ProcessGroup.leftBehind(Long.parseLong(note[0]), note[1], executionId);
            if (!group.alive().isEmpty()) {
                LOG.warn("Ending execution {}, which an earlier runner left running", executionId);
                group.end(grace, () -> {});
            }
            Cgroup.of(executionId).ifPresent(Cgroup::remove);
        }
    }

    void close() {
        watchdog.close();
    }
}
