package dev.croniq.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.runner.transport.ExecutionStatus;
import dev.croniq.runner.transport.RefusedException;
import dev.croniq.runner.transport.Triggered;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ProducerTest {
    private record Call(List<Map<String, Object>> triggers, CompletableFuture<List<Triggered>> reply) {
        void accept() {
            reply.complete(triggers.stream()
                    .map(trigger -> new Triggered("id-" + trigger.get("job_key"), false, false, null))
                    .toList());
        }
    }

    private final List<Call> calls = new CopyOnWriteArrayList<>();
    private final Map<String, Deque<CompletableFuture<ExecutionStatus>>> statuses = new HashMap<>();
    private final Producer producer = Producer.builder()
            .transport(new FakeServer() {
                @Override
                public CompletableFuture<List<Triggered>> trigger(List<Map<String, Object>> triggers) {
                    var call = new Call(triggers, new CompletableFuture<>());
                    calls.add(call);
                    return call.reply;
                }

                @Override
                public CompletableFuture<ExecutionStatus> execution(String id, long waitMs) {
                    var answers = statuses.get(id);
                    return answers.size() > 1 ? answers.remove() : answers.element();
                }
            })
            .build();

    private List<CompletableFuture<Triggered>> trigger(String... keys) {
        return Stream.of(keys).map(Trigger::of).map(producer::triggerAsync).toList();
    }

    private static CompletableFuture<ExecutionStatus> status(String id, String state, String retryId) {
        return CompletableFuture.completedFuture(new ExecutionStatus(id, "job", state, 1, null, retryId));
    }

    @Test
    void triggersMadeDuringARequestShareTheNext() {
        var results = trigger("a", "b", "c", "d");
        for (int i = 0; i < 3; i++) {
            calls.get(i).accept();
        }

        assertThat(calls).extracting(call -> call.triggers.size()).containsExactly(1, 1, 2);
        assertThat(results)
                .extracting(result -> result.join().executionId())
                .containsExactly("id-a", "id-b", "id-c", "id-d");
    }

    @Test
    void aBadTriggerFailsOnlyItsOwnCaller() {
        var results = trigger("a", "b", "bad", "good");
        for (int i = 0; i < calls.size(); i++) {
            if (calls.get(i).triggers.contains(Trigger.of("bad").fields())) {
                calls.get(i).reply.completeExceptionally(new RefusedException(400, "NUL"));
            } else {
                calls.get(i).accept();
            }
        }

        assertThatThrownBy(results.get(2)::join).hasRootCauseMessage("NUL");
        assertThat(results.get(3).join().executionId()).isEqualTo("id-good");
    }

    @Test
    void aTriggerOfUnknownFateIsNotSentAgain() {
        var result = trigger("a").get(0);

        calls.get(0).reply.completeExceptionally(new IOException("connection reset"));

        assertThat(result).isCompletedExceptionally();
        assertThat(calls).hasSize(1);
    }

    @Test
    void awaitFollowsRetriesThroughAnOutage() throws Exception {
        statuses.put("1", new ArrayDeque<>(List.of(status("1", "claimed", null), status("1", "failed", "2"))));
        statuses.put(
                "2",
                new ArrayDeque<>(
                        List.of(CompletableFuture.failedFuture(new IOException()), status("2", "completed", null))));

        assertThat(producer.await("1", Duration.ofMinutes(1)).id()).isEqualTo("2");
    }

    @Test
    void awaitSaysWhereAnUnfinishedExecutionStands() {
        statuses.put("1", new ArrayDeque<>(List.of(status("1", "queued", null))));

        assertThatThrownBy(() -> producer.await("1", Duration.ZERO))
                .isInstanceOf(TimeoutException.class)
                .hasMessageEndingWith("it is queued");
    }
}
