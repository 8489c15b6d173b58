package dev.croniq.engine;

import static dev.croniq.engine.World.pollBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.engine.flows.RequestedRuns;
import dev.croniq.engine.state.Ack;
import dev.croniq.engine.state.Delivery;
import dev.croniq.engine.state.PollRequest;
import dev.croniq.plugin.model.DeadLetter;
import dev.croniq.plugin.model.Event;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Execution.State;
import dev.croniq.plugin.model.Job;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AttemptsTest {
    @ParameterizedTest
    @CsvSource({
        "'exponential { base 2s; cap 10s; jitter 0', 2 4 8 10",
        "'linear { base 2s; step 3s; cap 9s; jitter 0', 2 5 8 9",
        "'fixed { delay 90s; jitter 0', 90 90 90 90"
    })
    void retriesWaitTheirDelay(String policy, String delays) {
        var world = new World("job a:b { disabled; retry %s; max_attempts 5 } }".formatted(policy));
        world.trigger("a:b");
        for (String seconds : delays.split(" ", -1)) {
            world.fail(world.takeOne("r"));
            world.pass(Long.parseLong(seconds) * 1000 - 1 + "ms");
            assertThat(world.take("r")).isEmpty();
            world.pass("1ms");
        }
        assertThat(world.takeOne("r").attempt()).isEqualTo(5);
    }

    @Test
    void theCapHoldsAfterJitter() {
        var random = new SplittableRandom(1);
        List<Duration> delays = Stream.generate(() -> Job.named("").retry().delayAfter(5000, random))
                .limit(200)
                .toList();
        assertThat(Collections.max(delays)).isEqualTo(Duration.ofSeconds(30));
        assertThat(Collections.min(delays)).isBetween(Duration.ofMillis(22_500), Duration.ofSeconds(24));
    }

    @Test
    void aRetryKeepsWhatTheTriggerAskedForAndItsDelayAcrossARestart() {
        var world = new World("job a:b { disabled; metadata { a 1; b 2 }; retry fixed { delay 1m; jitter 0 } }");
        var overrides = new Execution.Overrides(List.of("gpu"), List.of(), Duration.ofHours(4), true);
        world.trigger(new RequestedRuns.Request("a:b", Map.of("b", "3"), overrides, null, null));
        Execution first = world.takeOne("r", "gpu");
        world.fail(first);
        world.restartAfter("30s");
        assertThat(world.take("r", "gpu")).isEmpty();
        world.pass("30s");
        assertThat(world.take("plain")).isEmpty();
        Delivery.Assignment retry = world.poll(pollBy("r", "gpu")).work().get(0);
        assertThat(retry.timeout()).isEqualTo(Duration.ofHours(4));
        assertThat(retry.execution().metadata()).isEqualTo(Map.of("a", "1", "b", "3"));
        assertThat(retry.execution().scheduledFor()).isEqualTo(first.scheduledFor());
        assertThat(world.stored(first.id()).outcome().retryId())
                .isEqualTo(retry.execution().id());
    }

    @Test
    void theLastFailureLeavesADeadLetterThatReplaysOnce() {
        var world = new World(
                "job a:b { disabled; retry none {}; max_queue_depth 1; dead_letter { retention 2d; operator_hint \"call ops\" } }");
        world.trigger("a:b");
        Execution run = world.takeOne("r");
        world.fail(run);
        DeadLetter letter = world.disk.deadLetters.get(run.id());
        assertThat(letter.execution().outcome().deadReason()).isEqualTo("exhausted after 1 attempts: boom — call ops");
        assertThat(letter.expiresAt()).isEqualTo(world.wall.plus(Duration.ofDays(2)));

        world.trigger("a:b");
        assertThat(world.ask(engine -> engine.triggers().replay(letter, false)).attempt())
                .isEqualTo(2);
        assertThat(world.disk.deadLetters).isEmpty();
        assertThatThrownBy(() -> world.ask(engine -> engine.triggers().replay(letter, false)))
                .hasMessageContaining("no dead letter");
    }

    @Test
    void aStaleReplayMustBeForced() {
        var world = new World("job a:b { disabled; retry none {}; dead_letter { replay_max_age 1m } }");
        world.trigger("a:b");
        Execution run = world.takeOne("r");
        world.fail(run);
        world.pass("2m");
        DeadLetter letter = world.disk.deadLetters.get(run.id());
        assertThatThrownBy(() -> world.ask(engine -> engine.triggers().replay(letter, false)))
                .hasMessageContaining("replay_max_age of 1m");
        assertThat(world.ask(engine -> engine.triggers().replay(letter, true)).scheduledFor())
                .isEqualTo(World.START);
    }

    @Test
    void withoutDeadLettersAPermanentFailureJustEnds() {
        var world = new World("job a:b { disabled; dead_letter { enabled false } }");
        world.trigger("a:b");
        Execution run = world.takeOne("r");
        world.ack(run, new Ack(run.id(), Ack.Result.PERMANENT_FAILURE, "bad input", null, null));
        assertThat(world.disk.executions.values()).extracting(Execution::state).containsExactly(State.FAILED);
        assertThat(world.disk.deadLetters).isEmpty();
    }

    @Test
    void withOneAttemptALostRunIsDeadLetteredAndNotRunAgain() {
        var world = new World("job a:b { disabled; retry none {} }");
        UUID id = world.trigger("a:b");
        world.takeOne("r");
        world.pass("61s");
        assertThat(world.take("other")).isEmpty();
        assertThat(world.disk.deadLetters.get(id).execution().outcome().error()).startsWith("lost:");
        assertThat(world.events).contains(new Event.RunnerLost("r"));
    }

    @Test
    void aFrozenRunnerIsToldToStopAndItsLateResultChangesNothing() {
        var world = new World("job a:b { disabled }");
        world.trigger("a:b");
        Execution first = world.takeOne("frozen");
        world.pass("65s");
        Execution second = world.takeOne("other");
        PollRequest waking = pollBy("frozen").withInflight(List.of(first.id()));
        assertThat(world.poll(waking).cancel()).containsExactly(first.id());
        assertThat(world.poll(waking).cancel()).isEmpty();
        world.succeed(first);
        assertThat(world.stored(first.id()).state()).isEqualTo(State.FAILED);
        assertThat(world.stored(second.id()).state()).isEqualTo(State.CLAIMED);
    }

    @Test
    void renewalsWriteNothingAndIgnoreTheWallClock() {
        var world = new World("job a:b { disabled; timeout none }");
        world.trigger("a:b");
        Execution run = world.takeOne("r");
        int commits = world.disk.commits;
        world.stepClockTo(World.at("23:00"));
        world.pass("50s");
        assertThat(world.renew(run)).isEqualTo(RunnerProtocol.Hold.HELD);
        assertThat(world.disk.commits).isEqualTo(commits);
        for (int i = 0; i < 100; i++) {
            world.pass("50s");
            assertThat(world.renew(run)).isEqualTo(RunnerProtocol.Hold.HELD);
        }
    }

    @Test
    void anOverdueAttemptFailsAWholeLeaseAfterItsTimeout() {
        var world = new World("job a:b { disabled; timeout 10s }");
        world.trigger("a:b");
        Execution run = world.takeOne("r");
        world.pass("50s");
        world.renew(run);
        world.pass("19s");
        assertThat(world.stored(run.id()).state()).isEqualTo(State.CLAIMED);
        world.pass("2s");
        assertThat(world.stored(run.id()).outcome().error()).startsWith("overdue:");
        assertThat(world.poll(pollBy("r")).cancel()).containsExactly(run.id());
    }

    @Test
    void sendingTheLogOfWorkThatHasEndedIsNotOverdue() {
        var world = new World("job a:b { disabled; timeout 10s }");
        world.trigger("a:b");
        Execution ended = world.takeOne("r");
        world.trigger("a:b");
        Execution stuck = world.takeOne("other");
        for (int call = 0; call < 10; call++) {
            world.pass("30s");
            world.tell(engine -> engine.work().noteOutput("client", ended.id(), true));
            world.tell(engine -> engine.work().noteOutput("client", stuck.id(), false));
        }
        world.succeed(ended);

        assertThat(world.stored(ended.id()).state()).isEqualTo(State.COMPLETED);
        assertThat(world.stored(stuck.id()).outcome().error()).startsWith("overdue:");
    }

    @Test
    void aResultHeldUpByAnOutageStillCounts() {
        var world = new World("job a:b { disabled; timeout 10s; singleton }");
        world.trigger("a:b");
        world.trigger("a:b");
        Execution run = world.takeOne("r");
        world.restartAfter("1h");
        world.pass("50s");
        assertThat(world.take("other")).isEmpty();
        world.succeed(run);
        assertThat(world.stored(run.id()).state()).isEqualTo(State.COMPLETED);
    }

    @Test
    void workForAPollThatWentAwayIsFreeAtOnce() {
        var world = new World("job a:b { disabled; retry none {} }");
        World.OpenPoll gone = world.open(pollBy("gone").withMaxWait(null));
        UUID id = world.trigger("a:b");
        world.tell(engine -> engine.work().withdraw(gone.handle));
        assertThat(world.takeOne("other").id()).isEqualTo(id);
    }

    @Test
    void aNewProcessTakesOverItsRunnerIdEvenAcrossARestart() {
        var world = new World("job a:b { disabled }");
        UUID id = world.trigger("a:b");
        world.takeOne("r");
        world.restartAfter("1s");
        World.OpenPoll old = world.open(pollBy("r").withMaxWait(null));
        world.poll(pollBy("r").withInstanceId("r-2"));
        assertThat(old.refusal.status()).isEqualTo(409);
        assertThat(world.stored(id).outcome().error()).isEqualTo("lost: runner 'r' was restarted");
        assertThatThrownBy(() -> world.poll(pollBy("r"))).hasMessageContaining("a newer process");
    }

    @Test
    void aNewProcessKeepsWhatItListsAndTheOldOneSeesThatOut() {
        var world = new World("job a:b { disabled; retry none {} }");
        UUID listed = world.trigger("a:b");
        world.takeOne("r");
        world.restartAfter("1s");
        world.poll(pollBy("r").withInstanceId("r-2").withInflight(List.of(listed)));
        var old = pollBy("r").withInflight(List.of(listed));
        UUID unknown = UUID.randomUUID();

        world.pass("45s");
        world.tell(engine -> assertThat(engine.work().seeOut(old.withInflight(List.of(listed, unknown))))
                .containsExactly(unknown));
        world.pass("45s");
        assertThat(world.stored(listed).state()).isEqualTo(Execution.State.CLAIMED);

        world.tell(engine ->
                engine.work().seeOut(old.withAcks(List.of(new Ack(listed, Ack.Result.SUCCESS, null, 1L, null)))));
        assertThat(world.stored(listed).state()).isEqualTo(Execution.State.COMPLETED);
        world.tell(engine -> assertThat(engine.work().runners().get(0).profile().instanceId())
                .isEqualTo("r-2"));
    }

    @Test
    void aRunnerIdBelongsToItsFirstClientUntilDeleted() {
        var world = new World("");
        world.take("r");
        world.restartAfter("1d");
        PollRequest stranger = pollBy("r").withClientId("stranger");
        assertThatThrownBy(() -> world.poll(stranger)).hasMessageContaining("belongs to another client");
        world.tell(engine -> engine.work().removeRunner("r"));
        assertThat(world.poll(stranger).work()).isEmpty();
    }

    @Test
    void aCancelWakesTheHolderAndNothingStartsBesideTheDyingRun() {
        var world = new World("job a:b { disabled; singleton }");
        world.trigger("a:b");
        UUID second = world.trigger("a:b");
        Execution first = world.takeOne("r");
        World.OpenPoll waiting =
                world.open(pollBy("r").withInflight(List.of(first.id())).withMaxWait(Duration.ofSeconds(30)));
        world.ask(engine -> engine.triggers().cancel(first.id(), "ada"));
        assertThat(waiting.delivery.cancel()).containsExactly(first.id());
        assertThat(world.stored(first.id()).state()).isEqualTo(State.CANCELLED);
        assertThat(world.take("other")).isEmpty();
        world.fail(first);
        assertThat(world.takeOne("other").id()).isEqualTo(second);
        assertThat(world.disk.executions).hasSize(2);
    }

    @Test
    void stateIsStoredWithTheSuccessAndItsJobRunsAlone() {
        var world = new World("job a:b { disabled }");
        world.tell(engine -> engine.catalog().seedState("a:b", Map.of("n", "1")));
        world.trigger("a:b");
        world.trigger("a:b");
        Execution first = world.takeOne("r");
        world.ack(first, new Ack(first.id(), Ack.Result.SUCCESS, null, null, Map.of("n", "2")));
        world.restartAfter("1s");
        world.tell(engine -> engine.catalog().seedState("a:b", Map.of("n", "1")));
        assertThat(world.poll(pollBy("r")).work().get(0).state()).isEqualTo(Map.of("n", "2"));
    }
}
