package dev.croniq.store.sql;

import java.sql.Connection;
import java.sql.SQLException;

/** The way by which other programs write into the table {@code croniq_inbox}. Its methods block. */
public interface InboxDoor {
    /** Installs it, unless it is there and open. It is called inside a transaction. */
    void open(Connection connection) throws SQLException;

    /** See {@link dev.croniq.plugin.store.Inbox#shut}. */
    void shut(Connection connection) throws SQLException;

    /** See {@link dev.croniq.plugin.store.Inbox#await}. The connection serves nothing else, and one thread calls. */
    boolean await(Connection connection) throws SQLException;

    /** Ends the wait under way, and all later ones, within a moment. */
    void stopWaiting();
}
