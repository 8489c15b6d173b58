package dev.croniq.engine;

import static dev.croniq.engine.World.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.plugin.model.Execution;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class FixedDelayTest {
    private static final String FILE =
            "job a:b { fixed_delay 5m; retry fixed { delay 10m; jitter 0; max_attempts 2 } }";

    @Test
    void itStartsAtOnceAndThenCountsFromTheEndOfEachRun() {
        var world = new World(FILE);
        world.pass("20m");
        assertThat(next(world)).isEmpty();
        world.succeed(world.takeOne("r"));
        assertThat(next(world)).contains(at("12:25"));
        world.pass("1h");
        assertThat(world.fires()).containsExactly(at("12:00"), at("12:25"));
        assertThat(world.skips()).isEmpty();
    }

    @Test
    void retriesBelongToTheRunAndAFailureStopsNothing() {
        var world = new World(FILE);
        world.fail(world.takeOne("r"));
        assertThat(next(world)).isEmpty();
        world.pass("10m");
        world.fail(world.takeOne("r"));
        world.pass("6m");
        assertThat(world.fires()).containsExactly(at("12:00"), at("12:15"));
    }

    @Test
    void aTriggeredRunAndACancelledOneCountToo() {
        var world = new World(FILE);
        world.pass("7m");
        var first = world.disk.executions.keySet().iterator().next();
        world.ask(engine -> engine.triggers().cancel(first, "me"));
        world.pass("4m");
        world.trigger("a:b");
        world.succeed(world.takeOne("r"));
        world.pass("10m");
        assertThat(world.fires()).containsExactly(at("12:00"), at("12:16"));
    }

    @Test
    void aRestartNeitherRestartsTheWaitNorDoublesARun() {
        var world = new World(FILE);
        Execution first = world.takeOne("r");
        world.restartAfter("10m");
        world.succeed(first);
        world.restartAfter("2m");
        world.pass("4m");
        assertThat(world.fires()).containsExactly(at("12:00"), at("12:15"));
    }

    @Test
    void anOutageIsFollowedByOneRunWhateverTheCatchUp() {
        var world = new World("job a:b { fixed_delay 5m; catch_up none }");
        world.succeed(world.takeOne("r"));
        world.restartAfter("3h");
        assertThat(world.fires()).containsExactly(at("12:00"), at("15:00"));
    }

    @Test
    void aPausePutsTheFireOff() {
        var world = new World(FILE);
        world.succeed(world.takeOne("r"));
        world.tell(engine -> engine.catalog().pause("a:b", "me", null));
        world.pass("30m");
        assertThat(next(world)).isEmpty();
        world.tell(engine -> engine.catalog().resume("a:b", engine.now()));
        world.pass("1m");
        assertThat(world.fires()).containsExactly(at("12:00"), at("12:30:01"));
        assertThat(world.skips()).isEmpty();
    }

    @Test
    void aClosedWindowPutsItOffAndABoundEndsIt() {
        var world = new World("job a:b { fixed_delay 10m { window 12:30..14:00; not_after 2027-01-04T12:45:00Z } }");
        assertThat(next(world)).contains(at("12:30"));
        world.pass("30m");
        world.succeed(world.takeOne("r"));
        world.pass("10m");
        world.succeed(world.takeOne("r"));
        world.pass("30m");
        assertThat(world.fires()).containsExactly(at("12:30"), at("12:40"));
    }

    @Test
    void anEditCountsFromTheLastEnd() {
        var world = new World(FILE);
        world.succeed(world.takeOne("r"));
        world.pass("3m");
        world.reload("job a:b { fixed_delay 4m }");
        assertThat(next(world)).contains(at("12:04"));
    }

    @Test
    void aRetiredJobStaysQuietWhenItsRunEndsAndGoesOnWhenItReturns() {
        var world = new World(FILE);
        Execution first = world.takeOne("r");
        world.reload("");
        world.succeed(first);
        world.pass("20m");
        world.reload(FILE);
        world.pass("1s");
        assertThat(world.fires()).containsExactly(at("12:00"), at("12:20:00.001"));
    }

    @Test
    void aStepBackOfTheClockCostsAtMostOneDelay() {
        var world = new World(FILE);
        world.succeed(world.takeOne("r"));
        world.stepClockTo(at("09:00"));
        assertThat(next(world)).contains(at("09:05"));
    }

    @Test
    void aDelayIsAWholeNumberOfSeconds() {
        for (String bad : new String[] {"", "0s", "1500ms"}) {
            assertThatThrownBy(() -> World.compile("job a:b { fixed_delay %s }".formatted(bad)))
                    .hasMessageContaining("whole number of seconds");
        }
    }

    private static Optional<Instant> next(World world) {
        return world.ask(engine -> engine.catalog().job("a:b")).nextFire();
    }
}
