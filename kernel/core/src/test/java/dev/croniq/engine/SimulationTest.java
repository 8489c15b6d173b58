package dev.croniq.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.engine.Simulation.Fault;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Execution.Origin;
import dev.croniq.plugin.model.Execution.State;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.model.Skip;
import dev.croniq.plugin.model.Skip.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The four promises, under every fault at once. Replay one seed with {@code -Dseed=N}, or try more with {@code -Dseeds=N}. */
class SimulationTest {
    private static final Definitions FILE = World.compile("""
            defaults { timezone Europe/Vienna; timeout 2m }
            concurrency_group pair { max_concurrent 2 }
            job sim:keeps-all { every 1 minute; max_queue_depth 100000 }
            job sim:default { every 45 seconds }
            job sim:once-only { every 2 minutes; retry none {}; concurrency_group pair }
            job sim:latest { cron "*/3 * * * *"; catch_up latest; priority low; concurrency_group pair }
            job sim:none { every 5 minutes; catch_up none; queue_ttl 90s; concurrency_group pair }
            job sim:singleton { every 40 seconds; singleton; max_queue_depth 2 }
            job sim:skips { every 50 seconds; overlap skip }
            job sim:replaces { every 70 seconds; overlap replace }
            job sim:paused { every 90 seconds; window 06:00..20:00; priority high }
            job sim:nightly { every day at 02:30; every 7 hours }
            """).definitions();

