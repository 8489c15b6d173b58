package dev.croniq.plugin.store;

import dev.croniq.plugin.model.LogLine;
import dev.croniq.runner.common.LogSize;
import io.vertx.core.Future;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The output of executions. A read fails with {@link dev.croniq.plugin.Pages#tooLarge} rather than fill the heap. */
public interface Logs {
    /** Why a log is gone while its execution is still there. */
    enum Removal {
        RETENTION,
        TOTAL_SIZE
    }

    /**
     * What is known of one log.
     *
     * @param lines how many are kept
     * @param bytes their size, as {@link LogSize} counts it
     * @param leftOut how many lines of its middle are gone, since it passed its size
     */
    record Summary(
            long lastSeq,
            long lines,
            long bytes,
            long leftOut,
            @Nullable String progress,
            @Nullable Removal removed) {}

    /**
     * A line whose {@code seq} is 0 is numbered after those already stored. Any other is stored unless its place is, or
     * was, taken. Past {@code maxBytes}, the log keeps its head and tail, and between them one line that says so.
     *
     * @param progress the unfinished line that follows these, in place of the last one
     */
    Future<Void> append(UUID executionId, List<LogLine> lines, @Nullable LogLine progress, long maxBytes);

    default Future<Void> append(UUID executionId, List<LogLine> lines) {
        return append(executionId, lines, null, LogSize.DEFAULT_BYTES);
    }

    /** All zero for an execution that has written nothing. */
    Future<Summary> summary(UUID executionId);

    /** The first lines after {@code afterSeq}, in order. */
    Future<List<LogLine>> read(UUID executionId, long afterSeq, @Nullable String level, int limit);

    /** The last lines, in order. */
    Future<List<LogLine>> tail(UUID executionId, int limit);
}
