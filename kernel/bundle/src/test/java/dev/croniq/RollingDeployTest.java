package dev.croniq;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Executions;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.runner.Runner;
import dev.croniq.runner.Trigger;
import dev.croniq.runner.transport.Registration;
import dev.croniq.testing.ClusterFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Real copies of an application, through a deployment, a brief start of the old release, and a rollback. */
class RollingDeployTest extends ClusterFixture {
    private static final List<Registration> OLD = List.of(
            Registration.of("shop:changed", "every 1 day"),
            Registration.of("shop:removed", "every 1 day"),
            Registration.of("shop:before", "every 1 day").withState(Map.of("n", "7")));
    private static final List<Registration> NEW = List.of(
            Registration.of("shop:changed", "every 2 days"),
            Registration.of("shop:after", "every 2 days").withRenamedFrom("shop:before"));

    private Croniq server;

    @BeforeEach
    void startServer() throws IOException {
        // The copies then ask each second.
        server = start(node().croniqfile(Files.writeString(folder.resolve("Croniqfile"), "pull_api { lease_ttl 3s }")));
    }

    @Test
    void embeddedCopiesConverge() throws Exception {
        deploy(jobs -> {
            Croniq.Builder copy = Croniq.builder().database(database).peerListen("127.0.0.1:0");
            jobs.forEach(job -> copy.job(job, run -> {}));
            return start(copy);
        });
    }

    @Test
    void remoteRunnersConverge() throws Exception {
        deploy(jobs -> {
            Runner copy = Runner.builder()
                    .server(server.url().toString())
                    .apiKey(KEY)
                    .bridge(jobs.equals(NEW))
                    .build();
            jobs.forEach(job -> copy.register(job, run -> {}));
            return copy.start();
        });
    }

    private void deploy(Function<List<Registration>, AutoCloseable> start) throws Exception {
        List<String> asOld = List.of("shop:before every 1 day", "shop:changed every 1 day", "shop:removed every 1 day");
        List<String> asNew = List.of("shop:after every 2 days", "shop:changed every 2 days");

        AutoCloseable first = start.apply(OLD);
        assertThat(jobs()).isEqualTo(asOld);
        String task = server.producer()
                .trigger(Trigger.of("shop:removed").withRunAt(Instant.now().plusSeconds(86_400)))
                .executionId();

        AutoCloseable second = start.apply(NEW);
        assertThat(jobs())
                .containsAll(asNew)
                .contains("shop:removed every 1 day")
                .hasSize(3);
        first.close();
        patiently().until(() -> jobs().equals(asNew));

        AutoCloseable brief = start.apply(OLD);
        assertThat(jobs()).isEqualTo(asNew);
        brief.close();
        assertThat(jobs()).isEqualTo(asNew);

        AutoCloseable rolledBack = start.apply(OLD);
        second.close();
        patiently().until(() -> jobs().equals(asOld));
        rolledBack.close();

        assertThat(jobs()).isEqualTo(asOld);
        assertThat(admin(server).get("/v1/jobs/shop:before").text()).contains("\"n\":\"7\"");
        assertThat(server.operations()
                        .executions()
                        .get(Caller.SYSTEM, new Executions.Get(UUID.fromString(task), null))
                        .await()
                        .state())
                .isEqualTo(Execution.State.QUEUED);
    }

    private List<String> jobs() {
        return server.operations().jobs().list(Caller.SYSTEM, new Operation.None()).await().stream()
                .flatMap(job -> job.schedules().stream().map(one -> job.jobKey() + " " + one.cronExpression()))
                .toList();
    }
}
