package dev.croniq.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.InstantSource;
import org.junit.jupiter.api.Test;

class StoreClockTest {
    @Test
    void aSlowFirstAnswerDoesNotMakeEveryFireLate() {
        StoreClock clock = new StoreClock(InstantSource.system());
        Instant read = Instant.parse("2027-03-10T12:00:00Z");
        long now = System.nanoTime();
        long milli = 1_000_000;
        clock.read(read, now - 100 * milli, now - 85 * milli);
        clock.read(read.plusMillis(100), now, now);

        assertThat(clock.instant()).isAfterOrEqualTo(read.plusMillis(100));
    }
}
