package dev.croniq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.operations.Operations;
import dev.croniq.plugin.store.Batch;
import dev.croniq.plugin.store.Document;
import dev.croniq.plugin.store.Term;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The core's tests have a notifier on their class path, and not the plugin alerts. */
class WithoutAlertsTest {
    @TempDir
    Path folder;

    @Test
    void aFileWithAlertsIsRefused() throws IOException {
        Path file = Files.writeString(folder.resolve("Croniqfile"), "alerts { channel ops { fake accept } }");

        assertThatThrownBy(() -> Croniq.builder().croniqfile(file).start())
                .hasMessageContaining("the 'alerts' block needs the plugin alerts");
    }

    @Test
    void theRestWorksAndStoredAlertsStayAsTheyAre() {
        var kept = new Document(new Document.Key("alert-trouble", "job:gone"), "{\"failures\":3}");
        try (OpenStore open = Croniq.builder().dataDirectory(folder).openStore()) {
            Term term = open.store().lead().await();
            term.commit(Batch.EMPTY.withDocuments(List.of(kept))).await();
            term.resign().await();
        }
        try (Croniq croniq = Croniq.builder().dataDirectory(folder).start()) {
            Operations operations = croniq.host().operations();
            assertThat(operations
                            .jobs()
                            .list(Caller.SYSTEM, new Operation.None())
                            .await())
                    .isEmpty();
            assertThatThrownBy(() -> operations
                            .alerts()
                            .config(Caller.SYSTEM, new Operation.None())
                            .await())
                    .hasMessageContaining("needs the plugin alerts");
            assertThat(croniq.host().store().documents().find(kept.key()).await())
                    .contains(kept);
        }
    }
}
