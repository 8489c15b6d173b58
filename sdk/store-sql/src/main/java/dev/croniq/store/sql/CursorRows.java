package dev.croniq.store.sql;

import static dev.croniq.store.sql.Bulk.Column.number;
import static dev.croniq.store.sql.Bulk.Column.text;

import dev.croniq.plugin.store.Cursor;
import io.vertx.sqlclient.Row;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cursors as rows. */
final class CursorRows {
    static final Bulk UPSERT = Bulk.upsert(
            "cursors",
            List.of(text("schedule_id")),
            List.of(
                    number("fingerprint"),
                    number("reached_at"),
                    number("fire_count"),
                    number("last_fired_at"),
                    new Bulk.Column("settled", Bulk.Type.BYTES)));
    static final Bulk DELETE = Bulk.delete("cursors", text("schedule_id"));

    private static final int STRETCH_BYTES = 2 * Long.BYTES;

    private CursorRows() {}

    static @Nullable Object[] row(Cursor cursor) {
        ByteBuffer settled = ByteBuffer.allocate(cursor.settled().size() * STRETCH_BYTES);
        for (Cursor.Stretch stretch : cursor.settled()) {
            settled.putLong(Values.millis(stretch.from())).putLong(Values.millis(stretch.to()));
        }
        return new @Nullable Object[] {
            cursor.scheduleId(),
            cursor.fingerprint(),
            cursor.position(),
            cursor.fireCount(),
            cursor.lastFiredAt(),
            settled.array()
        };
    }

    static Cursor read(Row row) {
        List<Cursor.Stretch> settled = new ArrayList<>();
        ByteBuffer bytes = ByteBuffer.wrap((byte[]) row.getValue(5));
        while (bytes.hasRemaining()) {
            settled.add(
                    new Cursor.Stretch(Instant.ofEpochMilli(bytes.getLong()), Instant.ofEpochMilli(bytes.getLong())));
        }
        return new Cursor(
                row.getString(0),
                row.getLong(1),
                Values.time(row, 2),
                row.getLong(3),
                Values.timeOrNull(row, 4),
                List.copyOf(settled));
    }
}
