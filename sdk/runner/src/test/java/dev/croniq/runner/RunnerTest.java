package dev.croniq.runner;

import static dev.croniq.runner.FakeServer.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.runner.transport.Ack;
import dev.croniq.runner.transport.Poll;
import dev.croniq.runner.transport.RefusedException;
import dev.croniq.runner.transport.Registration;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How a runner polls, and what it does when the server is away, says no, or the runner closes. */
class RunnerTest {
    private final FakeServer server = new FakeServer();
    private final CountDownLatch release = new CountDownLatch(1);
    private final AtomicInteger running = new AtomicInteger();
    private Runner runner;

    private Runner runner(int maxInflight) {
        runner = Runner.builder().transport(server).maxInflight(maxInflight).build();
        return runner.register("quick", job -> {}).register("held", job -> {
            running.incrementAndGet();
            release.await();
            job.log("released");
        });
    }

    @AfterEach
    void close() {
        server.failWith(null);
        runner.close(Duration.ZERO);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 7, 512})
    void aBacklogIsRunOnceEachWithinMaxInflight(int maxInflight) {
        IntStream.range(0, 3_000).forEach(i -> server.add("quick"));

        runner(maxInflight).register("quick", job -> running.incrementAndGet()).start();

        eventually(() -> server.acks.size() == 3_000);
        assertThat(running).hasValue(3_000);
        assertThat(server.mostLeased).isLessThanOrEqualTo(maxInflight);
    }

    @Test
    void noPollIsSettledWhileItIsOpenAndTheLastSaysThatTheRunnerLeaves() {
        runner(2).start();
        server.add("held");
        eventually(() -> running.get() == 1);
        for (int i = 0; i < 20; i++) {
            server.result(server.add("quick"));
            synchronized (server) {
                for (Poll open : server.parked()) {
                    assertThat(server.polls)
                            .allMatch(
                                    poll -> poll.turn().settled() < open.turn().number());
                }
            }
        }
        release.countDown();
        runner.close();

        Poll last = server.polls.get(server.polls.size() - 1);
        assertThat(last.leaving()).isTrue();
        assertThat(last.inflight()).isEmpty();
        assertThat(last.turn().settled()).isEqualTo(last.turn().number() - 1);
    }

    @Test
    void handlersThatBlockAllRunAtOnce() {
        runner(40).start();
        IntStream.range(0, 50).forEach(i -> server.add("held"));

        eventually(() -> running.get() == 40);
        release.countDown();

        eventually(() -> server.acks.size() == 50);
        assertThat(server.mostLeased).isEqualTo(40);
    }

    @Test
    void anIdleRunnerParksOnePollForItsOwnJobs() {
        runner(5).start();

        eventually(() -> !server.parked().isEmpty());
        assertThat(server.parked()).singleElement().satisfies(poll -> {
            assertThat(poll.maxInflight()).isEqualTo(5);
            assertThat(poll.jobKeys()).containsExactly("quick", "held");
        });
    }

    @Test
    void aResultDoesNotWaitForAParkedPollOrAnotherHandler() {
        runner(5).start();
        server.add("held");

        assertThat(server.result(server.add("quick")).status()).isEqualTo(Ack.Status.SUCCESS);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void handlersComeAndGoWhileAPollIsParked(boolean serverHearsRecalls) {
        server.hearsRecalls = serverHearsRecalls;
        runner(5).start();
        eventually(() -> !server.parked().isEmpty());

        runner.register("late", job -> {}).unregister("quick");

        server.result(server.add("late"));
        eventually(() ->
                server.parked().size() == 1 && server.parked().get(0).jobKeys().equals(List.of("held", "late")));
    }

    @Test
    void aHandlerOutlivesAnOutageAndItsLogAndResultArriveLater() {
        runner(5).start();
        String id = server.add("held");
        eventually(() -> running.get() == 1);

        server.failWith(new IOException("connection refused"));
        eventually(() -> server.failedCalls.get() >= 2);
        release.countDown();
        int before = server.failedCalls.get();
        eventually(() -> server.failedCalls.get() >= before + 2);
        server.failWith(null);

        assertThat(server.result(id).status()).isEqualTo(Ack.Status.SUCCESS);
        assertThat(server.lines(id)).containsExactly("released");
    }

    @Test
    void aResultThatTheServerRefusesSpoilsNoOther() {
        String bad = server.add("bad");
        List<String> good =
                IntStream.range(0, 9).mapToObj(i -> server.add("quick")).toList();

        runner(64).register("bad", job -> job.setState(Map.of("too-big", ""))).start();

        assertThat(server.result(bad).error()).isEqualTo("the server refused the result: state is too big");
        assertThat(good).allMatch(id -> server.result(id).status() == Ack.Status.SUCCESS);
        server.result(server.add("quick"));
    }

    @Test
    void aFullRunnerStillHearsOfACancelOrALostLease() {
        runner(1).start();
        String id = server.add("held");
        eventually(
                () -> server.parked().stream().anyMatch(poll -> poll.inflight().contains(id)));

        server.cancel(id).join();

        assertThat(server.result(id).status()).isEqualTo(Ack.Status.CANCELLED);
    }

    @Test
    void aDrainTakesNoWorkAndRenewsLeasesUntilItEnds() {
        runner(5).start();
        String id = server.add("held");
        eventually(() -> running.get() == 1);

        var closed = CompletableFuture.runAsync(runner::close, task -> new Thread(task).start());
        for (int i = 0; i < 2; i++) {
            server.endWaits();
            eventually(() -> server.parked().stream()
                    .anyMatch(poll -> poll.maxInflight() == 1 && poll.inflight().equals(List.of(id))));
        }
        String late = server.add("quick");
        release.countDown();
        closed.join();

        assertThat(server.acks).doesNotContainKey(late);
        assertThat(server.acks.get(id).status()).isEqualTo(Ack.Status.SUCCESS);
        assertThat(server.parked()).isEmpty();
    }

    @Test
    void aHandlerThatOutlastsTheDrainFails() {
        runner(5).start();
        String id = server.add("held");
        eventually(() -> running.get() == 1);

        runner.close(Duration.ofMillis(10));

        assertThat(server.result(id).error()).isEqualTo("the runner shut down");
    }

    @ParameterizedTest
    @ValueSource(ints = {401, 409})
    void aRunnerThatIsTurnedAwayStopsAndSaysWhy(int status) {
        runner(5).start();
        server.add("held");
        eventually(() -> running.get() == 1);

        server.failWith(new RefusedException(status, "not you"));

        assertThatThrownBy(() -> runner.stopped().get(60, TimeUnit.SECONDS)).hasMessageContaining("away: not you");
    }

    @Test
    void aScheduleIsDeclaredOnceTheServerIsBack() {
        server.failWith(new RefusedException(503, "starting"));
        runner(5).register("report", "every 5 minutes", job -> {}).start();

        server.failWith(null);

        eventually(() -> server.registrations.stream()
                .map(Registration::schedule)
                .toList()
                .equals(List.of("every 5 minutes")));
    }

    @Test
    void aJobMayFollowOneThatIsStillOnItsWayToTheServer() {
        runner(5)
                .register("extract", "slowly", job -> {})
                .register("load", "after extract", job -> {})
                .start();

        assertThat(server.registrations).extracting(Registration::jobKey).containsExactly("extract", "load");
    }

    @Test
    void aRefusedScheduleFailsTheStart() {
        runner(5).register("report", "nonsense", job -> {});

        assertThatThrownBy(runner::start).hasMessage("cannot register the job report: unreadable schedule");
        assertThat(runner.stopped()).isDone();
    }
}
