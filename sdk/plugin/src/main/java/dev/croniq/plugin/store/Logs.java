package dev.croniq.plugin.store;

import dev.croniq.plugin.model.LogLine;
import io.vertx.core.Future;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The output of executions. A read fails with {@link dev.croniq.plugin.Pages#tooLarge} rather than fill the heap. */
public interface Logs {
    /** A line whose {@code seq} is 0 is numbered after those already stored. Any other is stored unless its place is taken. */
    Future<Void> append(UUID executionId, List<LogLine> lines);

    /** The first lines after {@code afterSeq}, in order. */
    Future<List<LogLine>> read(UUID executionId, long afterSeq, @Nullable String level, int limit);

    /** The last lines, in order. */
    Future<List<LogLine>> tail(UUID executionId, int limit);
}
