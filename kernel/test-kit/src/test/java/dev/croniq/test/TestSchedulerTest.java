package dev.croniq.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.Croniq;
import dev.croniq.plugin.model.Execution.State;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Executions.ExecutionView;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.runner.JobContext;
import dev.croniq.runner.JobFailure;
import dev.croniq.runner.RetryAfter;
import dev.croniq.runner.Task;
import dev.croniq.runner.Trigger;
import dev.croniq.runner.transport.Registration;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class TestSchedulerTest {
    private final List<JobContext> runs = new CopyOnWriteArrayList<>();

    Croniq.Builder builder() {
        return Croniq.builder();
    }

    @Test
    void timePassesThroughEveryFireRetryAndStepOfAChain() {
        Registration flaky = Registration.of("a:flaky", "every day at 02:00")
                .withFixedBackoff(Duration.ofMinutes(10))
                .withJitter(0);
        try (var test = TestScheduler.start(builder()
                .job(flaky, job -> {
                    if (job.attempt() == 1) {
                        throw new JobFailure("not yet");
                    }
                })
                .job("a:next", "after a:flaky", job -> {})
                .job("a:own", after -> Optional.of(after.plus(Duration.ofHours(4))), runs::add)
                .job("a:light", "ephemeral every 12 hours", runs::add))) {
            test.advance(Duration.ofDays(2));

            assertThat(test.executions("a:flaky"))
                    .extracting(ExecutionView::state)
                    .containsExactly(State.FAILED, State.COMPLETED, State.FAILED, State.COMPLETED);
            assertThat(test.executions("a:next"))
                    .extracting(ExecutionView::completedAt)
                    .containsExactly(Instant.parse("2030-01-01T02:10:00Z"), Instant.parse("2030-01-02T02:10:00Z"));
            assertThat(runs).filteredOn(run -> run.jobKey().equals("a:own")).hasSize(12);
            assertThat(runs).filteredOn(run -> run.jobKey().equals("a:light")).hasSize(4);
        }
    }

    @Test
    void itShowsWhatWaitsAndAwaitsOnlyWhatCanRun() {
        try (var test = TestScheduler.start(builder().job(Registration.of("mail:send"), runs::add))) {
            Croniq croniq = test.croniq();
            croniq.operations()
                    .jobs()
                    .create(Caller.SYSTEM, new Jobs.Create("other:job", null, Map.of()))
                    .await();
            croniq.trigger("other:job");
            croniq.producer()
                    .trigger(Trigger.of("mail:send")
                            .withMetadata(Map.of("to", "ann"))
                            .withRunAt(test.now().plusSeconds(60)));

            test.advance(Duration.ofSeconds(59));
            assertThat(test.enqueued("mail:send"))
                    .extracting(ExecutionView::metadata)
                    .containsExactly(Map.of("to", "ann"));

            test.advance(Duration.ofSeconds(1));
            assertThat(test.enqueued("mail:send")).isEmpty();

            croniq.handle("other:*", runs::add);
            test.awaitIdle();
            assertThat(runs).extracting(JobContext::jobKey).containsExactly("mail:send", "other:job");
        }
    }

    @Test
    void aTaskThatIsFarAheadRunsOnTimeThroughItsSnoozes() {
        Task<String> remind = Task.of("order:remind", String.class);
        List<String> heard = new CopyOnWriteArrayList<>();
        try (var test = TestScheduler.start(builder().job(remind, (order, job) -> {
            heard.add(order + " " + job.attempt());
            if (heard.size() < 5) {
                throw new RetryAfter(Duration.ofHours(1));
            }
        }))) {
            test.croniq().tasks(remind).schedule("42", "books", test.now().plus(Duration.ofDays(3)));
            assertThat(test.enqueued("order:remind")).hasSize(1);

            test.advance(Duration.ofDays(4));

            assertThat(heard).hasSize(5).containsOnly("books 1");
            assertThat(test.executions("order:remind"))
                    .last()
                    .extracting(ExecutionView::state, ExecutionView::completedAt)
                    .containsExactly(State.COMPLETED, Instant.parse("2030-01-04T04:00:00Z"));
        }
    }

    @Test
    void aHandlerThatHangsIsNamed() throws Exception {
        CountDownLatch started = new CountDownLatch(1);
        try (var test = TestScheduler.start(builder().job(Registration.of("a:slow"), job -> {
            started.countDown();
            new CountDownLatch(1).await();
        }))) {
            test.croniq().trigger("a:slow");
            started.await();

            assertThatThrownBy(() -> test.awaitIdle(Duration.ofMillis(20)))
                    .hasMessage("the scheduler is not idle after 20ms: attempt 1 of a:slow is running");
        }
    }
}
