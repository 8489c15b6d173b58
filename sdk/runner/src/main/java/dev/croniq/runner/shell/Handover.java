package dev.croniq.runner.shell;

import dev.croniq.runner.Succession;
import dev.croniq.runner.transport.Undelivered;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Passes attempts from one process of a runner to the next, as files in their folder. None holds a secret.
 *
 * <ul>
 *   <li>{@code ID.held-by-N} says that process N sees the attempt out. It is empty, so a full disk takes it.
 *   <li>{@code ID.result} is a result that waits for the server.
 * </ul>
 */
final class Handover implements Succession {
    private static final Logger LOG = LoggerFactory.getLogger(Handover.class);
    private static final String HELD = "held-by-";
    private static final String RESULT = "result";

    private final RunnerFolder folder;
    private final Leftovers leftovers;

    /** The attempts of earlier processes that are not settled yet, each with the number of its process. */
    private final Map<String, Long> inherited = new HashMap<>();

    Handover(RunnerFolder folder, Leftovers leftovers) {
        this.folder = folder;
        this.leftovers = leftovers;
        for (RunnerFolder.Entry entry : folder.entries()) {
            if (entry.kind().matches(HELD + "\\d{1,18}")) {
                inherited.merge(
                        entry.executionId(),
                        Long.parseLong(entry.kind().substring(HELD.length())),
                        (one, other) -> folder.isAlive(one) ? one : other);
            } else {
                inherited.putIfAbsent(entry.executionId(), RunnerFolder.NOBODY);
            }
        }
    }

    @Override
    public Inheritance inherit() {
        List<String> orphans = new ArrayList<>();
        for (var attempt : Map.copyOf(inherited).entrySet()) {
            String id = attempt.getKey();
            // In this order, since a process that delivers its last result and exits has left nothing behind.
            boolean alive = folder.isAlive(attempt.getValue());
            boolean delivered = attempt.getValue() != RunnerFolder.NOBODY
                    && !Files.exists(folder.file(id, HELD + attempt.getValue()));
            if (delivered || !alive) {
                inherited.remove(id);
            }
            if (!delivered && !alive) {
                orphans.add(id);
            }
        }
        leftovers.end(orphans);
        return new Inheritance(
                Set.copyOf(inherited.keySet()),
                orphans.stream().flatMap(id -> resultOf(id).stream()).toList());
    }

    private Optional<Undelivered> resultOf(String executionId) {
        try {
            return Optional.of(Undelivered.read(folder.file(executionId, RESULT)));
        } catch (IOException none) {
            // Nobody lists it any more, so the server counts it as lost.
            folder.forget(executionId);
            return Optional.empty();
        }
    }

    @Override
    public boolean handOver(Collection<String> executionIds) {
        try {
            for (String id : executionIds) {
                Files.write(folder.file(id, HELD + folder.process()), new byte[0]);
            }
            folder.makeWay();
            return true;
        } catch (IOException e) {
            LOG.warn("Cannot tell the next runner of the running commands, so they must end first: {}", e.toString());
            return false;
        }
    }

    @Override
    public boolean followed() {
        return folder.isAlive(RunnerFolder.TAKES_WORK);
    }

    /** It is not synced, since it waits for a restart. One that a power cut has spoilt counts as lost. */
    @Override
    public boolean keep(Undelivered result) {
        Path file = folder.file(result.ack().executionId(), RESULT);
        try {
            // The lines are gone through only once the disk has shown room, as this is tried again and again.
            Files.write(file, new byte[1]);
            result.write(file);
            return true;
        } catch (IOException full) {
            RunnerFolder.delete(file);
            return false;
        }
    }

    @Override
    public void delivered(String executionId) {
        folder.forget(executionId);
    }
}
