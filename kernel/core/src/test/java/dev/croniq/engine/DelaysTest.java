package dev.croniq.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.engine.flows.RequestedRuns;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Execution.State;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs that are not yet due, and what a clock that steps back does to any wait. */
class DelaysTest {

    @Test
    void runsThatAreNotDueNeitherFillTheQueueNorMindAFullOne() {
        var world = new World("job a:b { disabled; max_queue_depth 1 }");
        for (int i = 0; i < 20; i++) {
            trigger(world, null, World.at("23:00"));
        }
        world.trigger("a:b");
        trigger(world, null, World.at("23:00"));

        assertThatThrownBy(() -> world.trigger("a:b")).hasMessageContaining("max_queue_depth of 1");
        assertThat(world.disk.unfinished).hasSize(22);
    }

    @ParameterizedTest
    @ValueSource(strings = {"skip", "replace"})
    void aTriggerForLaterOverlapsNoFire(String overlap) {
        var world = new World("job a:b { every 1 hour; overlap %s }".formatted(overlap));
        UUID later = trigger(world, null, World.at("23:00"));
        world.pass("61m");

        assertThat(world.takeOne("r").scheduledFor()).isEqualTo(World.at("13:00"));
        assertThat(world.stored(later).state()).isEqualTo(State.QUEUED);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRetryAndADelayedTriggerWaitTheirDelay(boolean whileDown) {
        var world = new World("job a:b { disabled; retry fixed { max_attempts 2; delay 5s; jitter 0 } }");
        world.trigger("a:b");
        world.fail(world.takeOne("r"));
        UUID later = trigger(world, null, World.at("12:00:20"));
        stepBack(world, whileDown);

        world.pass("4s");
        assertThat(world.take("r")).isEmpty();
        world.pass("1s");
        assertThat(world.takeOne("r").attempt()).isEqualTo(2);
        world.pass("14s");
        assertThat(world.take("other")).isEmpty();
        world.pass("1s");
        assertThat(world.takeOne("other").id()).isEqualTo(later);
    }

    @Test
    void aTriggerKeepsItsTimeWhenAClockThatJumpedAheadIsPutRight() {
        var world = new World("job a:b { disabled }");
        trigger(world, null, World.at("14:00"));
        world.stepClockTo(World.at("13:00"));
        world.stepClockTo(World.at("12:00"));

        world.pass("119m");
        assertThat(world.take("r")).isEmpty();
        world.pass("1m");
        assertThat(world.take("r")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTimeToLiveAGraceAndAKeyLastAsLongAsTheySay(boolean whileDown) {
        var world = new World(
                "job a:b { disabled; queue_ttl 5m }\njob a:away { once at 2099-01-01T00:00:00Z; external { grace 5m } }");
        UUID waiting = world.trigger("a:b");
        UUID started = world.ask(
                engine -> engine.heartbeats().start(engine.heartbeats().token("a:away", "token")));
        UUID keyed = trigger(world, "key", null);
        stepBack(world, whileDown);

        world.pass("299s");
        assertThat(world.disk.unfinished).containsKeys(waiting, started);
        world.pass("3s");
        assertThat(world.disk.unfinished).isEmpty();
        assertThat(trigger(world, "key", null)).isEqualTo(keyed);
        world.pass("5m");
        assertThat(trigger(world, "key", null)).isNotEqualTo(keyed);
    }

    private static void stepBack(World world, boolean whileDown) {
        if (whileDown) {
            world.wall = World.at("11:00");
            world.restartAfter("0s");
        } else {
            world.stepClockTo(World.at("11:00"));
        }
    }

    private static UUID trigger(World world, String key, Instant runAt) {
        return world.trigger(new RequestedRuns.Request("a:b", Map.of(), Execution.Overrides.NONE, key, runAt))
                .executionId();
    }
}
