package dev.croniq.test;

import dev.croniq.Croniq;
import dev.croniq.store.postgres.PostgresServer;
import org.junit.jupiter.api.AutoClose;

class TestSchedulerOnPostgresTest extends TestSchedulerTest {
    @AutoClose
    private static final PostgresServer POSTGRES = PostgresServer.launch();

    @Override
    Croniq.Builder builder() {
        return Croniq.builder().database(POSTGRES.newDatabase());
    }
}
