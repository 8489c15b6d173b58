package dev.croniq.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.engine.flows.Backfill;
import dev.croniq.engine.state.Kind;
import dev.croniq.engine.state.Stored;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Execution.Origin;
import dev.croniq.plugin.model.Execution.State;
import dev.croniq.plugin.model.Skip;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.UUID;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Chains, backfills, heartbeats and hosts, under every fault at once. It takes the seeds of {@link SimulationTest}. */
class FeatureSimulationTest {
    private static final int BACKFILLED = 200;
    private static final Definitions FILE = World.compile("""
            defaults { timezone UTC; timeout 2m }
            concurrency_group pair { max_concurrent 2 }
            job sim:keeps-all { disabled; max_queue_depth 100000 }
            job sim:paused { disabled }
            job sim:first { every 5 minutes; retry none; max_queue_depth 1000 }
            job sim:second { after sim:first; max_queue_depth 1 }
            job sim:rescue { after sim:first { on failure } }
            job sim:both { after sim:first sim:second { on always } }
            job sim:everywhere { every 4 minutes; singleton; max_queue_depth 2; runner { each } }
            job sim:booted { on host_boot }
            job sim:offset { cron "2 */1 * * *"; retry none; catch_up latest }
            job sim:paired { after sim:second sim:offset }
            job sim:outside { every 3 minutes; external { grace 1m } }
            """).definitions();

    private final Set<UUID> answeredPings = new HashSet<>();
    private Simulation run;

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("dev.croniq.engine.SimulationTest#seeds")
    void thePromisesHold(long seed) {
        run = new Simulation(seed, FILE, EnumSet.allOf(Simulation.Fault.class));
        var random = new SplittableRandom(seed);
        run.meanwhile = engine -> act(engine, random);
        run.runFor(Duration.ofDays(1));
        run.heal();

        eachResultReleasesItsStepsOnce();
        eachRoundIsReleasedByItsOwnRunsOrRecorded();
        eachSlotIsBackfilledOnceAndInOrder();
        eachRunnerHasItsOwnPart();
        eachFireOfTheOutsideJobIsJudged();
        assertThat(run.disk.unfinished.values())
                .as("work is stuck")
                .allMatch(execution -> execution.createdAt().isAfter(run.wall.minus(Duration.ofMinutes(20))));
    }

    private void act(Engine engine, RandomGenerator random) {
        if (engine.backfills().of("sim:first").isEmpty()) {
            var order = new Backfill.Order("sim:first", Instant.EPOCH, Simulation.START, 3, 0, "someone");
            engine.backfills().start(order, BackfillsTest.slots(BackfillsTest.hours(BACKFILLED)));
        }
        String token = engine.heartbeats().token("sim:outside", "token");
        if (random.nextInt(15) == 0) {
            UUID id = random.nextInt(3) == 0
                    ? engine.heartbeats().start(token)
                    : engine.heartbeats().finish(token, null);
            engine.afterCommit(() -> answeredPings.add(id));
        }
    }

    private void eachResultReleasesItsStepsOnce() {
        assertThat(parentsOf("sim:second"))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(idsOf("sim:first", State.COMPLETED));
        assertThat(parentsOf("sim:rescue"))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(idsOf("sim:first", State.DEAD));
        assertThat(parentsOf("sim:both"))
                .isNotEmpty()
                .doesNotHaveDuplicates()
                .hasSizeLessThanOrEqualTo(parentsOf("sim:second").size());
        assertThat(run.disk.executions.values())
                .filteredOn(execution -> execution.origin() == Origin.CHAIN
                        && !execution.jobKey().equals("sim:paired"))
                .allMatch(step -> step.scheduledFor()
                        .equals(run.disk.executions.get(step.parentId()).scheduledFor()));
    }

