package dev.croniq.engine;

import static dev.croniq.engine.World.pollBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.feature.reports.RunnerReport;
import dev.croniq.plugin.model.Event;
import dev.croniq.plugin.model.Execution;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** Runners that are drained, or that stop. */
class RosterTest {
    private final World world = new World("job a:b { disabled }\njob a:each { disabled; runner { each } }");

    private String reason(UUID id) {
        return world.ask(engine -> engine.obstacle(id)).orElseThrow().sentence();
    }

    private RunnerReport.Status status() {
        return world.ask(Engine::runners).get(0).status();
    }

    @Test
    void aDrainOutlastsRestartsOfBothSides() {
        world.trigger("a:b");
        Execution running = world.takeOne("r");
        World.OpenPoll before = world.open(pollBy("r").withMaxWait(null));
        world.tell(engine -> engine.work().drain("r", true));
        UUID id = world.trigger("a:b");
        UUID part = world.trigger("a:each");
        world.succeed(running);
        assertThat(before.delivery.work()).isEmpty();
        assertThat(world.stored(running.id()).state()).isEqualTo(Execution.State.COMPLETED);

        world.restartAfter("1s");
        var restarted = pollBy("r").withInstanceId("r-2").withMaxInflight(5);
        World.OpenPoll held = world.open(restarted.withMaxWait(null));
        assertThat(held.delivery).isNull();
        assertThat(reason(id)).isEqualTo("no other runner can take it, and 'r' is drained");
        assertThat(reason(part)).isEqualTo("it is pinned to the runner 'r', which is drained");

        world.tell(engine -> engine.work().drain("r", false));
        assertThat(held.delivery).isNotNull();
        assertThat(world.poll(restarted).work()).hasSize(2);
    }

    @Test
    void aRunnerThatLeavesHasStoppedAtOnceAndItsRestartsAreNoTrouble() {
        for (int start = 1; start <= 5; start++) {
            var poll = pollBy("r").withInstanceId("r-" + start);
            world.poll(poll);
            assertThat(status()).isEqualTo(RunnerReport.Status.ONLINE);

            world.tell(engine -> engine.work().seeOut(poll));
            world.restartAfter("1s");
            assertThat(status()).isEqualTo(RunnerReport.Status.STOPPED);
            assertThatThrownBy(() -> world.poll(poll))
                    .as("a poll that comes late")
                    .hasMessageContaining("runner id");
        }
        assertThat(reason(world.trigger("a:b"))).isEqualTo("no other runner can take it, and 'r' has stopped");
        assertThat(world.events).doesNotContain(new Event.RunnerFlapping("r"), new Event.RunnerLost("r"));
    }

    @Test
    void aProcessThatLeavesAfterItsSuccessorCameStopsNothing() {
        world.poll(pollBy("r"));
        world.poll(pollBy("r").withInstanceId("r-2"));
        world.tell(engine -> engine.work().seeOut(pollBy("r")));
        assertThat(status()).isEqualTo(RunnerReport.Status.ONLINE);
    }
}
