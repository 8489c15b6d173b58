package dev.croniq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.croniq.embedded.ManualClock;
import dev.croniq.plugin.model.Skip;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Executions;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.runner.ClientBuilder;
import dev.croniq.runner.Handler;
import dev.croniq.runner.HandlerWrapper;
import dev.croniq.runner.JobContext;
import dev.croniq.runner.PermanentFailure;
import dev.croniq.runner.Producer;
import dev.croniq.runner.RetryAfter;
import dev.croniq.runner.Runner;
import dev.croniq.runner.Trigger;
import dev.croniq.runner.transport.ExecutionStatus;
import dev.croniq.runner.transport.RefusedException;
import dev.croniq.runner.transport.Registration;
import dev.croniq.runner.transport.Triggered;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What handlers and producers may count on, whichever way they reach a real scheduler. */
@ParameterizedClass
@EnumSource(BehaviourTest.Way.class)
@Timeout(60)
class BehaviourTest {
    private static final String KEY = "croniq_0123456789abcdef0123456789abcdef";
    private static final Instant START = Instant.parse("2031-03-03T10:00:30Z");
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    enum Way {
        HTTP,
        BRIDGE,
        EMBEDDED
    }

    @Parameter
    Way way;

    private final ManualClock clock = new ManualClock(START);
    private final BlockingQueue<JobContext> runs = new LinkedBlockingQueue<>();
    private final List<String> trace = new CopyOnWriteArrayList<>();
    private Croniq croniq;
    private Runner runner;
    private Producer producer;

    @BeforeEach
    void start() {
        Croniq.Builder builder = Croniq.builder().clock(clock);
        if (way == Way.EMBEDDED) {
            croniq = builder.wrap(traced("outer")).wrap(traced("inner")).start();
            producer = croniq.producer();
        } else {
            croniq = builder.listen("127.0.0.1:0")
                    .environment(Map.of("CRONIQ_INIT_API_KEY", KEY))
                    .start();
            runner = connect(Runner.builder())
                    .wrap(traced("outer"))
                    .wrap(traced("inner"))
                    .build()
                    .start();
            producer = connect(Producer.builder()).build();
        }
    }

    @AfterEach
    void stop() {
        if (runner != null) {
            runner.close();
            producer.close();
        }
        croniq.close();
    }

    @Test
    void aScheduledJobRunsInsideItsWrappersWithItsPlannedTime() throws Exception {
        add(Registration.of("shop:open", "0 12 * * *").withTimezone("Europe/Vienna"), runs::add);
        clock.advance(Duration.ofHours(1));

        JobContext run = runs.take();
        assertThat(run.scheduledFor()).isEqualTo("2031-03-03T11:00:00Z");
        assertThat(run.jobKey()).isEqualTo("shop:open");
        assertThat(end(run.executionId()).succeeded()).isTrue();
        assertThat(trace).containsExactly("outer", "inner", "/inner", "/outer");
    }

    @Test
    void aHandlerSnoozesItsOnlyAttemptAndReportsProgress() throws Exception {
        AtomicBoolean first = new AtomicBoolean(true);
        CountDownLatch seen = new CountDownLatch(1);
        add(Registration.of("a:b").withMaxAttempts(1), job -> {
            if (first.getAndSet(false)) {
                throw new RetryAfter(Duration.ofSeconds(-1), "not yet");
            }
            job.progress(1, 3, "rows");
            runs.add(job);
            seen.await();
        });
        String id = producer.trigger("a:b").executionId();
        var again = new Executions.Get(UUID.fromString(runs.take().executionId()), null);

        await().untilAsserted(() -> assertThat(croniq.operations()
                        .executions()
                        .get(Caller.SYSTEM, again)
                        .await()
                        .progress())
                .isEqualTo(new Executions.Progress("33% (1 of 3) rows", 33)));
        seen.countDown();

        assertThat(end(id)).extracting("state", "attempt").containsExactly("completed", 1);
    }

    @Test
    void aHandlersLongLogIsWholeAndEndsWithItsLastProgress() throws Exception {
        add(
                Registration.of("log:long"),
                job -> IntStream.rangeClosed(1, 12_000).forEach(i -> {
                    job.log("line " + i);
                    job.progress(i + " done");
                }));

        String id = producer.trigger(Trigger.of("log:long")).executionId();

        assertThat(end(id).succeeded()).isTrue();
        Executions executions = croniq.operations().executions();
        assertThat(executions
                        .logStatus(Caller.SYSTEM, new Executions.Id(UUID.fromString(id)))
                        .await())
                .extracting(Executions.LogStatus::lines, Executions.LogStatus::notice, Executions.LogStatus::progress)
                .containsExactly(12_001L, null, null);
        assertThat(executions
                        .logs(Caller.SYSTEM, new Executions.LogPage(UUID.fromString(id), null, 11_999L, null, null))
                        .await())
                .extracting(Executions.LogView::message)
                .containsExactly("line 12000", "12000 done");
    }

