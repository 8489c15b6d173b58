package dev.croniq.runner;

import static dev.croniq.runner.FakeServer.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.runner.transport.Ack;
import dev.croniq.runner.transport.LogEvent;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What a handler is given, and what becomes of what it does. */
class HandlerTest {
    private final FakeServer server = new FakeServer();
    private Runner runner = Runner.builder().transport(server).build().start();

    @AfterEach
    void close() {
        runner.close(Duration.ZERO);
    }

    private String run(Handler handler) {
        runner.register("job", handler);
        return server.add("job");
    }

    @Test
    void theContextDescribesTheAttemptAndCarriesState() {
        runner.register("count", job -> {
            job.log(
                    JobContext.Level.WARN,
                    job.jobKey() + " " + job.attempt() + " " + job.scheduledFor(),
                    job.metadata());
            job.setState(Map.of("n", job.state().get("n") + "1"));
        });
        String id = server.add("count", Map.of("shop", "7"), Duration.ZERO, Map.of("n", "4"));

        assertThat(server.result(id).state()).isEqualTo(Map.of("n", "41"));
        assertThat(timeless(server.log(id)))
                .containsExactly(new LogEvent(1, "warn", "count 2 2027-01-01T05:30:00Z", Map.of("shop", "7"), 0));
        assertThat(server.log(id).get(0).writtenMillis()).isPositive();
    }

    private static List<LogEvent> timeless(List<LogEvent> lines) {
        return lines.stream()
                .map(line -> new LogEvent(line.seq(), line.level(), line.message(), line.fields(), 0))
                .toList();
    }

    @Test
    void anExceptionFailsTheAttemptLogsItsTraceAndKeepsTheOldState() {
        String id = run(job -> {
            job.setState(Map.of("n", "1"));
            throw new IllegalStateException("no stock");
        });

        Ack ack = server.result(id);
        assertThat(ack.status()).isEqualTo(Ack.Status.FAILURE);
        assertThat(ack.error()).isEqualTo("java.lang.IllegalStateException: no stock");
        assertThat(ack.permanent()).isFalse();
        assertThat(ack.state()).isNull();
        assertThat(server.lines(id)).singleElement().asString().contains("at dev.croniq.runner.HandlerTest");
    }

    @Test
    void aPermanentFailureSkipsTheRetriesEvenFromAStage() {
        runner.registerAsync(
                "job",
                job -> CompletableFuture.runAsync(() -> {
                    throw new PermanentFailure("no such customer");
                }));

        Ack ack = server.result(server.add("job"));
        assertThat(ack.error()).isEqualTo("no such customer");
        assertThat(ack.permanent()).isTrue();
    }

    @Test
    void textThatTheServerWouldRefuseIsMended() {
        String id = run(job -> {
            job.log("a\0b\uD800c😀");
            job.log("x".repeat(40_000));
            throw new JobFailure("\0" + "e".repeat(100_000));
        });

        assertThat(server.result(id).error()).startsWith("\uFFFDe").hasSizeLessThanOrEqualTo(4_096);
        assertThat(String.join("", server.lines(id))).isEqualTo("a\uFFFDb\uFFFDc😀" + "x".repeat(40_000));
    }

    @Test
    void everyLineWaitsOutAnAbsentServerAndAnInterrupt() {
        var written = new CountDownLatch(1);
        String id = run(job -> {
            server.failWith(new IOException("away"));
            Thread.currentThread().interrupt();
            IntStream.range(0, 100_000).forEach(i -> job.log(JobContext.Level.WARN, "é " + i, Map.of("n", "" + i)));
            written.countDown();
        });
        eventually(() -> written.getCount() == 0);
        server.failWith(null);

        server.result(id);
        assertThat(timeless(server.log(id)))
                .isEqualTo(IntStream.range(0, 100_000)
                        .mapToObj(i -> new LogEvent(i + 1, "warn", "é " + i, Map.of("n", "" + i), 0))
                        .toList());
    }

    @Test
    void progressShowsWhileTheHandlerRunsAndItsLastStateIsKept() {
        String id = run(job -> {
            job.progress("10%");
            job.log("a line");
            eventually(() -> "10%".equals(server.progress.get(job.executionId())));
            IntStream.rangeClosed(1, 20_000).forEach(i -> job.progress(i + " done"));
        });

        server.result(id);
        assertThat(server.lines(id)).containsExactly("a line", "20000 done");
        assertThat(server.progress.get(id)).isEmpty();
    }

    @Test
    void aTimeoutInterruptsTheHandlerAndTheResultWaitsForItToEnd() {
        runner.register("slow", job -> {
            try {
                new CountDownLatch(1).await();
            } finally {
                job.log("cleaned up, cancelled: " + job.isCancelled());
            }
        });
        String id = server.add("slow", Map.of(), Duration.ofMillis(50), Map.of());

        assertThat(server.result(id).error()).isEqualTo("timed out after 0.05s");
        assertThat(server.lines(id)).containsExactly("cleaned up, cancelled: true");
    }

    @Test
    void aCancelReachesAnAsynchronousHandler() {
        var stage = new CompletableFuture<Void>();
        var told = new CountDownLatch(1);
        runner.registerAsync("job", job -> {
            job.onCancel(told::countDown);
            job.log("started");
            return stage;
        });
        String id = server.add("job");
        eventually(() -> !server.lines(id).isEmpty());

        server.cancel(id).join();

        assertThat(server.result(id).status()).isEqualTo(Ack.Status.CANCELLED);
        assertThat(stage).isCancelled();
        eventually(() -> told.getCount() == 0);
    }

    @Test
    void theFirstWrapperIsOutermostAndEnclosesAStage() {
        runner.close();
        runner = Runner.builder()
                .transport(server)
                .wrap(named("a"))
                .wrap(named("b"))
                .build()
                .start();
        runner.registerAsync(
                "job",
                job -> CompletableFuture.runAsync(
                        () -> job.log("handler"), CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS)));
        String id = server.add("job");

        server.result(id);
        assertThat(server.lines(id)).containsExactly("<a", "<b", "handler", "b>", "a>");
    }

    private static HandlerWrapper named(String name) {
        return (job, next) -> {
            job.log("<" + name);
            next.handle(job);
            job.log(name + ">");
        };
    }

    @Test
    void anExactKeyBeatsAGlob() {
        runner.register("shop:*", job -> job.setState(Map.of("by", "glob")));
        runner.register("shop:restock", job -> job.setState(Map.of("by", "key")));

        assertThat(server.result(server.add("shop:restock")).state()).containsValue("key");
        assertThat(server.result(server.add("shop:close")).state()).containsValue("glob");
    }
}
