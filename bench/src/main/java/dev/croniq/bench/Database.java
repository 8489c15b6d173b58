package dev.croniq.bench;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;

/** A connection pool to the scratch database that bench/once made. Refuses one whose commits are not durable. */
record Database(DataSource pool, boolean isPostgres) {

    static Database postgres(int poolSize) throws SQLException {
        String url = "jdbc:postgresql://127.0.0.1:" + System.getProperty("pg.port") + "/postgres?user=bench";
        Database db = new Database(pool(url, poolSize), true);
        db.require("show fsync", "on");
        db.require("show synchronous_commit", "on");
        return db;
    }

    static Database sqlite(int poolSize) throws SQLException {
        String url = "jdbc:sqlite:" + System.getProperty("scratch") + "/peer.db"
                + "?journal_mode=WAL&synchronous=FULL&busy_timeout=30000&cache_size=-65536";
        Database db = new Database(pool(url, poolSize), false);
        db.require("pragma journal_mode", "wal");
        db.require("pragma synchronous", "2");
        return db;
    }

    /** To look into a file that Croniq writes. */
    static Database sqliteReader(Path file) {
        return new Database(pool("jdbc:sqlite:" + file + "?busy_timeout=30000", 1), false);
    }

    private static DataSource pool(String url, int size) {
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl(url);
        config.setMaximumPoolSize(size);
        return new HikariDataSource(config);
    }

    void execute(String... statements) throws SQLException {
        try (Connection c = pool.getConnection();
                Statement s = c.createStatement()) {
            for (String sql : statements) s.execute(sql);
        }
    }

    long count(String sql) throws SQLException {
        return Long.parseLong(value(sql));
    }

    private String value(String sql) throws SQLException {
        try (Connection c = pool.getConnection();
                Statement s = c.createStatement();
                ResultSet r = s.executeQuery(sql)) {
            r.next();
            return r.getString(1);
        }
    }

    private void require(String sql, String expected) throws SQLException {
        String actual = value(sql);
        if (!actual.equals(expected)) throw new IllegalStateException(sql + " gave " + actual);
    }
}
