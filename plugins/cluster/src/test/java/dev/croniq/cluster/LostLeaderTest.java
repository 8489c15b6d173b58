package dev.croniq.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.Croniq;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.operations.Triggers;
import dev.croniq.testing.Client;
import dev.croniq.testing.ClusterFixture;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** The leader's address is dead while its term still stands, as just after it was killed. */
class LostLeaderTest extends ClusterFixture {

    private Croniq leaderAt(int port) throws IOException {
        Map<String, String> environment = new HashMap<>(ENVIRONMENT);
        environment.put("CRONIQ_ADVERTISE_PROXY", "1");
        return start(node().environment(environment)
                .advertise("http://127.0.0.1:" + port)
                .croniqfile(file("Croniqfile", "a:b")));
    }

    @Test
    void whatNeverReachedTheLeaderWaitsForTheNextAndActsOnce() throws IOException {
        Croniq leader = leaderAt(Client.freePort());
        Croniq standby = start(node());
        Client client = admin(standby);
        assertThat(client.get("/ready").expect(503).get("message")).contains("nothing was sent");
        List<CompletableFuture<Client.Reply>> replies =
                List.of(client.start("GET", "/v1/jobs", ""), client.start("POST", "/v1/trigger", "{'job_key': 'a:b'}"));
        var stranger = Client.at(standby.url().getPort()).start("POST", "/v1/auth/logout", "{'refresh_token': 'a'}");
        Future<?> call = standby.operations().triggers().trigger(Caller.SYSTEM, Triggers.One.of("a:b"));
        patiently()
                .during(Duration.ofMillis(300))
                .until(() -> !call.isComplete() && replies.stream().noneMatch(CompletableFuture::isDone));

        leader.close();
        replies.forEach(reply -> reply.join().expect(200));
        stranger.join().expect(204);
        call.await();
        assertThat(client.get("/v1/executions").json()).hasSize(2);
    }

    @Test
    void withNoNextLeaderABrowserGetsAPageThatAsksAgain() throws IOException {
        leaderAt(Client.freePort());
        Client nobody = Client.at(start(node()).url().getPort());
        var program = nobody.start("GET", "/v1/auth/oidc/callback", "");
        Client.Reply page = nobody.with("Accept", "text/html,*/*")
                .get("/v1/auth/oidc/callback")
                .expect(503);
        assertThat(page.header("Content-Type")).startsWith("text/html");
        assertThat(page.text()).contains("http-equiv=\"refresh\"");
        assertThat(program.join().expect(503).header("Content-Type")).isEqualTo("application/json");
    }

    @Test
    void ofWhatWasUnderWayOnlyQueriesAreRepeated() throws IOException {
        Vertx vertx = Vertx.vertx();
        try {
            AtomicInteger cutOff = new AtomicInteger();
            int port = vertx.createHttpServer()
                    .requestHandler(request -> request.body()
                            .compose(whole -> request.connection().close())
                            .onComplete(closed -> cutOff.incrementAndGet()))
                    .listen(0, "127.0.0.1")
                    .await()
                    .actualPort();
            Croniq leader = leaderAt(port);
            Croniq standby = start(node());
            Client client = admin(standby);
            assertThat(client.post("/v1/trigger", "{'job_key': 'a:b'}")
                            .expect(503)
                            .get("message"))
                    .contains("may or may not");
            var reply = client.start("GET", "/v1/jobs", "");
            Future<?> call = standby.operations().jobs().states(Caller.SYSTEM, new Operation.None());
            patiently().until(() -> cutOff.get() >= 3);

            leader.close();
            assertThat(reply.join().expect(200).text()).contains("a:b");
            call.await();
            assertThat(client.get("/v1/executions").json()).isEmpty();
        } finally {
            vertx.close().await();
        }
    }
}
