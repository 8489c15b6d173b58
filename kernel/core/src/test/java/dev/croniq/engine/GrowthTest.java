package dev.croniq.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.engine.flows.RequestedRuns;
import dev.croniq.feature.reports.RunnerReport;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.Routing;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** What the engine remembers does not grow with the months. */
class GrowthTest {
    @Test
    void aRunnerThatIsLongGoneIsForgottenUnlessAJobNamesIt() {
        World world = new World("job a:everywhere { disabled; runner { require host; each } }");
        world.tell(engine ->
                engine.catalog().saveJob(Job.named("a:pinned").withRouting(Routing.ANY.withRunnerId("named"))));
        world.take("container");
        world.take("named");
        world.take("host", "host");
        UUID waiting = world.trigger("a:everywhere");
        world.restartAfter("2d");
        world.take("recent");

        world.restartAfter("29d");
        world.pass("61m");
        world.restartAfter("0s");

        List<RunnerReport> runners = world.ask(engine -> engine.work().runners());
        assertThat(runners).extracting(runner -> runner.profile().id()).containsExactly("named", "recent");
        assertThat(world.stored(waiting).outcome().error()).isEqualTo("its runner 'host' has been silent for 30 days");
    }

    @Test
    void keysThatWaitForLaterDoNotHoldOnToThoseBehindThem() {
        World world = new World("job a:b { disabled; max_queue_depth 5000 }");
        Instant later = World.START.plus(Duration.ofDays(30));
        for (int i = 0; i < 1500; i++) {
            world.trigger(keyed("later" + i, later));
        }
        world.trigger(keyed("now", null));
        world.succeed(world.takeOne("r"));

        world.pass("11m");

        int remembered = world.ask(engine -> engine.triggers().keys().size());
        assertThat(remembered).isEqualTo(1500);
        assertThat(world.trigger(keyed("later0", later)).deduplicated()).isTrue();
    }

    private static RequestedRuns.Request keyed(String key, Instant runAt) {
        return new RequestedRuns.Request("a:b", Map.of(), Execution.Overrides.NONE, key, runAt);
    }
}
