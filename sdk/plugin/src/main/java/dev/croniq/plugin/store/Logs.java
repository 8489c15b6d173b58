package dev.croniq.plugin.store;

import dev.croniq.plugin.model.LogLine;
import io.vertx.core.Future;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The output of executions. A read fails with {@link dev.croniq.plugin.Pages#tooLarge} rather than fill the heap. */
public interface Logs {
    /** Numbers the lines after those already stored, whatever {@code seq} they carry. */
    Future<Void> append(UUID executionId, List<LogLine> lines);

    /** The first lines after {@code afterSeq}, in order. */
    Future<List<LogLine>> read(UUID executionId, long afterSeq, @Nullable String level, int limit);

    /** The last lines, in order. */
    Future<List<LogLine>> tail(UUID executionId, int limit);
}
