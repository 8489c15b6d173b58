package dev.croniq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.testing.Client;
import dev.croniq.testing.ClusterFixture;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

/** This module's class path has the stores, and no other plugin. */
class BareKernelTest extends ClusterFixture {
    @Test
    void itRunsAJobAndNamesThePluginThatAnOperationNeeds() throws InterruptedException {
        CountDownLatch ran = new CountDownLatch(1);
        Croniq croniq = start(Croniq.builder().job("a:b", "every 1 hour", job -> ran.countDown()));

        croniq.trigger("a:b");
        ran.await();

        assertThatThrownBy(() -> croniq.operations()
                        .users()
                        .list(Caller.SYSTEM, new Operation.None())
                        .await())
                .hasMessageContaining("needs the plugin accounts");
    }

    @Test
    void itsPortRefusesEverything() {
        Client client = admin(start(node().database("sqlite::memory:")));

        for (String path : List.of("/v1/jobs", "/health", "/eventbus/websocket", "/nothing")) {
            assertThat(client.get(path).expect(501).text()).contains("needs the plugin accounts");
        }
    }

    @Test
    void aSecondNodeIsRefusedAndTheFirstCarriesOn() throws InterruptedException {
        CountDownLatch ran = new CountDownLatch(1);
        Croniq first = start(Croniq.builder().database(database).job("a:b", "every 1 hour", job -> ran.countDown()));

        assertThatThrownBy(() -> start(Croniq.builder().database(database)))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("needs the plugin cluster");

        first.trigger("a:b");
        ran.await();
        first.close();
        assertThat(start(Croniq.builder().database(database)).entry("a:b")).isPresent();
    }
}
