package dev.croniq.api;

import dev.croniq.Croniq;
import dev.croniq.store.postgres.PostgresServer;
import org.junit.jupiter.api.AutoClose;

class ParkedRunsOnPostgresTest extends ParkedRunsTest {
    @AutoClose
    private static final PostgresServer POSTGRES = PostgresServer.launch();

    private final String database = POSTGRES.newDatabase();

    @Override
    public Croniq.Builder configure(Croniq.Builder builder) {
        return super.configure(builder).database(database);
    }
}
