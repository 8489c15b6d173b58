package dev.croniq.store.postgres;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

/** A connection from an application's pool. It goes back as it came, with none of our settings or locks. */
final class Borrowed implements InvocationHandler {
    private final Connection lent;
    private final BaseConnection physical;
    private final boolean autoCommit;
    private final int networkTimeout;
    private final int prepareThreshold;

    /** What the pool had set in the session, as JSON. Null behind a pooler, where we leave nothing in one. */
    private final @Nullable String settings;

    private volatile boolean closed;

    private Borrowed(Connection lent) throws SQLException {
        this.lent = lent;
        physical = (BaseConnection) lent.unwrap(PGConnection.class);
        autoCommit = physical.getAutoCommit();
        networkTimeout = physical.getNetworkTimeout();
        prepareThreshold = physical.getPrepareThreshold();
        physical.setAutoCommit(true);
        try (Statement statement = physical.createStatement();
                ResultSet found = statement.executeQuery("""
                        SELECT pg_backend_pid(), coalesce(json_object_agg(name, setting), '{}') FROM pg_settings
                        WHERE source = 'session' AND name NOT LIKE 'transaction%'""")) {
            found.next();
            settings = found.getInt(1) == physical.getBackendPID() ? found.getString(2) : null;
        }
    }

    static Connection from(DataSource source) throws SQLException {
        Connection lent = source.getConnection();
        try {
            return (Connection) Proxy.newProxyInstance(
                    Borrowed.class.getClassLoader(), new Class<?>[] {BaseConnection.class}, new Borrowed(lent));
        } catch (SQLException | RuntimeException e) {
            lent.close();
            throw e;
        }
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
        String name = method.getName();
        if (name.equals("close")) {
            giveBack();
            return null;
        }
        if (name.equals("unwrap")) {
            return proxy;
        }
        if (closed && name.equals("isClosed")) {
            return true;
        }
        if (closed && method.getDeclaringClass() != Object.class) {
            throw new SQLException("the connection is back in its pool", "08003");
        }
        try {
            return method.invoke(physical, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    private synchronized void giveBack() throws SQLException {
        if (closed) {
            return;
        }
        closed = true;
        try (lent) {
            try {
                restore();
            } catch (SQLException broken) {
                physical.close();
            }
        }
    }

    private void restore() throws SQLException {
        if (physical.getTransactionState() != TransactionState.IDLE) {
            physical.execSQLUpdate("ROLLBACK");
        }
        physical.setAutoCommit(true);
        if (settings != null) {
            try (PreparedStatement statement = physical.prepareStatement(
                    "RESET ALL; UNLISTEN *; SELECT pg_advisory_unlock_all(); SELECT set_config(key, value, false) FROM json_each_text(?::json)")) {
                statement.setString(1, settings);
                statement.execute();
            }
        }
        physical.setPrepareThreshold(prepareThreshold);
        physical.setNetworkTimeout(Runnable::run, networkTimeout);
        physical.setAutoCommit(autoCommit);
    }
}
