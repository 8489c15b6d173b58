package dev.croniq.cli.shared;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.model.Secrets;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import org.junit.jupiter.api.Test;

class LogFormatTest {
    private static final String FORGED = "job hunter2\r\n2031-01-01T00:00:00.000Z ERROR forged\033[2J";

    private static String render(LogFormat format) {
        LogRecord entry = new LogRecord(Level.WARNING, FORGED);
        entry.setThrown(new IllegalStateException(FORGED));
        return format.render(entry, Secrets.of(List.of("hunter2"))::mask);
    }

    @Test
    void textCanNeitherForgeAnEntryNorShowASecret() {
        String text = render(LogFormat.TEXT);

        assertThat(text).contains(" WARN  job ***\\r\\n2031").doesNotContain("hunter2", "\033", "\r");
        assertThat(text.lines().skip(1)).isNotEmpty().allMatch(line -> line.startsWith("    "));
    }

    @Test
    void jsonIsOneObjectOnOneLine() {
        String json = render(LogFormat.JSON);

        assertThat(json).hasLineCount(1).doesNotContain("hunter2");
        assertThat(Json.read(json, JsonNode.class).path("message").asText())
                .isEqualTo(FORGED.replace("hunter2", "***"));
    }
}
