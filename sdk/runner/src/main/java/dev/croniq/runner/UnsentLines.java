package dev.croniq.runner;

import static java.util.Objects.requireNonNull;

import dev.croniq.runner.common.LogSize;
import dev.croniq.runner.common.Text;
import dev.croniq.runner.transport.LogEvent;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The lines of one log that wait for the server, in batches. A few are in memory and the rest in a file, so that a slow
 * or absent server neither holds up a job nor costs it a line. Only what the server would drop anyway is dropped here:
 * the middle of a log that has passed its size. Not thread-safe.
 */
final class UnsentLines {
    private static final Logger LOG = LoggerFactory.getLogger(UnsentLines.class);

    /** A call takes 1,000 events, of which one may tell of a gap and one of progress. */
    private static final int BATCH_LINES = 998;

    private static final int BATCH_SIZE = 128 << 10;
    private static final int MEMORY_WITHOUT_DISK = 2 << 20;

    private static final class Batch {
        final long firstSeq;
        final long firstMillis;
        final boolean inHead;
        List<LogEvent> lines = new ArrayList<>();
        int @Nullable [] blocks;
        int count;
        long size;
        long droppedBefore;
        String whyDropped = "";

        Batch(LogEvent first, boolean inHead) {
            firstSeq = first.seq();
            firstMillis = first.writtenMillis();
            this.inHead = inHead;
        }
    }

    interface Disk {
        SpillFile open() throws IOException;
    }

    private final long maxBytes;
    private final Disk disk;
    private final List<Batch> batches = new ArrayList<>();
    private @Nullable Batch filling;
    private @Nullable SpillFile file;
    private long written;
    private long inTail;
    private long inMemory;
    private boolean warned;

    UnsentLines(long maxBytes, Disk disk) {
        this.maxBytes = maxBytes;
        this.disk = disk;
    }

    void add(LogEvent line) {
        if (filling == null) {
            filling = new Batch(line, written < LogSize.head(maxBytes));
        }
        // Characters are never more than bytes, so this keeps at least what the server does.
        long size = LogSize.ofLine(line.message().length() + Text.length(line.fields()));
        written += size;
        filling.lines.add(line);
        filling.size += size;
        if (++filling.count == BATCH_LINES || filling.size >= BATCH_SIZE) {
            seal();
        }
    }

    boolean isEmpty() {
        return filling == null && batches.isEmpty();
    }

    /** Whether to send without a pause. Lines that are being dropped as they come are not worth the server's haste. */
    boolean isPressing() {
        return !batches.isEmpty() && batches.get(0).droppedBefore == 0;
    }

    /** The next batch, or an empty list. */
    List<LogEvent> take() {
        if (batches.isEmpty()) {
            seal();
        }
        if (batches.isEmpty()) {
            return new ArrayList<>();
        }
        List<LogEvent> lines = linesOf(batches.get(0));
        remove(0);
        return lines;
    }

    /** Shows every line, and takes none. */
    void forEach(Consumer<LogEvent> reader) {
        seal();
        batches.forEach(batch -> linesOf(batch).forEach(reader));
    }

    void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            LOG.debug("Cannot close a log's temporary file", e);
        }
    }

    private void seal() {
        Batch batch = filling;
        if (batch == null) {
            return;
        }
        filling = null;
        boolean spills = inMemory > 0 && inMemory + batch.size > BATCH_SIZE;
        batches.add(batch);
        inMemory += batch.size;
        inTail += batch.inHead ? 0 : batch.size;
        if (spills) {
            spill(batch);
        }
        while (inTail > LogSize.tail(maxBytes)) {
            int oldest = indexOf(0, waiting -> !waiting.inHead);
            if (inTail - batches.get(oldest).size <= LogSize.tail(maxBytes)) {
                break;
            }
            drop(oldest, LogSize.passed(maxBytes));
        }
    }

    private void spill(Batch batch) {
        try {
            if (file == null) {
                file = disk.open();
            }
            batch.blocks = file.write(batch.lines);
            batch.lines = List.of();
            inMemory -= batch.size;
        } catch (IOException e) {
            if (!warned) {
                warned = true;
                LOG.warn(
                        "Cannot keep a log's unsent lines in the temporary folder, so some may be left out: {}",
                        e.toString());
            }
            while (inMemory > MEMORY_WITHOUT_DISK) {
                drop(
                        indexOf(1, waiting -> waiting.blocks == null),
                        "the runner had no room to keep them for the server");
            }
        }
    }

    private int indexOf(int from, Predicate<Batch> wanted) {
        int at = from;
        while (!wanted.test(batches.get(at))) {
            at++;
        }
        return at;
    }

    /** Never the newest, so there is one after it to tell of the gap. */
    private void drop(int index, String reason) {
        Batch dropped = remove(index);
        Batch next = batches.get(index);
        next.droppedBefore += dropped.droppedBefore + dropped.count;
        next.whyDropped = reason;
    }

    private Batch remove(int index) {
        Batch batch = batches.remove(index);
        inTail -= batch.inHead ? 0 : batch.size;
        if (batch.blocks == null) {
            inMemory -= batch.size;
        } else {
            requireNonNull(file).free(batch.blocks);
        }
        return batch;
    }

    private List<LogEvent> linesOf(Batch batch) {
        List<LogEvent> lines = new ArrayList<>();
        if (batch.droppedBefore > 0) {
            lines.add(gap(batch, batch.firstSeq - 1, batch.droppedBefore, batch.whyDropped));
        }
        try {
            for (LogEvent line :
                    batch.blocks == null ? batch.lines : requireNonNull(file).read(batch.blocks)) {
                lines.add(new LogEvent(
                        line.seq(), line.level(), Text.clean(line.message()), line.fields(), line.writtenMillis()));
            }
        } catch (IOException e) {
            lines.add(gap(
                    batch,
                    batch.firstSeq + batch.count - 1,
                    batch.count,
                    "the runner could not read them back (" + e + ")"));
        }
        return lines;
    }

    /** It takes the number of the last line that it stands for. */
    private static LogEvent gap(Batch beside, long seq, long lines, String reason) {
        return new LogEvent(seq, "warn", LogSize.leftOut(lines, reason), Map.of(), beside.firstMillis);
    }
}
