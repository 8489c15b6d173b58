package dev.croniq.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.feature.reports.Obstacle;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.Routing;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ObstaclesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            runner { require cpu; require gpu } | no runner that is online has the capabilities cpu and gpu
            runner { exclude cpu } | every runner that could take it has the excluded capability cpu
            runner shell { command x } | no shell runner is online to run its command
            singleton | the job is at its limit, with 1 running
            concurrency_group g | its concurrency group 'g' is at its limit
            priority low | every runner that may take it is busy
            """)
    void anObstacleIsNamed(String directive, String sentence) {
        var world =
                new World("concurrency_group g { max_concurrent 1 }\njob a:b { disabled; %s }".formatted(directive));
        world.trigger("a:b");
        UUID id = world.trigger("a:b");
        world.poll(World.pollBy("r1", "cpu"));

        assertThat(world.ask(engine -> engine.obstacle(id)).map(Obstacle::sentence))
                .contains(sentence);
    }

    @Test
    void aPinnedRunnerThatIsAwayIsNamed() {
        var world = new World("");
        world.tell(engine -> engine.catalog().saveJob(Job.named("a:b").withRouting(Routing.ANY.withRunnerId("db-1"))));
        UUID id = world.trigger("a:b");
        world.take("r1");

        assertThat(world.ask(engine -> engine.obstacle(id)).map(Obstacle::sentence))
                .contains("it is pinned to the runner 'db-1', which is away");
    }
}
