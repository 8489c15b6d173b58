package dev.croniq.runner.shell;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a runner keeps between starts: its id, and a note for each running command, in case the runner is killed. */
final class RunnerFolder {
    private static final Logger LOG = LoggerFactory.getLogger(RunnerFolder.class);
    private static final String NOTE = ".pid";

    private final String runnerId;
    private final Path running;
    private final FileChannel lock;

    private RunnerFolder(String runnerId, Path running, FileChannel lock) {
        this.runnerId = runnerId;
        this.running = running;
        this.lock = lock;
    }

    /** Runners with different ids may share a folder. */
    static RunnerFolder open(Path folder, Optional<String> givenId, String host) {
        try {
            Files.createDirectories(folder);
            String id = givenId.isPresent() ? givenId.get() : keptId(folder.resolve("runner-id"), host);
            // Whoever can write a note can have a process ended.
            Path running = Files.createDirectories(
                    folder.resolve("running-" + fileName(id)),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            FileChannel lock =
                    FileChannel.open(running.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (!tryLock(lock)) {
                lock.close();
                throw new IllegalArgumentException("the runner " + id + " is already running with the folder " + folder
                        + "; give this one another RUNNER_ID");
            }
            return new RunnerFolder(id, running, lock);
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    "cannot use the folder " + folder + " (" + e
                            + "); set CRONIQ_RUNNER_DATA_DIR to one that can be written",
                    e);
        }
    }

    private static boolean tryLock(FileChannel channel) throws IOException {
        try {
            return channel.tryLock() != null;
        } catch (OverlappingFileLockException heldInThisProcess) {
            return false;
        }
    }

    private static String keptId(Path file, String host) throws IOException {
        String id = Files.exists(file) ? Files.readString(file).strip() : "";
        if (id.isEmpty()) {
            id = host + "-" + HexFormat.of().toHexDigits(new Random().nextInt());
            Files.writeString(file, id + "\n");
        }
        return id;
    }

    private static String fileName(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8);
    }

    String runnerId() {
        return runnerId;
    }

    /** The note need not be synced: a power cut ends the command as well. */
    void started(String executionId, ProcessHandle leader) throws IOException {
        Files.writeString(note(executionId), leader.pid() + " " + ProcessGroup.birth(leader));
    }

    void ended(String executionId) throws IOException {
        Files.deleteIfExists(note(executionId));
    }

    private Path note(String executionId) {
        return running.resolve(fileName(executionId) + NOTE);
    }

    /** Ends the commands of a runner that was killed, so that their retries do not run beside them. */
    void endLeftovers(Duration grace) {
        try (var notes = Files.newDirectoryStream(running, "*" + NOTE)) {
            List<CompletableFuture<?>> endings = new ArrayList<>();
            for (Path note : notes) {
                endings.add(
                        CompletableFuture.runAsync(() -> endLeftover(note, grace), task -> new Thread(task).start()));
            }
            endings.forEach(CompletableFuture::join);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void endLeftover(Path note, Duration grace) {
        String name = note.getFileName().toString();
        String executionId =
                URLDecoder.decode(name.substring(0, name.length() - NOTE.length()), StandardCharsets.UTF_8);
        try {
            String[] fields =
                    Files.readString(note, StandardCharsets.ISO_8859_1).split(" ", 2);
            if (fields.length == 2 && fields[0].matches("\\d{1,10}")) {
                ProcessGroup.leftBehind(Long.parseLong(fields[0]), fields[1], executionId)
                        .ifPresent(group -> {
                            LOG.warn("Ending execution {}, which an earlier runner left running", executionId);
                            group.end(grace, () -> {});
                        });
            }
            Files.delete(note);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void close() {
        try {
            lock.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
