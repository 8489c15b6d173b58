package dev.croniq.engine.state;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.store.Document;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Counts the bytes that the engine holds, and refuses more past its limit. A new term loads no more than was counted,
 * so whatever was accepted fits the same heap again.
 */
public final class Memory {
    /** Past the limit for work, so that a full backlog keeps out neither a new runner nor the edit that mends it. */
    private static final long FOR_DEFINITIONS = 8 << 20;

    private static final int JOB_IN_FILE = 2000;
    private static final int RUNNER = 600;
    /** A trigger with requirements of its own may need a lane and a route of its own. */
    private static final int LANE = 800;
    /** Its place among the delayed, and the parent and planned time of a retry. */
    private static final int DELAYED = 160;

    private static final int MOST_SHARED_NAMES = 1000;
    private static final int LONGEST_SHARED_NAME = 64;

    private final long limit;
    private final Map<Document.Key, Integer> documents = new HashMap<>();
    /** Names in metadata are interned, so these cost nothing more. */
    private final Set<String> sharedNames = new HashSet<>();

    private long held;
    private long ofFile;

    public Memory(long limit) {
        this.limit = limit;
    }

    public void add(long bytes) {
        held += bytes;
    }

    /** @return what to take off again when it ends */
    public int add(JobEntry job, Execution execution) {
        long bytes = Footprint.EXECUTION + Footprint.of(execution.overrides());
        bytes += execution.overrides().require().isEmpty() ? 0 : LANE;
        bytes += execution.attempt() > 1 || execution.fireAt().isAfter(execution.createdAt()) ? DELAYED : 0;
        if (execution.overrides().metadata()) {
            bytes += Footprint.of(execution.metadata(), this::isShared);
        } else if (!job.countedMetadata.equals(execution.metadata())) {
            job.countedMetadata = execution.metadata();
            bytes += Footprint.of(execution.metadata());
        }
        held += bytes;
        return (int) bytes;
    }

    public void count(List<Document> saved, List<Document.Key> removed) {
        removed.forEach(key -> held -= requireNonNullElse(documents.remove(key), 0));
        for (Document document : saved) {
            int bytes = (int) Footprint.of(document) + (document.key().kind().equals(Kind.RUNNER.stored) ? RUNNER : 0);
            held += bytes - requireNonNullElse(documents.put(document.key(), bytes), 0);
        }
    }

    public void count(Definitions file) {
        ofFile = (long) JOB_IN_FILE * file.jobs().size();
    }

    public void requireRoomForWork() {
        if (held + ofFile >= limit) {
            throw full("backlog_full", "waiting executions and recent idempotency keys", "add runners, wait");
        }
    }

    public boolean hasRoomForDefinitions() {
        return held + ofFile < limit + FOR_DEFINITIONS;
    }

    public void requireRoomForDefinitions() {
        if (!hasRoomForDefinitions()) {
            throw full("memory_full", "jobs, runners and waiting executions", "delete some");
        }
    }

    private OperationException full(String code, String what, String cure) {
        return new OperationException(
                429,
                code,
                "%s fill the %d MiB that the server's heap has for them; %s, or raise its -Xmx"
                        .formatted(what, limit >> 20, cure));
    }

    private boolean isShared(String name) {
        if (sharedNames.size() < MOST_SHARED_NAMES && name.length() <= LONGEST_SHARED_NAME) {
            sharedNames.add(name);
        }
        return sharedNames.contains(name);
    }
}
