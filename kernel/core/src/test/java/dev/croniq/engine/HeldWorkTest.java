package dev.croniq.engine;

import static dev.croniq.engine.World.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.feature.reports.Maintenance;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Execution.State;
import dev.croniq.plugin.operations.Server.Held;
import dev.croniq.plugin.operations.Server.HeldJob;
import dev.croniq.plugin.store.Batch;
import dev.croniq.plugin.store.Hold;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class HeldWorkTest {

    /** As a backup taken now, and started after this long. */
    private static void restore(World world, String after) {
        world.disk.apply(Batch.EMPTY.withDocuments(List.of(Hold.mark(null, world.wall, "restored"))));
        world.restartAfter(after);
    }

    private static Held held(World world) {
        return world.ask(engine -> engine.heldWork().list());
    }

    private static void drop(World world, String... patterns) {
        world.tell(engine -> engine.heldWork().drop(List.of(patterns), false, "ada"));
    }

    private static void end(World world) {
        world.tell(engine -> engine.setMaintenance(Maintenance.OFF));
    }

    @Test
    void nothingRunsFailsOrExpiresThroughRestartsOfServerAndRunner() {
        var world = new World("""
                job a:claimed { disabled; timeout 1m }
                job a:queued { disabled; queue_ttl 5m }
                job a:hourly { every 1 hour }
                job a:outside { every 1 hour; external { grace 1m } }
                """);
        world.trigger("a:claimed");
        Execution claimed = world.takeOne("r");
        UUID queued = world.trigger("a:queued");
        restore(world, "150m");

        for (String instance : List.of("r-1", "r-2")) {
            assertThat(world.poll(World.pollBy("r").withInstanceId(instance).withInflight(List.of()))
                            .work())
                    .isEmpty();
            world.pass("20m");
            world.restartAfter("1m");
        }

        assertThat(world.disk.executions).containsOnlyKeys(claimed.id(), queued);
        assertThat(world.stored(claimed.id()).state()).isEqualTo(State.CLAIMED);
        assertThat(world.skips()).isEmpty();

        assertThat(world.<Instant>ask(
                        engine -> engine.catalog().job("a:hourly").nextFire().orElseThrow()))
                .isEqualTo(at("16:00"));
        assertThat(held(world))
                .isEqualTo(new Held(
                        at("14:30"),
                        List.of(
                                new HeldJob("a:claimed", 0, 1, 0, 0, at("12:00"), at("12:00"), 0),
                                new HeldJob("a:hourly", 0, 0, 2, 0, at("13:00"), at("14:00"), 1),
                                new HeldJob("a:queued", 1, 0, 0, 0, at("12:00"), at("12:00"), 0)),
                        0));
    }

    @Test
    void whatIsListedIsWhatRuns() {
        var world = new World("""
                job a:all { every 10 minutes; max_queue_depth 3 }
                job a:latest { every 10 minutes; catch_up latest }
                job a:none { every 10 minutes; catch_up none }
                job a:paused { every 10 minutes; paused }
                """);
        restore(world, "65m");
        assertThat(held(world).jobs())
                .containsExactly(
                        new HeldJob("a:all", 0, 0, 3, 0, at("12:40"), at("13:00"), 0),
                        new HeldJob("a:latest", 0, 0, 1, 0, at("13:00"), at("13:00"), 0));
        end(world);
        world.pass("1s");
        assertThat(world.fires()).containsExactlyInAnyOrder(at("12:40"), at("12:50"), at("13:00"), at("13:00"));
    }

    @Test
    void droppedWorkNeverRunsAndLaterWorkDoes() {
        var world = new World("job a:b { every 1 hour }\njob c:d { disabled }");
        world.trigger("a:b");
        Execution claimed = world.takeOne("r");
        UUID queued = world.trigger("a:b");
        UUID kept = world.trigger("c:d");
        restore(world, "150m");
        world.pass("40m");
        UUID later = world.trigger("a:b");

        assertThatThrownBy(() -> drop(world, "a:*", "typo")).hasMessageContaining("no job matches 'typo'");
        assertThat(world.stored(queued).state()).isEqualTo(State.QUEUED);
        drop(world, "a:*");
        world.restartAfter("1m");
        assertThat(held(world).jobs().get(0)).isEqualTo(new HeldJob("a:b", 0, 0, 0, 0, null, null, 2));
        end(world);

        assertThat(world.take("r"))
                .hasSize(3)
                .extracting(Execution::id)
                .contains(kept, later)
                .doesNotContain(queued);
        assertThat(world.stored(claimed.id()).state()).isEqualTo(State.CANCELLED);
        assertThat(world.fires()).containsExactly(at("15:00"));
        assertThat(world.skips()).containsExactly("MAINTENANCE 2 13:00..14:00");
        assertThatThrownBy(() -> drop(world, "a:*")).hasMessageContaining("no work is held");
    }

    @Test
    void aClaimThatIsLeftIsLostOnlyAfterTheHoldAndOneThatStillRunsMayFinish() {
        var world = new World("job a:b { disabled }");
        world.trigger("a:b");
        world.trigger("a:b");
        List<Execution> claimed = world.take("r");
        restore(world, "1m");
        world.succeed(claimed.get(0));
        world.pass("10m");
        end(world);
        world.pass("2s");

        assertThat(world.stored(claimed.get(0).id()).state()).isEqualTo(State.COMPLETED);
        assertThat(world.stored(claimed.get(1).id()).outcome().error()).startsWith("lost");
    }
}
