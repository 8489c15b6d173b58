package dev.croniq.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.croniq.Croniq;
import dev.croniq.plugin.model.Skip;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Executions;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.operations.Triggers;
import dev.croniq.runner.Trigger;
import dev.croniq.schedule.Schedule;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No code of the application's holds up a fire. It blocks here until the test ends, so a wait for it would be a hang. */
@Timeout(60)
class ApplicationCodeTest {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    private final ManualClock clock = new ManualClock(START);
    private final BlockingQueue<Instant> fires = new LinkedBlockingQueue<>();
    private final Semaphore blocked = new Semaphore(0);
    private final CompletableFuture<Void> released = new CompletableFuture<>();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void callbacksAndListenersThatBlock(boolean ownVertx) throws Exception {
        Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
        Croniq.Builder builder = ownVertx ? builder().vertx(vertx) : builder();
        try (Croniq croniq = builder.job("a:other", "@yearly", job -> {}).start()) {
            try {
                // It is answered only at the trigger below, so the callback cannot run on this thread.
                UUID waiting = UUID.fromString(croniq.producer()
                        .trigger(Trigger.of("a:other").withRunAt(START.plusSeconds(1)))
                        .executionId());
                croniq.operations()
                        .executions()
                        .get(Caller.SYSTEM, new Executions.Get(waiting, 30_000))
                        .onComplete(ended -> block());
                for (int listener = 0; listener < 8; listener++) {
                    croniq.events().subscribe(events -> block());
                }
                Thread test = Thread.currentThread();
                while (croniq.producer()
                        .triggerAsync(Trigger.of("a:other"))
                        .thenRun(() -> {
                            if (Thread.currentThread() != test) {
                                block();
                            }
                        })
                        .isDone()) {
                    Thread.onSpinWait();
                }
                clock.advance(Duration.ofSeconds(1));
                blocked.acquire(2);

                clock.advance(Duration.ofSeconds(59));

                assertThat(fires.take()).isEqualTo(START.plusSeconds(60));
            } finally {
                released.complete(null);
            }
        }
        vertx.close().await();
    }

    @Test
    void aScheduleThatIsSlowDelaysNeitherOtherJobsNorItsOwnFire() throws Exception {
        Schedule slow = after -> {
            if (after.isAfter(START)) {
                block();
            }
            return Optional.of(after.plusSeconds(60));
        };
        try (Croniq croniq = builder()
                .job("a:slow", slow, job -> fires.add(job.scheduledFor()))
                .start()) {
            assertThat(croniq.entry("a:slow").orElseThrow().next()).contains(START.plusSeconds(60));
            clock.advance(Duration.ofMinutes(1));

            assertThat(List.of(fires.take(), fires.take())).containsOnly(START.plusSeconds(60));
            // Had the scheduler waited, it would have given the schedule up before these fires.
            released.complete(null);
            assertThat(croniq.entry("a:slow").orElseThrow().fault()).isEmpty();
            clock.advance(Duration.ofMinutes(1));
            assertThat(List.of(fires.take(), fires.take())).containsOnly(START.plusSeconds(120));
        }
    }

    @Test
    void aLongCatchUpOfSuchAScheduleIsCountedWhole() throws Exception {
        Schedule eachSecond = after -> Optional.of(after.plusSeconds(1));
        try (Croniq croniq = Croniq.builder()
                .clock(clock)
                .job("a:b", eachSecond, job -> fires.add(job.scheduledFor()))
                .start()) {
            clock.advance(Duration.ofMinutes(500));

            assertThat(fires.take()).isEqualTo(START.plusSeconds(29_991));
            assertThat(croniq.operations()
                            .jobs()
                            .skips(Caller.SYSTEM, new Jobs.Skips("a:b", null, null, null))
                            .await())
                    .extracting(Skip::from, Skip::to, Skip::count)
                    .containsExactly(tuple(START.plusSeconds(1), START.plusSeconds(29_990), 29_990L));
        }
    }

    @Test
    void aRequestInCodeMeetsTheChecksOfTheApi() {
        try (Croniq croniq = builder().start()) {
            var trigger = new Triggers.One("a:minutely", Map.of("half", "\ud800"), null, null, null, null, null);

            assertThatThrownBy(croniq.operations().triggers().trigger(Caller.SYSTEM, trigger)::await)
                    .hasMessageContaining("metadata.half");
        }
    }

    private Croniq.Builder builder() {
        return Croniq.builder().clock(clock).job("a:minutely", "every 1 minute", job -> fires.add(job.scheduledFor()));
    }

    private void block() {
        blocked.release();
        released.join();
    }
}