    @Test
    void aTriggerBringsItsMetadataOnceAndTheLogIsStoredBeforeTheResult() throws Exception {
        add(Registration.of("mail:send"), job -> job.log("to " + job.metadata().get("to")));
        Trigger trigger =
                Trigger.of("mail:send").withMetadata(Map.of("to", "Zoë 🙂")).withIdempotencyKey("k");

        String id = producer.trigger(trigger).executionId();

        assertThat(producer.trigger(trigger)).isEqualTo(new Triggered(id, true, false, null));
        assertThat(end(id).succeeded()).isTrue();
        var page = new Executions.LogPage(UUID.fromString(id), null, null, null, null);
        assertThat(croniq.operations().executions().logs(Caller.SYSTEM, page).await())
                .extracting(Executions.LogView::message)
                .containsExactly("to Zoë 🙂");
    }

    @Test
    void aFailureIsRetriedUnlessItIsPermanent() throws Exception {
        add(Registration.of("feed:sync"), job -> {
            throw job.attempt() == 1 ? new IOException("offline") : new PermanentFailure("no such feed");
        });
        String id = producer.trigger("feed:sync").executionId();
        await().atMost(PATIENCE).until(() -> execution(id).retryId() != null);
        clock.advance(Duration.ofSeconds(4));

        assertThat(execution(id).error()).contains("offline");
        assertThat(end(id))
                .extracting(ExecutionStatus::state, ExecutionStatus::attempt, ExecutionStatus::error)
                .containsExactly("dead", 2, "no such feed");
    }

    @Test
    void noUpdateOfStateIsLost() throws Exception {
        add(
                Registration.of("count:up").withState(Map.of("n", "10")),
                job -> job.setState(
                        Map.of("n", "" + (Integer.parseInt(job.state().get("n")) + 1))));

        for (Triggered run : producer.triggerAll(Collections.nCopies(8, Trigger.of("count:up")))) {
            end(run.executionId());
        }

        assertThat(job("count:up").state()).containsEntry("n", "18");
    }

    @Test
    void textThatNoStoreCanKeepIsRefusedAndHarmsNothingElse() throws Exception {
        add(Registration.of("bad:state").withMaxAttempts(1), job -> job.setState(Map.of("n", "a\0b")));

        assertThatThrownBy(() -> producer.trigger(Trigger.of("bad:state").withMetadata(Map.of("a", "\0"))))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("NUL");
        assertThat(end(producer.trigger("bad:state").executionId()).error()).contains("NUL");
    }

    @Test
    void aCancelOrATimeoutInterruptsTheHandler() throws Exception {
        CountDownLatch interrupted = new CountDownLatch(2);
        Handler endless = job -> {
            try {
                runs.add(job);
                new CountDownLatch(1).await();
            } finally {
                interrupted.countDown();
            }
        };
        add(Registration.of("slow:cancelled"), endless);
        add(Registration.of("slow:limited").withTimeout("200ms").withMaxAttempts(1), endless);

        String id = producer.trigger("slow:cancelled").executionId();
        runs.take();
        producer.cancel(id);

        assertThat(end(id).state()).isEqualTo("cancelled");
        assertThat(end(producer.trigger("slow:limited").executionId()).error()).startsWith("timed out");
        interrupted.await();
    }

    @Test
    void aFireDuringARunIsRecordedAsSkippedIfTheJobSaysSo() throws Exception {
        CountDownLatch release = new CountDownLatch(1);
        add(Registration.of("slow:one", "every 1 minute").withOverlap("skip"), job -> {
            runs.add(job);
            release.await();
        });
        clock.advance(Duration.ofMinutes(1));
        runs.take();
        clock.advance(Duration.ofMinutes(1));
        assertThat(job("slow:one").queued()).isZero();
        release.countDown();

        assertThat(croniq.operations()
                        .jobs()
                        .skips(Caller.SYSTEM, new Jobs.Skips("slow:one", null, null, null))
                        .await())
                .extracting(Skip::reason)
                .containsExactly(Skip.Reason.OVERLAP);
    }

    @Test
    void refusalsCarryTheirStatus() {
        assertThatThrownBy(() -> producer.trigger("no:such"))
                .isInstanceOfSatisfying(
                        RefusedException.class, e -> assertThat(e.status()).isEqualTo(404));
        // A remote runner may be newer than its server, so it is only warned.
        if (way == Way.EMBEDDED) {
            assertThatThrownBy(() -> add(Registration.of("a:b").withSetting("priorty", "high"), runs::add))
                    .hasMessageContaining("'priorty' is no setting")
                    .hasMessageContaining("'priority'");
        }
        assertThatThrownBy(() -> add(Registration.of("a:b", "@daily").withOverlap("maybe"), runs::add))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("overlap must be one of");
    }

    private void add(Registration job, Handler handler) {
        if (way == Way.EMBEDDED) {
            croniq.add(job, handler);
        } else {
            runner.register(job, handler);
        }
    }

    private <B extends ClientBuilder<B>> B connect(B client) {
        return client.server(croniq.url().toString()).apiKey(KEY).bridge(way == Way.BRIDGE);
    }

    private HandlerWrapper traced(String name) {
        return (job, next) -> {
            trace.add(name);
            next.handle(job);
            trace.add("/" + name);
        };
    }

    private ExecutionStatus end(String id) throws Exception {
        return producer.await(id, PATIENCE);
    }

    private Executions.ExecutionView execution(String id) {
        return croniq.operations()
                .executions()
                .get(Caller.SYSTEM, new Executions.Get(UUID.fromString(id), null))
                .await();
    }

    private Jobs.JobView job(String key) {
        return croniq.operations().jobs().get(Caller.SYSTEM, new Jobs.Key(key)).await();
    }
}
