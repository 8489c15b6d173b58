package dev.croniq.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.croniq.Croniq;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.operations.ManagedBy;
import dev.croniq.plugin.operations.WorkPollBuilder;
import dev.croniq.runner.JobContext;
import dev.croniq.runner.Trigger;
import dev.croniq.runner.transport.RefusedException;
import dev.croniq.runner.transport.Registration;
import dev.croniq.schedule.Schedule;
import dev.croniq.schedule.SecondsField;
import dev.croniq.testing.Logged;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class EmbeddedTest {
    private static final Instant START = Instant.parse("2031-03-03T10:00:30Z");
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    @TempDir
    Path folder;

    private final ManualClock clock = new ManualClock(START);
    private final BlockingQueue<JobContext> runs = new LinkedBlockingQueue<>();

    @Test
    void jobsComeAndGoWhileItRunsAndEntriesTellTheirFires() throws Exception {
        try (Croniq croniq = inMemory().zone(ZoneId.of("Asia/Tokyo")).start()) {
            croniq.add("shop:close", "0 20 * * *", runs::add);
            clock.advance(Duration.ofHours(1));
            runs.take();

            assertThat(croniq.entries()).singleElement().satisfies(entry -> {
                assertThat(entry.previous()).contains(Instant.parse("2031-03-03T11:00:00Z"));
                assertThat(entry.next()).contains(Instant.parse("2031-03-04T11:00:00Z"));
            });
            assertThat(croniq.remove("shop:close")).isTrue();
            assertThat(croniq.remove("shop:close")).isFalse();
            assertThat(croniq.entries()).isEmpty();
            assertThatThrownBy(croniq::url).hasMessageContaining("does not listen");
        }
    }

    @Test
    void closingWaitsForRunningJobsAndStoresTheirResults() throws Exception {
        CountDownLatch release = new CountDownLatch(1);
        Croniq croniq = onDisk().job(Registration.of("slow:one"), job -> {
                    runs.add(job);
                    release.await();
                })
                .start();
        String id = croniq.trigger("slow:one").executionId();
        runs.take();
        Thread closing = new Thread(croniq::close);
        closing.start();
        await().atMost(PATIENCE).until(() -> closing.getState() == Thread.State.TIMED_WAITING);
        release.countDown();
        closing.join();

        assertThatThrownBy(() -> croniq.add("a:b", "@daily", runs::add)).hasMessageContaining("closed");
        try (Croniq again = onDisk().start()) {
            assertThat(again.producer().await(id, Duration.ZERO).succeeded()).isTrue();
        }
    }

    @Test
    void anOwnScheduleIsKeptToTheMillisecondAndCatchesUpAfterARestart() throws Exception {
        Schedule odd = after -> Optional.of(after.plusSeconds(100).plusNanos(5));
        onDisk().job("odd:times", odd, runs::add).start().close();
        clock.advance(Duration.ofSeconds(250));

        try (Croniq croniq = onDisk().job("odd:times", odd, runs::add).start()) {
            assertThat(runs.take().scheduledFor()).isEqualTo(START.plusMillis(100_001));
            assertThat(runs.take().scheduledFor()).isEqualTo(START.plusMillis(200_002));
            assertThat(croniq.entry("odd:times").orElseThrow().next()).contains(START.plusMillis(300_003));
        }
    }

    @ParameterizedTest
    @CsvSource({"throws, broken", "null, answered null", "past, must answer a later time", "hangs, no answer"})
    void aScheduleThatMisbehavesStopsOnlyItsJob(String fault, String reason) throws Exception {
        Schedule bad = after -> after.equals(START)
                ? Optional.of(START.plusSeconds(1))
                : switch (fault) {
                    case "throws" -> throw new AssertionError("broken");
                    case "null" -> null;
                    case "past" -> Optional.of(after);
                    default -> {
                        while (!Thread.currentThread().isInterrupted()) {
                            LockSupport.park();
                        }
                        yield Optional.empty();
                    }
                };
        try (Logged log = new Logged();
                Croniq croniq = inMemory()
                        .job("bad:one", bad, job -> {})
                        .job("far:off", after -> Optional.of(Instant.MAX), job -> {})
                        .job("good:one", "@hourly", runs::add)
                        .start()) {
            clock.advance(Duration.ofHours(1));

            assertThat(runs.take().jobKey()).isEqualTo("good:one");
            await().until(() -> log.lines.stream().anyMatch(line -> line.startsWith("SEVERE")));
            assertThat(croniq.entry("bad:one").orElseThrow().fault().orElseThrow())
                    .contains(reason);
            assertThat(log.lines)
                    .filteredOn(line -> line.startsWith("SEVERE"))
                    .singleElement()
                    .asString()
                    .contains("bad:one", reason);

            croniq.add("bad:one", after -> Optional.of(after.plusSeconds(1)), runs::add);
            clock.advance(Duration.ofSeconds(1));
            assertThat(runs.take().scheduledFor()).isEqualTo(clock.instant());
        }
    }

    @Test
    void aFaultyJobIsNamedBeforeAnythingIsOpened() {
        assertThatThrownBy(
                        () -> onDisk().job("a:b", "every blue moon", runs::add).start())
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageStartingWith("job a:b: ");
        assertThatThrownBy(() -> onDisk().job("a:b", "5 * * * *", runs::add)
                        .seconds(SecondsField.REQUIRED)
                        .start())
                .hasMessageContaining("write '0 5 * * * *'");
        assertThatThrownBy(() -> onDisk().seconds(SecondsField.FORBIDDEN)
                        .job("a:b", "0 5 * * * *", runs::add)
                        .start())
                .hasMessageContaining("forbids");
        assertThatThrownBy(() -> onDisk().job("a:b", "@daily", runs::add).handler("a:b", runs::add))
                .hasMessageContaining("twice");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aSettingThatLeavesTheCodeLeavesTheJob() {
        Registration job = Registration.of("a:b", "ephemeral @daily")
                .withMaxAttempts(1)
                .withOverlap("skip")
                .withSetting("retry.cap", Duration.ofMinutes(2));
        onDisk().job(job, runs::add).start().close();

        try (Croniq croniq = onDisk().job("a:b", "@daily", runs::add).start()) {
            assertThat(job(croniq, "a:b"))
                    .extracting("settings.max_retries", "settings.overlap", "settings.execution_mode")
                    .containsExactly(3, Job.Overlap.ALLOW, Job.Mode.QUEUED);
            assertThat(job(croniq, "a:b")).extracting("settings.retry.cap").isEqualTo(Duration.ofSeconds(30));
        }
    }

    @Test
    void aJobThatLeavesTheCodeIsRetiredAndReturnsWithItsRunAndWithoutASettingThatWent() throws Exception {
        Registration old = Registration.of("old:one", "every 1 minute");
        String id;
        try (Croniq croniq =
                onDisk().job(old.withSetting("priority", "high"), runs::add).start()) {
            id = croniq.producer()
                    .trigger(Trigger.of("old:one").withRunAt(START.plusSeconds(600)))
                    .executionId();
        }
        try (Croniq croniq = onDisk().job("new:one", "@daily", runs::add).start()) {
            clock.advance(Duration.ofHours(1));
            assertThat(croniq.entries()).extracting(Entry::key).containsExactly("new:one");
        }

        try (Croniq croniq = onDisk().job(old, runs::add).start()) {
            assertThat(runs.take().executionId()).isEqualTo(id);
            assertThat(job(croniq, "old:one").schedules()).hasSize(1);
            assertThat(job(croniq, "old:one").settings()).containsEntry("priority", Job.Priority.NORMAL);
            assertThat(runs).isEmpty();
        }
    }

    @Test
    void aJobThatIsRenamedInTheCodeKeepsItsRun() throws Exception {
        String id;
        try (Croniq croniq = onDisk().job("old:one", "@daily", runs::add).start()) {
            id = croniq.producer()
                    .trigger(Trigger.of("old:one").withRunAt(START.plusSeconds(600)))
                    .executionId();
        }
        Registration renamed = Registration.of("new:one", "@daily").withSetting("renamed_from", "old:one");
        try (Croniq croniq = onDisk().job(renamed, runs::add).start()) {
            clock.advance(Duration.ofMinutes(10));
            assertThat(runs.take().executionId()).isEqualTo(id);
            assertThat(job(croniq, "new:one").schedules()).hasSize(1);
        }
    }

    @Test
    void aJobOfTheBuilderCanBeReplacedAndRemovedAsItRuns() {
        try (Croniq croniq = inMemory().job("a:b", "@daily", runs::add).start()) {
            croniq.add("a:b", "@hourly", runs::add);
            assertThat(job(croniq, "a:b").managedBy()).isEqualTo(ManagedBy.CODE);
            assertThat(croniq.entry("a:b").orElseThrow().next()).contains(Instant.parse("2031-03-03T11:00:00Z"));

            assertThat(croniq.remove("a:b")).isTrue();
            assertThat(croniq.entries()).isEmpty();
        }
    }

    @Test
    void aJobThatWasAddedLaterIsKeptReportedAndBounded() {
        try (Croniq croniq = onDisk().start()) {
            croniq.add("old:one", "every 1 minute", runs::add);
        }

        try (Logged log = new Logged();
                Croniq croniq = onDisk().job("new:one", "@daily", runs::add).start()) {
            for (int minute = 0; minute < 30; minute++) {
                clock.advance(Duration.ofMinutes(1));
                job(croniq, "old:one");
            }

            assertThat(job(croniq, "old:one").queued()).isEqualTo(10);
            await().atMost(PATIENCE).until(() -> log.lines.toString().contains("no handler for the jobs [old:one]"));
            assertThat(croniq.remove("old:one")).isTrue();
        }
    }

    @Test
    void aRunThatACrashCutOffIsRetriedWithoutWaitingForItsLease() throws Exception {
        Registration job = Registration.of("a:b").withState(Map.of("n", "0"));
        onDisk().job(job, runs::add).start().close();
        try (Croniq crashing = onDisk().start()) {
            crashing.trigger("a:b");
            var poll = WorkPollBuilder.builder()
                    .runnerId("embedded")
                    .instanceId("crashed")
                    .build();
            assertThat(crashing.operations()
                            .work()
                            .poll(Caller.SYSTEM, poll, Promise.<Void>promise().future())
                            .await()
                            .work())
                    .hasSize(1);
        }

        try (Croniq croniq = onDisk().job(job, runs::add).start()) {
            await().atMost(PATIENCE).until(() -> job(croniq, "a:b").running() == 0);
            clock.advance(Duration.ofSeconds(4));

            assertThat(runs.take().attempt()).isEqualTo(2);
        }
    }

    @Test
    void runsWaitForAHandlerThatComesLater() throws Exception {
        Path file = Files.writeString(folder.resolve("Croniqfile"), "job billing:invoice {\n every 1 minute\n}\n");
        try (Croniq croniq = inMemory().croniqfile(file).start()) {
            String id = croniq.trigger("billing:invoice").executionId();

            croniq.handle("billing:*", runs::add);

            assertThat(runs.take().executionId()).isEqualTo(id);
        }
    }

    @Test
    void theCroniqfileMayDefineTheJobsThatTheCodeHandles() throws Exception {
        Path file = Files.writeString(folder.resolve("Croniqfile"), "job billing:invoice {\n every 1 minute\n}\n");
        try (Croniq croniq =
                inMemory().croniqfile(file).handler("billing:*", runs::add).start()) {
            clock.advance(Duration.ofMinutes(1));

            assertThat(runs.take().jobKey()).isEqualTo("billing:invoice");
            assertThatThrownBy(() -> croniq.remove("billing:invoice"))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContaining("Croniqfile");
        }
    }

    @Test
    void twoSchedulersAreCalledFromTheApplicationsVertxAndShareNothing() throws Exception {
        Vertx vertx = Vertx.vertx();
        Croniq.Builder builder = inMemory().vertx(vertx).job("a:b", "@daily", runs::add);
        try (Croniq second = builder.start()) {
            Croniq first = vertx.executeBlocking(builder::start).await();
            vertx.executeBlocking(() -> first.remove("a:b")).await();
            assertThat(first.entries()).isEmpty();
            assertThatThrownBy(() -> vertx.deployVerticle(loop -> Future.succeededFuture(first.entries()))
                            .await())
                    .hasMessageContaining("executeBlocking");
            vertx.executeBlocking(Executors.callable(() -> first.close())).await();

            assertThat(second.trigger("a:b").executionId())
                    .isEqualTo(runs.take().executionId());
        }
        assertThat(vertx.deploymentIDs()).isEmpty();
        vertx.close().await();
    }

    private Croniq.Builder inMemory() {
        return Croniq.builder().clock(clock);
    }

    private Croniq.Builder onDisk() {
        return inMemory().dataDirectory(folder);
    }

    private static Jobs.JobView job(Croniq croniq, String key) {
        return croniq.operations().jobs().get(Caller.SYSTEM, new Jobs.Key(key)).await();
    }
}
