package dev.croniq.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.testing.ServerFixture;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class RoundCommandsTest extends ServerFixture {
    @Override
    public String moreCroniqfile() {
        return """
                job etl:extract { disabled; retry none { } }
                job etl:load { after etl:extract; retry none { } }
                job etl:report { after etl:load }
                job etl:alarm { after etl:load { on failure } }
                """;
    }

    @Test
    void aRoundIsShownAndRunAgainUntilItIsGood() {
        run("rerun", "etl:load").failed(1, "no round to run again");
        trigger("etl:extract");
        work("etl:load");
        assertThat(run("jobs").ok()).containsPattern("etl:load .*FAILED");
        assertThat(run("round", "etl:load").ok())
                .containsPattern("STATE +STARTED +MS +NOTE")
                .containsPattern("etl:load .* dead +2031-.* 1234 +boom")
                .containsPattern("etl:report .* not run +- +- +It needs etl:load, which failed");
        assertThat(run("rerun", "etl:load", "--dry-run").ok())
                .contains("Would run etl:report", "On a failure: etl:alarm. It runs only if etl:load fails.")
                .doesNotContain("Leaves out");

        assertThat(rerunWaiting("etl:load", "").ok()).isEqualToIgnoringNewLines("Done: all that ran succeeded");
        assertThat(run("jobs").ok()).doesNotContain("FAILED");
        assertThat(run("status").ok()).doesNotContain("failing");

        Terminal.Result failed = rerunWaiting("etl:extract", "etl:load");
        assertThat(failed.exit()).isEqualTo(1);
        assertThat(failed.out()).contains("A step did not succeed");
        assertThat(run("round", "etl:load").ok()).containsPattern("etl:report .* not run again ");

        assertThat(run("rerun", "etl:extract", "--detach").ok()).contains("Runs etl:load");
        assertThat(run("round", "etl:load").ok()).containsPattern("etl:load .* waiting ");
        assertThat(run("rerun", "etl:report").err()).contains("job 'etl:extract' has not started its run");
    }

    private Terminal.Result rerunWaiting(String key, String failing) {
        pass(Duration.ofSeconds(1));
        CompletableFuture<Terminal.Result> command = CompletableFuture.supplyAsync(() -> run("rerun", key));
        await().atMost(Duration.ofMinutes(1)).until(() -> {
            work(failing);
            return command.isDone();
        });
        return command.join();
    }

    private void work(String failing) {
        for (JsonNode taken = poll(admin, "r1", ""); !taken.isEmpty(); taken = poll(admin, "r1", "")) {
            for (JsonNode run : taken) {
                boolean fails = run.get("job_key").asText().equals(failing);
                finish(run.get("execution_id").asText(), fails ? "failure" : "success", 1234);
            }
        }
    }

    private Terminal.Result run(String... arguments) {
        String url = "http://127.0.0.1:" + croniq.url().getPort();
        return new Terminal(Map.of("CRONIQ_URL", url, "CRONIQ_API_KEY", KEY)).run(arguments);
    }
}
