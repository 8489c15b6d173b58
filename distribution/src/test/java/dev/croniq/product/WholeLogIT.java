package dev.croniq.product;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WholeLogIT extends WithProduct {

    @Test
    void theCommandLinePrintsEveryLineSaysWhatIsLeftOutAndWaitsForACancelledCommand() {
        product.write("Croniqfile", """
                job log:long { disabled; runner shell { command "seq 50000" } }
                job log:capped { disabled; max_log_size 64KiB; runner shell { command "seq 50000" } }
                job log:undone { disabled; runner shell { command "sh undone.sh" } }
                """);
        product.write("undone.sh", """
                trap 'sleep 1; echo rollback done; exit 1' TERM
                printf '10%%\\r50%%\\r' >&2
                sleep 120 & wait
                """);
        product.server();
        product.runner();
        Program whole = product.start("trigger", "log:long", "--wait");
        Program capped = product.start("trigger", "log:capped", "--wait");
        Program undone = product.start("trigger", "log:undone", "--wait").awaitOutput("50%");
        String id = product.api()
                .get("/v1/executions?job_key=log:undone")
                .at("/0/id")
                .asText();
        product.api().post("/v1/executions/" + id + "/cancel", Map.of());

        assertThat(undone.finish().out()).contains("rollback done");
        assertThat(whole.finish()
                        .out()
                        .lines()
                        .filter(line -> line.matches("\\d+"))
                        .toList())
                .isEqualTo(IntStream.rangeClosed(1, 50_000)
                        .mapToObj(String::valueOf)
                        .toList());
        assertThat(capped.finish().err()).contains("only its head and its tail are kept");
        Program.Result kept = product.run("logs", "log:capped");
        assertThat(kept.out().lines()).hasSize(2_048).startsWith("1").endsWith("50000");
        assertThat(kept.err()).contains("[… 47,952 lines left out: the log passed its max_log_size of 64KiB …]");
    }
}
