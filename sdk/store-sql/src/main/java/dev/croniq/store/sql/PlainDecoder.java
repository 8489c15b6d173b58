package dev.croniq.store.sql;

import io.vertx.core.json.JsonObject;
import io.vertx.jdbcclient.spi.JDBCColumnDescriptorProvider;
import io.vertx.jdbcclient.spi.JDBCDecoderImpl;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * Passes on the driver's values as they are. The client's own decoder looks up the column's description anew for every
 * cell, which takes several times as long as the query. It is public because the client creates it by name.
 */
public final class PlainDecoder extends JDBCDecoderImpl {
    /** Makes the client use it. */
    static JsonObject config() {
        return JsonObject.of("decoderCls", PlainDecoder.class.getName());
    }

    @Override
    public @Nullable Object parse(ResultSet rows, int column, JDBCColumnDescriptorProvider unused) throws SQLException {
        return rows.getObject(column);
    }
}
