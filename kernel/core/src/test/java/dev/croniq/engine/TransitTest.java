package dev.croniq.engine;

import static dev.croniq.engine.World.pollBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.engine.state.Ack;
import dev.croniq.engine.state.PollRequest;
import dev.croniq.feature.reports.Maintenance;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Execution.State;
import dev.croniq.plugin.store.Hold;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Work on its way to a runner is neither lost nor started twice. */
class TransitTest {
    private final World world = new World("job a:b { disabled; retry none {}; timeout 1s }");
    private final UUID id = world.trigger("a:b");

    /** A list that asks for no work. */
    private static PollRequest list(long number, long settled) {
        return pollBy("r")
                .withMaxInflight(0)
                .withInflight(List.of())
                .withNumber(number)
                .withSettled(settled);
    }

    private void send(PollRequest poll) {
        assertThat(World.executionsOf(world.poll(poll.withMaxInflight(1))))
                .extracting(Execution::id)
                .containsExactly(id);
    }

    private void keepPolling(PollRequest poll, int seconds) {
        for (int passed = 0; passed < seconds; passed += 10) {
            world.pass("10s");
            world.poll(poll);
        }
    }

    private State state() {
        return world.stored(id).state();
    }

    @ParameterizedTest(name = "in a later term: {0}")
    @ValueSource(booleans = {false, true})
    void itGoesOutAgainAsItWasOnceItsPollIsSettledAndNoSooner(boolean restart) {
        send(list(1, 0));
        if (restart) {
            world.restartAfter("1s");
        }

        keepPolling(list(2, 0), 200);
        assertThat(state()).as("its answer may yet arrive").isEqualTo(State.CLAIMED);

        world.poll(list(3, 2));
        Execution again = world.takeOne("other");
        assertThat(again.id()).isEqualTo(id);
        assertThat(again.attempt()).isEqualTo(1);
    }

    @ParameterizedTest(name = "in a later term: {0}")
    @ValueSource(booleans = {false, true})
    void withoutNumbersItGoesOutAgainOnceNoPollCanBeOpen(boolean restart) {
        send(list(0, 0));
        if (restart) {
            world.restartAfter("1h");
        }

        keepPolling(list(0, 0), 40);
        assertThat(state()).isEqualTo(State.CLAIMED);

        world.pass("39s");
        world.poll(list(0, 0));
        assertThat(state()).isEqualTo(State.QUEUED);
    }

    @Test
    void severalKeepTheirOrder() {
        List<UUID> all = List.of(id, world.trigger("a:b"), world.trigger("a:b"));
        world.poll(list(1, 0).withMaxInflight(3));

        assertThat(World.executionsOf(world.poll(list(2, 1).withMaxInflight(3))))
                .extracting(Execution::id)
                .isEqualTo(all);
    }

    @Test
    void aListThatWasMadeBeforeTheClaimProvesNothing() {
        send(list(5, 3));
        world.poll(list(4, 3));
        assertThat(state()).isEqualTo(State.CLAIMED);
    }

    @Test
    void aResultInTheSamePollCounts() {
        send(list(1, 0));
        world.restartAfter("1s");
        world.poll(list(2, 1).withAcks(List.of(new Ack(id, Ack.Result.SUCCESS, null, 1L, null))));
        assertThat(state()).isEqualTo(State.COMPLETED);
    }

    @Test
    void whatTheRunnerHasMentionedIsNeverSentAgain() {
        send(list(1, 0));
        world.poll(list(2, 1).withInflight(List.of(id)));
        keepPolling(list(3, 2), 70);
        assertThat(state()).isEqualTo(State.DEAD);
    }

    @Test
    void aRunnerWithNoInstanceMayHaveRunItAndForgotten() {
        send(list(1, 0).withInstanceId(null));
        world.restartAfter("1s");
        // As for a claim that was stored with none.
        keepPolling(list(2, 1), 50);
        assertThat(state()).isEqualTo(State.CLAIMED);
        keepPolling(list(3, 2), 20);
        assertThat(world.stored(id).outcome().error()).startsWith("lost:");
    }

    @Test
    void aRunnerWithNoListProvesNothing() {
        send(list(1, 0));
        keepPolling(list(2, 1).withInflight(null).withMaxInflight(1), 70);
        assertThat(world.stored(id).outcome().error()).startsWith("lost:");
    }

    @Test
    void theListOfASuccessorProvesNothing() {
        send(list(1, 0));
        world.poll(list(1, 0).withInstanceId("r-2").withInflight(List.of(id)));
        world.restartAfter("1s");
        keepPolling(list(9, 8).withInstanceId("r-2"), 70);
        assertThat(state()).isEqualTo(State.DEAD);
    }

    @Test
    void aClaimInARestoredStoreMayHaveEndedInTheOneThatWasReplaced() {
        send(list(1, 0));
        Maintenance off = world.ask(Engine::maintenance);
        world.tell(engine ->
                engine.setMaintenance(Hold.mark(null, world.wall, "restored").as(Maintenance.class)));
        world.restartAfter("1s");
        world.poll(list(2, 1));
        world.tell(engine -> engine.setMaintenance(off));
        world.restartAfter("1s");

        keepPolling(list(3, 2), 70);
        assertThat(state()).isEqualTo(State.DEAD);
    }

    @Test
    void theLateWithdrawalOfAPollLeavesWhatWasSentAgain() {
        World.OpenPoll first = world.open(list(1, 0).withMaxInflight(1));
        send(list(2, 1));
        world.tell(engine -> engine.work().withdraw(first.handle));
        assertThat(state()).isEqualTo(State.CLAIMED);
    }

    @Test
    void aHeldPollThatItsRunnerHasGivenUpTakesNoWork() {
        world.succeed(world.takeOne("r"));
        World.OpenPoll stale = world.open(list(1, 0).withMaxInflight(1).withMaxWait(null));
        world.poll(list(2, 1));
        world.trigger("a:b");
        assertThat(stale.delivery.work()).isEmpty();
    }

    @Test
    void aRunnerThatLeavesGivesBackWhatItNeverGot() {
        send(list(1, 0));
        world.tell(engine -> engine.work().seeOut(list(2, 1)));
        assertThat(state()).isEqualTo(State.QUEUED);
    }

    @ParameterizedTest(name = "{0}")
    @ValueSource(strings = {"alone", "in a poll", "before the poll"})
    void anAckReleasesThePollThatIsHeldForLackOfRoom(String how) {
        Execution run = world.takeOne("r");
        PollRequest full = pollBy("r").withInflight(List.of(id)).withMaxWait(Duration.ofSeconds(30));
        if (how.equals("before the poll")) {
            world.succeed(run);
        }
        World.OpenPoll held = world.open(full);
        if (how.equals("alone")) {
            assertThat(held.delivery).isNull();
            world.succeed(run);
        } else if (how.equals("in a poll")) {
            world.poll(
                    pollBy("r").withMaxInflight(0).withAcks(List.of(new Ack(id, Ack.Result.SUCCESS, null, 1L, null))));
        }
        assertThat(held.delivery.work()).isEmpty();
        assertThat(held.delivery.cancel()).isEmpty();
    }
}