    private void eachRoundIsReleasedByItsOwnRunsOrRecorded() {
        List<Instant> seconds = of("sim:second")
                .filter(step -> step.state() == State.COMPLETED)
                .map(Execution::scheduledFor)
                .toList();
        List<Instant> released = of("sim:paired")
                .filter(step -> step.origin() == Origin.CHAIN)
                .map(Execution::scheduledFor)
                .toList();
        assertThat(released)
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(of("sim:offset")
                        .filter(fire -> fire.state() == State.COMPLETED)
                        .map(Execution::scheduledFor)
                        .filter(at -> seconds.contains(at.minusSeconds(120)))
                        .toList());
        assertThat(run.disk.skips.values())
                .filteredOn(skip -> skip.jobKey().equals("sim:paired")
                        && released.stream().anyMatch(at -> !at.isBefore(skip.from()) && !at.isAfter(skip.to())))
                .as("only a round that the clock once jumped over is both skipped and released")
                .allMatch(skip -> run.disk.skips.values().stream()
                        .anyMatch(input -> input.reason() == Skip.Reason.MISSED
                                && !input.from().isAfter(skip.to())
                                && !input.to().isBefore(skip.from().minusSeconds(120))));
        assertThat(of("sim:offset").map(Execution::scheduledFor))
                .filteredOn(at -> !released.contains(at) && at.isBefore(run.wall.minusSeconds(1200)))
                .allMatch(at -> run.disk.skips.values().stream()
                        .anyMatch(skip -> skip.jobKey().equals("sim:paired")
                                && !at.isBefore(skip.from())
                                && !at.isAfter(skip.to())));
    }

    private void eachSlotIsBackfilledOnceAndInOrder() {
        assertThat(of("sim:first")
                        .filter(execution -> execution.origin() == Origin.BACKFILL)
                        .map(Execution::scheduledFor))
                .isEqualTo(BackfillsTest.hours(BACKFILLED).toList());
        assertThat(new Stored(run.disk.snapshot()).all(Kind.BACKFILL, Backfill.class))
                .singleElement()
                .matches(backfill ->
                        backfill.endedAt() != null && backfill.succeeded() + backfill.failed() == BACKFILLED);
    }

    private void eachRunnerHasItsOwnPart() {
        assertThat(Stream.concat(of("sim:everywhere"), of("sim:booted")))
                .allMatch(execution -> execution.claim() == null
                        || execution
                                .claim()
                                .runnerId()
                                .equals(execution.overrides().runnerId()));
        for (SimulatedRunner runner : run.runners) {
            List<Instant> fires = firesOn("sim:everywhere", runner);
            assertThat(fires).doesNotHaveDuplicates();
            assertRecorded("sim:everywhere", fires);
            // A host may boot again before the server has heard of the boot before.
            assertThat(firesOn("sim:booted", runner).size())
                    .isPositive()
                    .isBetween(runner.answeredBoots.size(), runner.boots);
        }
    }

    private void eachFireOfTheOutsideJobIsJudged() {
        List<Instant> fires = of("sim:outside")
                .filter(execution -> execution.scheduleId() != null)
                .map(Execution::scheduledFor)
                .toList();
        assertThat(fires).doesNotHaveDuplicates();
        assertRecorded("sim:outside", fires);
        assertThat(answeredPings)
                .isNotEmpty()
                .allMatch(id -> run.disk.executions.get(id).claim() != null);
        assertThat(idsOf("sim:outside", State.FAILED)).isNotEmpty();
        assertThat(run.started)
                .noneMatch(id -> run.disk.executions.get(id).jobKey().equals("sim:outside"));
    }

    private void assertRecorded(String job, List<Instant> fires) {
        NavigableSet<Instant> left = new TreeSet<>(run.slotsOf(FILE.schedules().stream()
                .filter(schedule -> schedule.jobKey().equals(job))
                .findFirst()
                .orElseThrow()));
        fires.forEach(left::remove);
        run.disk.skips.values().stream()
                .filter(skip -> skip.jobKey().equals(job))
                .forEach(skip -> left.subSet(skip.from(), true, skip.to(), true).clear());
        assertThat(left).as("fires of %s with no record", job).isEmpty();
    }

    private List<Instant> firesOn(String job, SimulatedRunner runner) {
        return of(job).filter(execution -> execution.scheduleId() != null
                        && runner.id.equals(execution.overrides().runnerId()))
                .map(Execution::scheduledFor)
                .toList();
    }

    private List<UUID> parentsOf(String job) {
        return of(job).filter(execution -> execution.origin() == Origin.CHAIN)
                .map(Execution::parentId)
                .toList();
    }

    private List<UUID> idsOf(String job, State state) {
        return of(job).filter(execution -> execution.state() == state)
                .map(Execution::id)
                .toList();
    }

    private Stream<Execution> of(String job) {
        return run.disk.executions.values().stream()
                .filter(execution -> execution.jobKey().equals(job));
    }
}
