package dev.croniq.engine;

import static dev.croniq.engine.World.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Execution.State;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.store.Snapshot;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RetirementTest {
    private static final String FILE = "job a:b { every 10 minutes }";

    enum Vanishing {
        BY_RELOAD,
        BY_RELOAD_THEN_RESTART,
        WHILE_DOWN;

        void happen(World world) {
            if (this != WHILE_DOWN) {
                world.reload("");
            }
            if (this != BY_RELOAD) {
                world.restartWith("");
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void waitingRunsStateAndPauseAreHeldAndReturn(Vanishing vanishing) {
        World world = new World(FILE);
        world.tell(engine -> engine.catalog().seedState("a:b", Map.of("n", "1")));
        world.tell(engine -> engine.catalog().pause("a:b", "ops", null));
        UUID waiting = world.trigger("a:b");
        vanishing.happen(world);

        assertThat(world.take("r")).isEmpty();
        world.tell(engine -> assertThat(engine.catalog().jobs()).isEmpty());
        assertThat(retired(world))
                .containsExactly(new Jobs.Retired("a:b", World.START, World.START.plus(Duration.ofDays(7)), 1, true));
        assertThatThrownBy(() -> world.trigger("a:b")).hasMessageContaining("is retired");
        world.restartAfter("6d");
        world.reload(FILE);

        assertThat(retired(world)).isEmpty();
        assertThat(world.takeOne("r").id()).isEqualTo(waiting);
        assertThat(world.ask(engine -> engine.job("a:b")).state()).containsEntry("n", "1");
        assertThat(world.ask(engine -> engine.job("a:b")).pause().by()).isEqualTo("ops");
    }

    @ParameterizedTest
    @EnumSource
    void afterAWeekItsRunsAreCancelledAndNothingIsLeft(Vanishing vanishing) {
        World world = new World(FILE);
        UUID waiting = world.trigger("a:b");
        vanishing.happen(world);
        world.stepClockTo(World.START.plus(Duration.ofDays(7)).minusSeconds(5));
        world.pass("2s");
        assertThat(world.stored(waiting).state()).isEqualTo(State.QUEUED);
        world.pass("5s");

        assertThat(world.stored(waiting).outcome().error()).contains("did not return within a week");
        assertThat(world.fires()).isEmpty();
        assertThat(world.disk.snapshot()).isEqualTo(Snapshot.EMPTY);
    }

    @ParameterizedTest
    @EnumSource
    void aDeleteCancelsAtOnceAndTheJobThenStartsAfresh(Vanishing vanishing) {
        World world = new World(FILE);
        UUID waiting = world.trigger("a:b");
        vanishing.happen(world);
        world.tell(engine -> engine.catalog().removeJob("a:b"));

        assertThat(world.stored(waiting).state()).isEqualTo(State.CANCELLED);
        assertThat(world.disk.snapshot()).isEqualTo(Snapshot.EMPTY);
        world.pass("25m");
        world.reload(FILE);
        world.pass("1s");
        assertThat(world.fires()).isEmpty();
        assertThat(world.skips()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aFireOfABriefAbsenceRunsOnce(Vanishing vanishing) {
        World world = new World(FILE);
        world.pass("599700ms");
        vanishing.happen(world);
        world.pass("700ms");
        assertThat(world.fires()).isEmpty();
        world.reload(FILE);
        world.pass("1s");
        world.restartAfter("1s");

        assertThat(world.fires()).containsExactly(at("12:10"));
        assertThat(world.skips()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void theFiresOfALongAbsenceAreRecordedAndNothingRunsForThePast(Vanishing vanishing) {
        String file = "job a:b { every 10 minutes; run_on_register }";
        World world = new World(file);
        world.succeed(world.takeOne("r"));
        vanishing.happen(world);
        world.pass("30m5s");
        world.restartWith(file);
        world.pass("1s");

        assertThat(world.take("r")).isEmpty();
        assertThat(world.skips()).containsExactly("RETIRED 3 12:10..12:30");
        world.pass("10m");
        assertThat(world.fires()).containsExactly(at("12:40"));
    }

    @Test
    void aRetryAndARunWithATimeToLiveAreHeldToo() {
        String file = "job a:b { disabled; queue_ttl 1m }";
        World world = new World(file);
        world.trigger("a:b");
        Execution running = world.takeOne("r");
        world.reload("");
        world.fail(running);
        world.pass("10m");

        assertThat(retired(world).get(0).held()).isEqualTo(1);
    }

    @Test
    void aStepThatWasBrieflyAwayStillFollowsAndOneLongAwayRecordsIt() {
        String first = "job a:first { disabled }\n";
        String both = first + "job a:next { after a:first }";
        World world = new World(both);
        world.reload(first);
        for (String wait : List.of("1s", "2m")) {
            world.pass(wait);
            world.trigger("a:first");
            world.succeed(world.takeOne("r"));
        }
        world.reload(both);

        assertThat(world.takeOne("r").jobKey()).isEqualTo("a:next");
        assertThat(world.skips()).singleElement().asString().startsWith("RETIRED 1");
    }

    @ParameterizedTest
    @EnumSource
    void aFanInRemembersWhatItHadHeard(Vanishing vanishing) {
        String file = "job a:x { disabled }\njob a:y { disabled }\njob a:z { after a:x a:y }";
        World world = new World(file);
        world.trigger("a:x");
        world.succeed(world.takeOne("r"));
        vanishing.happen(world);
        world.pass("5s");
        world.reload(file);
        world.trigger("a:y");
        world.succeed(world.takeOne("r"));

        assertThat(world.takeOne("r").jobKey()).isEqualTo("a:z");
    }

    private static List<Jobs.Retired> retired(World world) {
        return world.ask(engine -> engine.catalog().retired());
    }
}
