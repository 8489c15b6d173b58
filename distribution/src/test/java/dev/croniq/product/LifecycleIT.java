package dev.croniq.product;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LifecycleIT {
    @Test
    void aRunnerExecutesWhatTheServerFiresAndBothStopCleanly(@TempDir Path folder) {
        try (Product product = new Product(folder)) {
            product.write("Croniqfile", """
                    job demo:locale {
                      every 1 second
                      runner shell { command "env > seen.tmp && mv seen.tmp seen" }
                    }
                    """);
            Program server = product.server();
            Program runner = product.runner();

            Program.patiently().until(() -> Files.exists(folder.resolve("seen")));

            runner.stop().ok();
            server.stop().ok();
            assertThat(folder.resolve("seen"))
                    .content()
                    .contains("CRONIQ_JOB_KEY=demo:locale")
                    .doesNotContain("LC_ALL");
            assertThat(server.err().lines()).allMatch(line -> line.matches("\\S+Z (INFO|WARN) .*"));
        }
    }
}
