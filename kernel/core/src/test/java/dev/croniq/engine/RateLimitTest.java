package dev.croniq.engine;

import static dev.croniq.engine.World.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.plugin.model.Execution;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class RateLimitTest {
    private static World with(String rate, int triggers) {
        var world = new World(
                "job a:b { disabled; rate_limit %s; max_queue_depth 9999 }\njob a:free { disabled }".formatted(rate));
        for (int i = 0; i < triggers; i++) {
            world.trigger("a:b");
        }
        return world;
    }

    @Test
    void theRestWaitSayWhyAndHoldUpNoOtherJob() {
        var world = with("2 per minute", 2);
        UUID third = world.trigger("a:b");
        world.take("r").forEach(world::succeed);
        world.trigger("a:free");
        world.succeed(world.takeOne("r"));
        assertThat(world.ask(engine -> engine.obstacle(third)).orElseThrow().sentence())
                .isEqualTo("the job is at its rate_limit of 2 per 1m");
        world.pass("50500ms");
        var poll = world.open(World.pollBy("r").withMaxWait(Duration.ofSeconds(20)));
        world.pass("15s");
        assertThat(World.executionsOf(poll.delivery).get(0).claim().at()).isEqualTo(at("12:01"));
    }

    @Test
    void noStretchHasTooManyStartsThroughRestartsAndRetries() {
        var world = with("20/10s", 600);
        Random random = new Random(1);
        List<Instant> starts = new ArrayList<>();
        while (world.wall.isBefore(at("12:04"))) {
            for (Execution run :
                    World.executionsOf(world.poll(World.pollBy("r").withMaxInflight(1 + random.nextInt(3))))) {
                starts.add(run.claim().at());
                if (random.nextInt(9) == 0) {
                    world.fail(run);
                } else {
                    world.succeed(run);
                }
            }
            if (random.nextInt(100) == 0) {
                world.restartAfter("0s");
            }
            world.pass(1 + random.nextInt(150) + "ms");
        }
        assertThat(starts).hasSizeBetween(460, 480);
        for (int i = 20; i < starts.size(); i++) {
            assertThat(starts.get(i)).isAfterOrEqualTo(starts.get(i - 20).plusSeconds(10));
        }
    }

    @Test
    void aChangeOfTheLimitHoldsAtOnce() {
        var world = with("1 per 1h", 5);
        world.takeOne("r");
        world.reload("job a:b { disabled; rate_limit 3 per 1h }");
        assertThat(world.take("s")).hasSize(2);
        world.reload("job a:b { disabled }");
        assertThat(world.take("t")).hasSize(2);
    }

    @Test
    void aStepBackOfTheClockNeitherOpensNorBlocksIt() {
        var world = with("1 per 1m", 2);
        world.succeed(world.takeOne("r"));
        world.stepClockTo(at("09:00"));
        assertThat(world.take("r")).isEmpty();
        world.pass("1m");
        world.takeOne("r");
    }

    @Test
    void aFaultyRateIsRefused() {
        for (String bad : List.of("10", "0 per 1m", "10 per 0s", "ten per 1m", "-1/s")) {
            assertThatThrownBy(() -> with(bad, 0)).hasMessageContaining("is not a rate");
        }
    }
}
