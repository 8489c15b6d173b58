package dev.croniq.store.postgres;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

/**
 * A connection through a pooler, which may give each transaction another session, shared with other programs. Nothing
 * can be kept in a session, so every statement runs in a transaction that begins by making the settings for itself.
 */
final class Pooled {
    private static final Pattern SESSION_SETTING =
            Pattern.compile("(^|;)\\s*SET (?!LOCAL |TRANSACTION )", Pattern.CASE_INSENSITIVE);

    private final BaseConnection connection;
    private String settings;
    private String isolation = "READ COMMITTED";

    /** Whether the open transaction was begun for one statement, and so ends with it. */
    private boolean lone;

    private Pooled(BaseConnection connection, String settings) {
        this.connection = connection;
        this.settings = settings;
    }

    /** @param settings SQL whose effects end with the transaction */
    static Connection over(BaseConnection connection, String settings) {
        connection.setPrepareThreshold(0);
        return (Connection) proxy(Connection.class, new Pooled(connection, settings)::onConnection);
    }

    private @Nullable Object onConnection(Object proxy, Method method, Object[] arguments) throws Throwable {
        if (method.getName().equals("setTransactionIsolation")) {
            isolation = switch ((int) arguments[0]) {
                case Connection.TRANSACTION_SERIALIZABLE -> "SERIALIZABLE";
                case Connection.TRANSACTION_REPEATABLE_READ -> "REPEATABLE READ";
                default -> "READ COMMITTED";
            };
            return null;
        }
        Object result = call(connection, method, arguments);
        if (result instanceof Statement statement) {
            String prepared = sqlAmong(arguments, "");
            return proxy(
                    method.getReturnType(), (self, called, given) -> onStatement(statement, prepared, called, given));
        }
        return result;
    }

    private @Nullable Object onStatement(Statement statement, String prepared, Method method, Object[] arguments)
            throws Throwable {
        boolean executes = method.getName().startsWith("execute");
        if (!executes && !method.getName().equals("getParameterMetaData")) {
            if (method.getName().equals("close")) {
                endLone("ROLLBACK");
            }
            return call(statement, method, arguments);
        }
        String sql = sqlAmong(arguments, prepared);
        if (sql.equals("BEGIN") || SESSION_SETTING.matcher(sql).lookingAt()) {
            return executes ? takeOver(sql) : call(statement, method, arguments);
        }
        if (isIdle()) {
            begin();
            lone = connection.getAutoCommit();
        }
        Object result;
        try {
            result = call(statement, method, arguments);
        } catch (SQLException e) {
            endLone("ROLLBACK");
            throw e;
        }
        if (executes) {
            endLone("COMMIT");
        }
        return result;
    }

    /** Does the statement's work in a way that leaves the session as it was. Answers as {@code execute} does. */
    private boolean takeOver(String sql) throws SQLException {
        if (sql.equals("BEGIN")) {
            begin();
        } else {
            String local = SESSION_SETTING.matcher(sql).replaceAll("$1 SET LOCAL ");
            settings += ";" + local;
            if (!isIdle()) {
                run(local);
            }
        }
        return false;
    }

    /** Without auto-commit, the driver sends the BEGIN. */
    private void begin() throws SQLException {
        try {
            run((connection.getAutoCommit() ? "BEGIN" : "SET TRANSACTION") + " ISOLATION LEVEL " + isolation + ";"
                    + settings);
        } catch (SQLException e) {
            // It would stay in a failed transaction that no caller knows of.
            connection.close();
            throw e;
        }
    }

    private void endLone(String how) throws SQLException {
        boolean open = lone && !connection.isClosed();
        lone = false;
        if (open) {
            run(how);
        }
    }

    private boolean isIdle() {
        return connection.getTransactionState() == TransactionState.IDLE;
    }

    private void run(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private static String sqlAmong(Object @Nullable [] arguments, String otherwise) {
        return arguments != null && arguments[0] instanceof String sql ? sql : otherwise;
    }

    private static Object proxy(Class<?> type, InvocationHandler handler) {
        return Proxy.newProxyInstance(Pooled.class.getClassLoader(), new Class<?>[] {type}, handler);
    }

    private static @Nullable Object call(Object target, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }
}