    static LongStream seeds() {
        Long only = Long.getLong("seed");
        // These two once started a fire twice, after many outages and a step back.
        LongStream known = LongStream.of(52, 98);
        return only != null
                ? LongStream.of(only)
                : LongStream.concat(LongStream.rangeClosed(1, Long.getLong("seeds", 8)), known);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void thePromisesHold(long seed) {
        // Without clock steps every slot is passed once, which allows the strictest count.
        Set<Fault> faults =
                seed % 2 == 0 ? EnumSet.allOf(Fault.class) : EnumSet.complementOf(EnumSet.of(Fault.CLOCK_STEP));
        var run = new Simulation(seed, FILE, faults);
        run.runFor(Duration.ofDays(2));
        run.heal();

        FILE.schedules().forEach(schedule -> everyFireIsRecordedOnce(run, schedule));
        run.disk.skips.values().forEach(SimulationTest::aRuleOfTheJobAllows);
        everyAcceptedTriggerRanOnce(run);
        attemptsFollowTheRetryPolicy(run);

        assertThat(run.disk.unfinished.values())
                .as("work is stuck")
                .allMatch(execution -> execution.createdAt().isAfter(run.wall.minus(Duration.ofMinutes(20))));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void nothingIsLostOrStartedTwiceWhileTheRunnersAreWell(long seed) {
        var run = new Simulation(seed, FILE, EnumSet.complementOf(EnumSet.of(Fault.DYING_RUNNER)));

        run.runFor(Duration.ofHours(12));

        assertThat(run.started).doesNotHaveDuplicates();
        Set<UUID> started = Set.copyOf(run.started);
        assertThat(run.disk.executions.values())
                .filteredOn(execution -> execution.state() == State.FAILED || execution.state() == State.DEAD)
                .isNotEmpty()
                .allMatch(execution -> started.contains(execution.id()), "had started")
                .noneMatch(execution -> execution.outcome().error().startsWith("lost"));
    }

    @Test
    void aSeedReplays() {
        List<List<Execution>> histories = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            var run = new Simulation(99, FILE, EnumSet.allOf(Fault.class));
            run.runFor(Duration.ofHours(8));
            histories.add(List.copyOf(run.disk.executions.values()));
        }
        assertThat(histories.get(0)).isNotEmpty().isEqualTo(histories.get(1));
    }

    private static void everyFireIsRecordedOnce(Simulation run, ScheduleDefinition schedule) {
        NavigableMap<Instant, int[]> records = new TreeMap<>();
        run.slotsOf(schedule).forEach(slot -> records.put(slot, new int[2]));
        for (Execution execution : run.disk.executions.values()) {
            if (schedule.id().equals(execution.scheduleId())) {
                records.get(execution.scheduledFor())[0]++;
            }
        }
        for (Skip skip : run.disk.skips.values()) {
            if (skip.scheduleId().equals(schedule.id())) {
                Collection<int[]> covered =
                        records.subMap(skip.from(), true, skip.to(), true).values();
                assertThat(skip.count()).as("%s", skip).isEqualTo(covered.size());
                covered.forEach(counts -> counts[1]++);
            }
        }
        records.forEach((slot, counts) -> {
            boolean passedTwice = run.repeatedTimes.stream()
                    .anyMatch(times -> slot.isAfter(times.from()) && !slot.isAfter(times.to()));
            int total = counts[0] + counts[1];
            if (counts[0] > 1 || total == 0 || (total > 1 && !passedTwice)) {
                throw new AssertionError(
                        "%s at %s: %d starts, %d skips".formatted(schedule.id(), slot, counts[0], counts[1]));
            }
        });
    }

    private static void aRuleOfTheJobAllows(Skip skip) {
        Set<Reason> allowed = switch (skip.jobKey()) {
            case "sim:keeps-all", "sim:nightly" -> Set.of();
            case "sim:skips" -> Set.of(Reason.MISSED, Reason.OVERLAP);
            case "sim:replaces" -> Set.of(Reason.MISSED);
            case "sim:paused" -> Set.of(Reason.MISSED, Reason.QUEUE_FULL, Reason.PAUSED, Reason.CLOSED);
            default -> Set.of(Reason.MISSED, Reason.QUEUE_FULL);
        };
        assertThat(allowed).as("%s", skip).contains(skip.reason());
    }

    private static void everyAcceptedTriggerRanOnce(Simulation run) {
        Map<String, List<Execution>> byKey = run.disk.executions.values().stream()
                .filter(execution -> execution.origin() == Origin.TRIGGER)
                .collect(Collectors.groupingBy(Execution::idempotencyKey));
        assertThat(run.acceptedTriggers).isNotEmpty().allSatisfy((key, id) -> {
            List<Execution> made = byKey.get(key);
            assertThat(made).extracting(Execution::id).contains(id);
            // A key counts for ten minutes, which an outage or a clock step can outlast.
            if (made.size() > 1) {
                assertThat(made.get(1).createdAt())
                        .isAfterOrEqualTo(made.get(0).createdAt().plus(Duration.ofMinutes(10)));
            }
        });
    }

    private static void attemptsFollowTheRetryPolicy(Simulation run) {
        assertThat(new HashSet<>(run.started)).as("an attempt started twice").hasSameSizeAs(run.started);
        Set<UUID> replayed = run.disk.executions.values().stream()
                .filter(execution -> execution.origin() == Origin.REPLAY)
                .map(Execution::parentId)
                .collect(Collectors.toSet());
        Set<UUID> started = new HashSet<>(run.started);
        for (Execution execution : run.disk.executions.values()) {
            int allowed = execution.jobKey().equals("sim:once-only") ? 1 : 3;
            if (execution.state() == State.FAILED) {
                Execution retry = run.disk.executions.get(execution.outcome().retryId());
                assertThat(retry.attempt()).isEqualTo(execution.attempt() + 1).isLessThanOrEqualTo(allowed);
                assertThat(retry.scheduledFor()).isEqualTo(execution.scheduledFor());
            } else if (execution.state() == State.DEAD) {
                assertThat(execution.attempt()).isGreaterThanOrEqualTo(allowed);
                assertThat(run.disk.deadLetters.containsKey(execution.id()))
                        .isNotEqualTo(replayed.contains(execution.id()));
            } else if (execution.state() == State.COMPLETED) {
                assertThat(started.contains(execution.id()))
                        .as("completed without running")
                        .isTrue();
            }
        }
    }
}
