package dev.croniq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.croniq.embedded.Entry;
import dev.croniq.runtime.plugins.Plugins;
import dev.croniq.testing.Logged;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DefaultsTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @Test
    void aWatchedFileThatIsBeingWrittenDropsNoJob(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("Croniqfile"), "job a:old { disabled }");
        try (Logged logged = new Logged();
                Croniq croniq = Croniq.builder().croniqfile(file).watch(true).start()) {
            Files.writeString(file, "");
            await().atMost(PATIENCE)
                    .until(() -> logged.lines.stream().anyMatch(line -> line.contains("has become empty")));
            assertThat(croniq.entries()).extracting(Entry::key).containsExactly("a:old");

            Files.writeString(file, "job a:new { disabled }");
            await().atMost(PATIENCE).until(() -> croniq.entry("a:new").isPresent());
        }
    }

    @Test
    void historyInMemoryIsKeptForADay(@TempDir Path folder) {
        try (OpenStore inMemory = Croniq.builder().openStore();
                OpenStore onDisk = Croniq.builder().dataDirectory(folder).openStore()) {
            assertThat(inMemory.configuration().retention()).hasDays(1);
            assertThat(onDisk.configuration().retention()).hasDays(90);
        }
    }

    @Test
    void lookingForPluginsSaysNothingInTheApplicationsLog() {
        List<String> lines = new ArrayList<>();
        StreamHandler listener = new StreamHandler() {
            @Override
            public synchronized void publish(LogRecord line) {
                lines.add(line.getMessage());
            }
        };
        Logger pf4j = Logger.getLogger("org.pf4j");
        Level before = pf4j.getLevel();
        pf4j.setLevel(Level.INFO);
        pf4j.addHandler(listener);
        try {
            Plugins.load(null).close();
        } finally {
            pf4j.removeHandler(listener);
            pf4j.setLevel(before);
        }
        assertThat(lines).isEmpty();
    }
}
