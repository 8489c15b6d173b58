package dev.croniq.store.postgres;

import dev.croniq.store.sql.InboxDoor;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/**
 * Hears of new entries by LISTEN, and looks for them for a moment after each, since not every commit notifies. Where it
 * cannot listen, it looks all the time, once somebody has used the functions at all.
 */
final class PostgresInboxDoor implements InboxDoor {
    private static final int LOOK_EVERY_MILLIS = 5;
    private static final int NAP_MILLIS = 50;
    private static final long ALERT_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
    private static final long LONGEST_WAIT_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final String CHANNEL = "SELECT 'croniq_' || 'croniq_inbox'::regclass::oid, (" + Connector.POOLED
            + ") IS NOT TRUE AND current_setting('max_prepared_transactions') = '0'";
    private static final String LOOK =
            "SELECT (SELECT max(entry) FROM croniq_inbox), is_called FROM croniq_inbox_entry_seq";

    private volatile boolean stopped;

    // Only the thread that waits touches the rest.
    private @Nullable PreparedStatement look;
    private @Nullable Connection watched;
    private boolean listens;
    private boolean used;
    private long newest;
    private long heardAt;

    @Override
    public void open(Connection connection) throws SQLException {
        EnqueueFunctions.open(connection);
    }

    @Override
    public void shut(Connection connection) throws SQLException {
        EnqueueFunctions.shut(connection);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // A proxy is not equal to itself.
    public boolean await(Connection connection) throws SQLException {
        if (connection != watched || look == null) {
            look = watch(connection);
            watched = connection;
            // What came before the LISTEN has notified nobody.
            return heard();
        }
        long began = System.nanoTime();
        while (!stopped && System.nanoTime() - began < LONGEST_WAIT_NANOS) {
            boolean eager = System.nanoTime() - heardAt < ALERT_NANOS || (used && !listens);
            if (nap(connection, eager ? LOOK_EVERY_MILLIS : NAP_MILLIS) || (eager && hasNews(look))) {
                return heard();
            }
        }
        // This also shows up a connection that has died in silence.
        return !stopped && (hasNews(look) || newest != 0);
    }

    @Override
    public void stopWaiting() {
        stopped = true;
    }

    private PreparedStatement watch(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet channel = statement.executeQuery(CHANNEL)) {
            channel.next();
            listens = channel.getBoolean(2);
            if (listens) {
                statement.execute("LISTEN " + channel.getString(1));
            }
        }
        return connection.prepareStatement(LOOK);
    }

    /** Answers whether a notification has ended it. */
    private boolean nap(Connection connection, int millis) throws SQLException {
        if (listens) {
            return connection.unwrap(PGConnection.class).getNotifications(millis).length > 0;
        }
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
        return false;
    }

    /** Entries that the scheduler leaves for later are news only once. */
    private boolean hasNews(PreparedStatement query) throws SQLException {
        try (ResultSet row = query.executeQuery()) {
            row.next();
            long before = newest;
            newest = row.getLong(1);
            used = row.getBoolean(2);
            return newest != 0 && newest != before;
        }
    }

    private boolean heard() {
        heardAt = System.nanoTime();
        return true;
    }
}
