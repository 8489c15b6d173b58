package dev.croniq.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Execution.Origin;
import dev.croniq.plugin.model.Execution.State;
import dev.croniq.plugin.model.Secrets;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Deployments rename two jobs and roll back, under every fault at once. It takes the seeds of {@link SimulationTest}. */
class RenameSimulationTest {
    private static final List<Definitions> VERSIONS =
            IntStream.range(0, 4).mapToObj(RenameSimulationTest::version).toList();

    private int deployed;
    private int reached;

    private static Definitions version(int n) {
        return World.compile("""
                defaults { timezone UTC; timeout 2m }
                concurrency_group pair { max_concurrent 2 }
                job sim:keeps-all { disabled; max_queue_depth 100000 }
                job sim:paused { disabled }
                job first:v%1$d { renamed_from first:v%2$d; every 2 minutes { spread 2m }; max_queue_depth 100000; singleton; run_on_register }
                job second:v%1$d { renamed_from second:v%2$d; after first:v%1$d; run_on_register }
                """.formatted(n, n - 1)).definitions();
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("dev.croniq.engine.SimulationTest#seeds")
    void noFireIsLostOrDoubled(long seed) {
        var run = new Simulation(seed, VERSIONS.get(0), EnumSet.allOf(Simulation.Fault.class));
        var random = new SplittableRandom(seed);
        run.meanwhile = engine -> {
            // A version is deployed only once the one before has been applied.
            if (random.nextInt(50) == 0 && run.disk.executions.values().stream().anyMatch(this::isDeployed)) {
                deployed = random.nextInt(Math.min(VERSIONS.size(), deployed + 2));
                reached = Math.max(reached, deployed);
                run.file = VERSIONS.get(deployed);
                // Otherwise the next start or reload finds it.
                if (random.nextBoolean()) {
                    engine.applyFile(run.file, Secrets.NONE);
                }
            }
        };
        run.runFor(Duration.ofHours(12));
        run.meanwhile = engine -> engine.applyFile(run.file, Secrets.NONE);
        run.runFor(Duration.ofHours(2));
        run.meanwhile = engine -> {};
        run.heal();

        assertThat(reached).isPositive();
        assertThat(of(run, "first", Origin.SCHEDULE, Origin.CATCH_UP).map(Execution::scheduledFor))
                .containsExactlyInAnyOrderElementsOf(
                        run.slotsOf(VERSIONS.get(0).schedules().get(2)));
        assertThat(of(run, "first", Origin.REGISTER)).hasSize(1);
        assertThat(of(run, "second", Origin.REGISTER)).hasSize(1);
        assertThat(of(run, "second", Origin.CHAIN).map(Execution::parentId))
                .containsExactlyInAnyOrderElementsOf(of(run, "first", Origin.values())
                        .filter(execution -> execution.state() == State.COMPLETED)
                        .map(Execution::id)
                        .toList());
        assertThat(run.started).doesNotHaveDuplicates();
    }

    private boolean isDeployed(Execution execution) {
        return execution.jobKey().equals("first:v" + deployed);
    }

    private Stream<Execution> of(Simulation run, String job, Origin... origins) {
        return run.disk.executions.values().stream()
                .filter(execution -> execution.jobKey().equals(job + ":v" + deployed))
                .filter(execution -> List.of(origins).contains(execution.origin()));
    }
}
