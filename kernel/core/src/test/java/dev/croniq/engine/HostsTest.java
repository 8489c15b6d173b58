package dev.croniq.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.engine.state.PollRequest;
import dev.croniq.plugin.model.Event;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Execution.State;
import dev.croniq.runner.common.Durations;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code on host_boot} and {@code runner { each }}. */
class HostsTest {
    private static final String ON_BOOT = "job host:mount { on host_boot; runner { require linux } }";

    @Test
    void aBootFiresOnceOnItsOwnRunnerAcrossRestarts() {
        var world = new World(ON_BOOT);
        world.pass("10m");
        assertThat(booted(world, "other", "boot-0", "1h", "linux")).isEmpty();

        Execution first = booted(world, "a", "boot-1", "1m", "linux").get(0);
        assertThat(first.scheduledFor()).isEqualTo(World.at("12:09"));
        world.fail(first);
        world.restartAfter("1m");

        assertThat(booted(world, "other", "boot-0", "1h", "linux")).isEmpty();
        assertThat(booted(world, "a", "boot-1", "2m", "linux"))
                .extracting(Execution::attempt)
                .containsExactly(2);
        assertThat(booted(world, "a", "boot-2", "5s", "linux"))
                .extracting(Execution::attempt)
                .containsExactly(1);
    }

    @Test
    void twoRunnersOnOneHostCountOnce() {
        var world = new World(ON_BOOT);
        world.pass("10m");

        assertThat(booted(world, "unsuited", "boot-1", "1m")).isEmpty();
        assertThat(booted(world, "a", "boot-1", "1m", "linux")).hasSize(1);
        world.restartAfter("1s");
        assertThat(booted(world, "b", "boot-1", "1m", "linux")).isEmpty();
    }

    @Test
    void aBootWhileTheServerWasDownStillFires() {
        var world = new World(ON_BOOT);
        world.restartAfter("3h");

        assertThat(booted(world, "a", "boot-1", "2h", "linux")).hasSize(1);
    }

    @Test
    void resumingNeverFiresForABootInThePast() {
        var world = new World(ON_BOOT);
        world.tell(engine -> engine.catalog().pause("host:mount", "ana", null));
        world.pass("10m");
        assertThat(booted(world, "a", "boot-1", "1m", "linux")).isEmpty();
        world.tell(engine -> engine.catalog().resume("host:mount", null));
        world.restartAfter("1m");

        assertThat(booted(world, "a", "boot-1", "2m", "linux")).isEmpty();
        assertThat(booted(world, "late", "boot-2", "5m", "linux")).isEmpty();
        assertThat(world.skips()).containsExactly("PAUSED 1 12:09..12:09");
    }

    @Test
    void withoutAnUptimeOnlyAChangeOfIdIsABoot() {
        var world = new World(ON_BOOT);

        assertThat(booted(world, "a", "boot-1", null, "linux")).isEmpty();
        assertThat(booted(world, "a", "boot-2", null, "linux")).hasSize(1);
    }

    @Test
    void aFireRunsOnEveryMatchingRunnerAndRetriesStayThere() {
        var world = new World("job host:clean { every 1 hour; singleton; runner { each; require linux } }");
        world.take("a", "linux");
        world.take("b", "linux");
        world.take("unsuited");
        world.poll(World.pollBy("choosy", "linux").withJobKeys(List.of("other:*")));
        world.restartAfter("1h");

        Execution onA = world.takeOne("a", "linux");
        world.succeed(world.takeOne("b", "linux"));
        world.fail(onA);
        world.pass("20s");

        assertThat(world.take("b", "linux")).isEmpty();
        assertThat(world.takeOne("a", "linux").attempt()).isEqualTo(2);
        assertThat(world.disk.executions).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource({"max_queue_depth 1, QUEUE_FULL", "overlap skip, OVERLAP", "coalesce schedule, COALESCED"})
    void aRunnerThatIsAwayHoldsUpOnlyItselfAndIsReported(String rule, String reason) {
        var world = new World("job host:clean { every 1 minute; %s; runner { each } }".formatted(rule));
        world.take("here");
        world.take("away");

        for (int minute = 0; minute < 5; minute++) {
            world.pass("1m");
            world.succeed(world.takeOne("here"));
        }
        world.succeed(world.stored(triggerAndTake(world)));

        assertThat(world.skips()).containsExactly(reason + " 4 12:02..12:05");
        assertThat(world.events).contains(new Event.RunnerAway("away", "host:clean"));
        world.tell(engine -> engine.work().removeRunner("away"));
        assertThat(world.disk.unfinished).isEmpty();
        assertThat(world.disk.executions.values())
                .filteredOn(run -> run.state() == State.COMPLETED)
                .hasSize(6);
    }

    private static UUID triggerAndTake(World world) {
        UUID id = world.trigger("host:clean");
        assertThat(world.takeOne("here").id()).isEqualTo(id);
        return id;
    }

    private static List<Execution> booted(
            World world, String runner, String bootId, String uptime, String... capabilities) {
        var boot = new PollRequest.Boot(bootId, uptime == null ? null : Durations.parse(uptime));
        return World.executionsOf(
                world.poll(World.pollBy(runner, capabilities).withMaxInflight(9).withBoot(boot)));
    }
}
