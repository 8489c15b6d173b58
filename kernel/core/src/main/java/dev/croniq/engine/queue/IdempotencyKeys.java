package dev.croniq.engine.queue;

import static java.util.Objects.requireNonNull;

import dev.croniq.engine.state.HeapSize;
import dev.croniq.engine.state.Journal;
import dev.croniq.engine.state.Kind;
import dev.croniq.engine.state.Memory;
import dev.croniq.engine.state.Stored;
import dev.croniq.engine.state.Time;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Ids;
import dev.croniq.plugin.model.Renames;
import dev.croniq.plugin.store.Snapshot;
import java.time.Duration;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Which execution each recent trigger key stands for. A key counts while its execution is unfinished or recent. */
public final class IdempotencyKeys {
    private static final int LOOKS_PER_SWEEP = 1000;
    /** Without its text: the entry, the id, and what a snapshot adds while it is loaded. */
    private static final int KEY_BYTES = 160;

    private record Key(String jobKey, String idempotencyKey) {
        /** No job key holds a control character, so no two keys share an id. */
        String documentId() {
            return jobKey + "\n" + idempotencyKey;
        }
    }

    /** @param sinceMillis when its window began, by the clock as it now stands */
    private record Use(UUID executionId, long sinceMillis) {}

    private final Time time;
    private final Journal journal;
    private final Attempts executions;
    private final Memory memory;
    private final Duration window;
    /** Oldest first. */
    private final Map<Key, Use> keys = new LinkedHashMap<>();
    /** Keys of triggers that merged into a waiting execution. Its row does not hold them, so each has a document. */
    private final Set<Key> merged = new HashSet<>();

    public IdempotencyKeys(Time time, Journal journal, Attempts executions, Memory memory, Duration window) {
        this.memory = memory;
        this.time = time;
        this.journal = journal;
        this.executions = executions;
        this.window = window;
        journal.onRename.add(this::rename);
    }

    public void restore(Snapshot snapshot, Stored stored) {
        snapshot.keyed().forEach(keyed -> remember(keyed.jobKey(), keyed.idempotencyKey(), keyed.executionId()));
        for (Execution execution : snapshot.unfinished()) {
            if (execution.idempotencyKey() != null) {
                remember(execution.jobKey(), execution.idempotencyKey(), execution.id());
            }
        }
        stored.all(Kind.MERGED_KEY, Snapshot.Keyed.class).forEach(keyed -> {
            Key key = new Key(keyed.jobKey(), keyed.idempotencyKey());
            put(key, keyed.executionId());
            merged.add(key);
        });
    }

    @Nullable
    public UUID find(String jobKey, String idempotencyKey) {
        Use use = keys.get(new Key(jobKey, idempotencyKey));
        return use != null && stillCounts(use) ? use.executionId() : null;
    }

    /** Does nothing if the key has come to stand for another execution. */
    public void forget(String jobKey, String idempotencyKey, UUID executionId) {
        if (executionId.equals(find(jobKey, idempotencyKey))) {
            Key key = new Key(jobKey, idempotencyKey);
            keys.remove(key);
            dropDocument(key);
            memory.add(-bytes(key));
        }
    }

    public void followClock(long stepMillis) {
        keys.replaceAll((key, use) -> new Use(use.executionId(), use.sinceMillis() + stepMillis));
    }

    public void remember(String jobKey, String idempotencyKey, UUID executionId) {
        Key key = new Key(jobKey, idempotencyKey);
        dropDocument(key);
        put(key, executionId);
    }

    public void rememberMerged(String jobKey, String idempotencyKey, UUID executionId) {
        remember(jobKey, idempotencyKey, executionId);
        Key key = new Key(jobKey, idempotencyKey);
        merged.add(key);
        journal.save(Kind.MERGED_KEY, key.documentId(), new Snapshot.Keyed(executionId, jobKey, idempotencyKey));
    }

    public void sweep() {
        // Stopping at the first key that still counts would let one long run hold on to all the keys behind it.
        int looks = LOOKS_PER_SWEEP;
        Map<Key, Use> lasting = new LinkedHashMap<>();
        for (Iterator<Map.Entry<Key, Use>> oldest = keys.entrySet().iterator(); oldest.hasNext() && looks > 0; ) {
            Map.Entry<Key, Use> key = oldest.next();
            if (isRecent(key.getValue())) {
                looks--;
                continue;
            }
            if (stillCounts(key.getValue())) {
                looks--;
                lasting.put(key.getKey(), key.getValue());
            } else {
                dropDocument(key.getKey());
                memory.add(-bytes(key.getKey()));
            }
            oldest.remove();
        }
        // These go to the back, or enough of them would use up every look.
        keys.putAll(lasting);
    }

    public int size() {
        return keys.size();
    }

    private void rename(Renames renames) {
        for (Key old : keys.keySet().stream()
                .filter(key -> renames.moves(key.jobKey()))
                .toList()) {
            UUID id = requireNonNull(keys.remove(old)).executionId();
            memory.add(-bytes(old));
            if (merged.contains(old)) {
                dropDocument(old);
                rememberMerged(renames.key(old.jobKey()), old.idempotencyKey(), id);
            } else {
                remember(renames.key(old.jobKey()), old.idempotencyKey(), id);
            }
        }
    }

    private void put(Key key, UUID executionId) {
        if (keys.remove(key) == null) {
            memory.add(bytes(key));
        }
        keys.put(
                key,
                new Use(
                        executionId,
                        Time.earlier(Ids.timeOf(executionId), time.wall()).toEpochMilli()));
    }

    private static long bytes(Key key) {
        return KEY_BYTES + HeapSize.of(key.idempotencyKey());
    }

    private void dropDocument(Key key) {
        if (merged.remove(key)) {
            journal.remove(Kind.MERGED_KEY, key.documentId());
        }
    }

    private boolean stillCounts(Use use) {
        return isRecent(use) || executions.find(use.executionId()) != null;
    }

    private boolean isRecent(Use use) {
        return use.sinceMillis() + window.toMillis() > time.wall().toEpochMilli();
    }
}
