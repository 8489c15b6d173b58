package dev.croniq.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.Croniq;
import dev.croniq.feature.OnlyNode;
import dev.croniq.plugin.store.Store;
import dev.croniq.store.postgres.PostgresStoreProvider;
import dev.croniq.testing.ClusterFixture;
import io.vertx.core.Vertx;
import org.junit.jupiter.api.Test;

/** A node that stops is off the roll, also if its next report falls due while the store removes it. */
class LeavingTest extends ClusterFixture {
    private final String url = POSTGRES.newDatabase();

    @Test
    void aNodeOfACluster() {
        Croniq node = start(node().database(url));
        awaitRole(node, "leader");
        slowDown("UPDATE OR DELETE");
        // Just after a slow report, the node pauses with the next one already due.
        awaitReport();
        awaitReport();

        node.close();

        assertThat(POSTGRES.sql(url, "SELECT count(*) FROM nodes")).isEqualTo("0");
    }

    @Test
    void aNodeWithoutThePlugin() {
        Vertx vertx = Vertx.vertx();
        try {
            Store store = new PostgresStoreProvider().open(vertx, url, folder).await();
            String node = vertx.deployVerticle(new OnlyNode(store.membership().orElseThrow()))
                    .await();
            slowDown("DELETE");

            vertx.undeploy(node).await();

            assertThat(store.membership().orElseThrow().roll().await().members())
                    .isEmpty();
            store.close().await();
        } finally {
            vertx.close().await();
        }
    }

    private void awaitReport() {
        String seen = "SELECT seen_at FROM nodes";
        String before = POSTGRES.sql(url, seen);
        patiently().until(() -> !POSTGRES.sql(url, seen).equals(before));
    }

    private void slowDown(String statements) {
        POSTGRES.sql(url, """
                CREATE FUNCTION slowly() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(1.1); RETURN NULL; END';
                CREATE TRIGGER slowly AFTER %s ON nodes FOR EACH ROW EXECUTE FUNCTION slowly()""".formatted(statements));
    }
}
