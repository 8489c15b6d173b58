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
    // Each lies past the limit for triggers, so that what fills the memory does not keep out what matters more.
    private static final long FOR_FIRES = 4 << 20;
    private static final long FOR_DEFINITIONS = 8 << 20;
    private static final long FOR_FIRES_OF_SHORT_QUEUES = 10 << 20;
    private static final int SHORT_QUEUE = 10;

    /** Only runners can use this, since they are what drains a backlog. */
    private static final long RUNNERS_RESERVE = 4 << 20;

    /** A record may grow by this many bytes however full the memory is, as a setting or a counter makes it. */
    public static final int SMALL_GROWTH = 512;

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

    /** What the documents took that were edited since the memory filled, so that small edits cannot add up. */
    private final Map<Document.Key, Integer> beforeEdits = new HashMap<>();

    private long held;
    private long ofRunners;
    private long ofFile;

    public Memory(long limit) {
        this.limit = limit;
    }

    public void add(long bytes) {
        held += bytes;
    }

    /** @return what to take off again when it ends */
    public int add(JobEntry job, Execution execution) {
        long bytes = HeapSize.EXECUTION + HeapSize.of(execution.overrides());
        bytes += execution.overrides().require().isEmpty() ? 0 : LANE;
        bytes += execution.attempt() > 1 || execution.fireAt().isAfter(execution.createdAt()) ? DELAYED : 0;
        if (execution.overrides().metadata()) {
            bytes += HeapSize.of(execution.metadata(), this::isShared);
        } else if (!job.countedMetadata.equals(execution.metadata())) {
            job.countedMetadata = execution.metadata();
            bytes += HeapSize.of(execution.metadata());
        }
        held += bytes;
        return (int) bytes;
    }

    public void count(List<Document> saved, List<Document.Key> removed) {
        removed.forEach(key -> add(key, -requireNonNullElse(documents.remove(key), 0)));
        for (Document document : saved) {
            int bytes = (int) HeapSize.of(document) + (isRunner(document.key()) ? RUNNER : 0);
            add(document.key(), bytes - requireNonNullElse(documents.put(document.key(), bytes), 0));
        }
    }

    public void count(Definitions file) {
        ofFile = (long) JOB_IN_FILE * file.jobs().size();
    }

    public void requireRoomForWork() {
        if (isFull()) {
            throw full("backlog_full", "waiting executions and recent idempotency keys", "add runners, wait");
        }
    }

    public boolean hasRoomForDefinitions() {
        return used() < limit + FOR_DEFINITIONS;
    }

    /** A large Croniqfile does not count against a short queue, or it could stop its own jobs for good. */
    public boolean hasRoomForFire(int waiting) {
        return used() < limit + FOR_FIRES
                || (waiting < SHORT_QUEUE && used() - ofFile < limit + FOR_FIRES_OF_SHORT_QUEUES);
    }

    public void requireRoomForRunner() {
        if (ofRunners >= RUNNERS_RESERVE && !hasRoomForDefinitions()) {
            throw full("memory_full", "jobs, runners and waiting executions", "delete runners that are gone");
        }
    }

    /** An edit that hardly grows always passes: it may be the one that frees the memory. */
    public void requireRoomFor(Kind kind, String id, Object value) {
        if (hasRoomForDefinitions()) {
            beforeEdits.clear();
            return;
        }
        Integer before = beforeEdits.computeIfAbsent(kind.key(id), documents::get);
        if (before == null || HeapSize.of(Document.of(kind.stored, id, value)) > before + SMALL_GROWTH) {
            throw full("memory_full", "jobs, runners and waiting executions", "delete some");
        }
    }

    public boolean isFull() {
        return used() >= limit;
    }

    public boolean isHalfFull() {
        return used() >= limit / 2;
    }

    private long used() {
        return held + ofFile + Math.max(0, ofRunners - RUNNERS_RESERVE);
    }

    private void add(Document.Key key, int bytes) {
        if (isRunner(key)) {
            ofRunners += bytes;
        } else {
            held += bytes;
        }
    }

    private static boolean isRunner(Document.Key key) {
        return key.kind().equals(Kind.RUNNER.stored);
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
