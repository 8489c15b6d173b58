package dev.croniq.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.plugin.model.Event;
import dev.croniq.plugin.model.Skip;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Instant;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CountsTest {
    @Test
    void jobsPastTheLimitGetNoSeriesUntilOthersLeave() {
        var registry = new SimpleMeterRegistry();
        var counts = new Counts(registry);
        IntStream.range(0, Counts.MOST_JOBS).forEach(i -> counts.follows("a:" + i));
        var skip = new Skip(new UUID(0, 1), "b:late", "s", Instant.EPOCH, Instant.EPOCH, 3, Skip.Reason.MISSED, null);

        counts.add(new Event.FiresSkipped(skip, 3));

        assertThat(registry.getMeters())
                .noneMatch(meter -> "b:late".equals(meter.getId().getTag("job_key")));
        assertThat(registry.counter("croniq.watchdog.missed.fires").count()).isEqualTo(3);
        counts.keepOnly(
                IntStream.range(1, Counts.MOST_JOBS).mapToObj(i -> "a:" + i).collect(Collectors.toSet()));
        assertThat(counts.follows("b:late")).isTrue();
    }
}
