package dev.croniq.runner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.runner.transport.LogEvent;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;

class UnsentLinesTest {

    @Test
    void pastItsSizeALogKeepsItsHeadAndTailAndCountsTheRest() {
        List<LogEvent> kept = flood(new UnsentLines(1 << 20, SpillFile::new));

        assertThat(kept).hasSizeBetween(32_768, 36_000);
        assertOneGap(kept, "the log passed its max_log_size of 1MiB");
    }

    @Test
    void withNoDiskMemoryIsStillBoundedAndTheLogSaysWhy() {
        List<LogEvent> kept = flood(new UnsentLines(64 << 20, () -> {
            throw new IOException("No space left on device");
        }));

        assertThat(kept).hasSizeBetween(60_000, 70_000);
        assertOneGap(kept, "the runner had no room to keep them for the server");
    }

    private static List<LogEvent> flood(UnsentLines lines) {
        for (int seq = 1; seq <= 200_000; seq++) {
            lines.add(new LogEvent(seq, "info", String.valueOf(seq), Map.of(), 10L * seq));
        }
        List<LogEvent> shown = new ArrayList<>();
        lines.forEach(shown::add);
        List<LogEvent> taken = new ArrayList<>();
        while (!lines.isEmpty()) {
            taken.addAll(lines.take());
        }
        lines.close();
        assertThat(taken).isEqualTo(shown);
        assertThat(taken.stream()
                        .filter(line -> line.level().equals("info") && line.writtenMillis() != 10 * line.seq()))
                .isEmpty();
        return taken;
    }

    private static void assertOneGap(List<LogEvent> kept, String reason) {
        assertThat(kept.get(0).message()).isEqualTo("1");
        assertThat(kept.get(kept.size() - 1).message()).isEqualTo("200000");
        assertThat(kept.stream().filter(line -> !line.message().equals(String.valueOf(line.seq()))))
                .extracting(LogEvent::message)
                .containsExactly(
                        String.format(Locale.ROOT, "[… %,d lines left out: %s …]", 200_001 - kept.size(), reason));
    }
}
