package dev.croniq.store.sql;

import dev.croniq.plugin.model.Ids;
import dev.croniq.plugin.model.LogLine;
import dev.croniq.runner.common.LogSize;
import dev.croniq.runner.common.Text;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One log, while a transaction adds to it. Its row in {@code log_summaries} keeps the count that bounds it. */
final class StoredLog {
    /** What the store spends on a line beyond its text, roughly. It counts towards the total size. */
    static final int ROW_BYTES = 40;

    private static final Bulk.Column ID = Bulk.Column.id("execution_id");
    private static final String TEXT = "octet_length(message) + coalesce(octet_length(fields), 0)";

    static final Bulk LINES = Bulk.upsert(
            "logs",
            List.of(ID, Bulk.Column.number("seq")),
            List.of(
                    Bulk.Column.number("written_at"),
                    Bulk.Column.text("level"),
                    Bulk.Column.text("message"),
                    Bulk.Column.text("fields")));

    static final Bulk SUMMARIES = Bulk.upsert(
            "log_summaries",
            List.of(ID),
            Stream.concat(
                            Stream.of("last_seq", "last_at", "line_count", "bytes", "head_seq", "gap_seq", "tail_bytes")
                                    .map(Bulk.Column::number),
                            Stream.of("progress", "removed").map(Bulk.Column::text))
                    .toList());

    private final UUID id;
    private long lastSeq;
    private long lastAt;
    private long count;
    private long bytes;
    private long headSeq;
    private long gapSeq;
    private long tailBytes;
    private @Nullable String progress;
    private @Nullable String removed;

    private long maxBytes = LogSize.DEFAULT_BYTES;
    private final Map<Long, @Nullable Object[]> added = new LinkedHashMap<>();

    StoredLog(UUID id) {
        this.id = id;
    }

    /** From the columns of {@link #SUMMARIES}. */
    StoredLog(ResultSet row) throws SQLException {
        id = row.getObject(1) instanceof UUID own ? own : Ids.fromBytes(row.getBytes(1));
        lastSeq = row.getLong(2);
        lastAt = row.getLong(3);
        count = row.getLong(4);
        bytes = row.getLong(5);
        headSeq = row.getLong(6);
        gapSeq = row.getLong(7);
        tailBytes = row.getLong(8);
        progress = row.getString(9);
        removed = row.getString(10);
    }

    UUID id() {
        return id;
    }

    @Nullable
    Object[] summary() {
        return Change.row(id, lastSeq, lastAt, count, bytes, headSeq, gapSeq, tailBytes, progress, removed);
    }

    Collection<@Nullable Object[]> added() {
        return added.values();
    }

    /** Gives how much larger the store may have become. */
    long add(Statements on, List<LogLine> lines, @Nullable LogLine unfinished, long maxBytes) throws SQLException {
        if (removed != null) {
            return 0;
        }
        this.maxBytes = maxBytes;
        long before = bytes + ROW_BYTES * count;
        for (LogLine line : lines) {
            long seq = line.seq() == 0 ? lastSeq + 1 : line.seq();
            if (seq > lastSeq || isFree(on, seq)) {
                add(seq, line);
            }
        }
        progress = unfinished == null || unfinished.message().isEmpty() ? null : unfinished.message();
        if (unfinished != null) {
            lastAt = Values.millis(unfinished.timestamp());
        }
        return bytes + ROW_BYTES * count - before;
    }

    /** A call that is repeated finds its places taken. One that another has overtaken does not. */
    private boolean isFree(Statements on, long seq) throws SQLException {
        return (seq > gapSeq || (seq <= headSeq && bytes < maxBytes))
                && !added.containsKey(seq)
                && (count + gapSeq - headSeq < lastSeq)
                && on.list(Sql.of("SELECT 1 FROM logs WHERE execution_id = ? AND seq = ?", id, seq), row -> true)
                        .isEmpty();
    }

    private void add(long seq, LogLine line) {
        String message = Text.clean(line.message());
        String fields = Values.json(line.fields());
        long size = LogSize.ofLine(utf8Length(message) + (fields == null ? 0 : utf8Length(fields)));
        added.put(seq, Change.row(id, seq, line.timestamp(), line.level(), message, fields));
        lastSeq = Math.max(lastSeq, seq);
        lastAt = Values.millis(line.timestamp());
        count++;
        bytes += size;
        if (headSeq > 0) {
            tailBytes += seq > headSeq ? size : 0;
        } else if (bytes >= LogSize.head(maxBytes)) {
            headSeq = lastSeq;
            gapSeq = lastSeq;
        }
    }

    private static long utf8Length(String text) {
        return text.getBytes(StandardCharsets.UTF_8).length;
    }

    /** Once the added lines are written, deletes the oldest of the tail until it fits. The newest line always stays. */
    void trim(Statements on) throws SQLException {
        long before = gapSeq;
        for (boolean more = true; more && isOver(); ) {
            List<long[]> oldest = on.list(
                    Sql.of(
                            "SELECT seq, " + TEXT
                                    + " FROM logs WHERE execution_id = ? AND seq > ? AND seq < ? ORDER BY seq LIMIT 1000",
                            id,
                            gapSeq,
                            lastSeq),
                    row -> new long[] {row.getLong(1), LogSize.ofLine(row.getLong(2))});
            for (int at = 0; at < oldest.size() && isOver(); at++) {
                gapSeq = oldest.get(at)[0];
                tailBytes -= oldest.get(at)[1];
                bytes -= oldest.get(at)[1];
                count--;
            }
            more = !oldest.isEmpty();
        }
        if (gapSeq > before) {
            // From the line that told of the gap so far, which is none of the head's.
            on.run(Sql.of(
                    "DELETE FROM logs WHERE execution_id = ? AND seq BETWEEN ? AND ?",
                    id,
                    Math.max(before, headSeq + 1),
                    gapSeq));
            String note = LogSize.leftOut(gapSeq - headSeq, LogSize.passed(maxBytes));
            on.write(LINES, Collections.singletonList(Change.row(id, gapSeq, lastAt, "warn", note, null)));
        }
    }

    /** A head that is too large, as after its job's size was lowered, still leaves room for some tail. */
    private boolean isOver() {
        return bytes > maxBytes && tailBytes > LogSize.tail(maxBytes) / 2;
    }
}
