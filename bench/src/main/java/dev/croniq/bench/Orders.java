package dev.croniq.bench;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** An application's own table. Each order is stored in one transaction with its execution. */
final class Orders {
    private final Database database;
    private final Peer peer;

    Orders(int clients, Peer peer) throws SQLException {
        this.peer = peer;
        database = Database.postgres(clients);
        database.execute("create table orders (id bigint primary key)");
    }

    void place(long id) throws SQLException {
        try (Connection transaction = database.pool().getConnection();
                PreparedStatement insert = transaction.prepareStatement("insert into orders values (?)")) {
            transaction.setAutoCommit(false);
            insert.setLong(1, id);
            insert.executeUpdate();
            peer.enqueueIn(transaction, id);
            transaction.commit();
        }
    }
}
