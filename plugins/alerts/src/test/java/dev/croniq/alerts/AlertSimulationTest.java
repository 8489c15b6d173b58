package dev.croniq.alerts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.engine.Engine;
import dev.croniq.engine.Simulation;
import dev.croniq.engine.World;
import dev.croniq.plugin.alert.Alert;
import dev.croniq.plugin.model.AlertDelivery;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Execution;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AlertSimulationTest {
    private static final Definitions FILE = World.compile("""
            defaults { timezone UTC; timeout 2m }
            concurrency_group pair { max_concurrent 2 }
            alerts {
              channel quiet { fake accept }
              channel every { fake accept }
              channel late { fake accept }
              rule failures { when job_failed; channels every }
              rule delays { when job_missed_fire job_sla_missed runner_lost; expected_within 2m; channels late }
            }
            job sim:keeps-all { every 1 minute; max_queue_depth 100000 }
            job sim:once-only { every 2 minutes; retry none {}; concurrency_group pair }
            job sim:none { every 5 minutes; catch_up none; queue_ttl 90s; concurrency_group pair }
            job sim:replaces { every 70 seconds; overlap replace }
            job sim:paused { every 90 seconds; window 06:00..20:00 }
            """).definitions();

    private final Set<Alert> sent = new HashSet<>();
    private final List<AlertDelivery> unreported = new ArrayList<>();

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3, 4})
    void everyDeadLetterIsToldOfOnceUnderEveryFault(long seed) {
        var run = new Simulation(seed, FILE, EnumSet.allOf(Simulation.Fault.class), new AlertsPlugin());
        run.meanwhile = this::deliver;
        run.runFor(Duration.ofDays(1));
        run.heal();

        Instant settled = run.wall.minus(Duration.ofMinutes(20));
        assertThat(sent.stream()
                        .filter(alert -> alert.rule().equals("failures")
                                && alert.firedAt().isBefore(settled))
                        .map(Alert::executionId)
                        .sorted()
                        .toList())
                .isNotEmpty()
                .isEqualTo(run.disk.executions.values().stream()
                        .filter(execution -> execution.state() == Execution.State.DEAD
                                && execution.outcome().at().isBefore(settled))
                        .map(Execution::id)
                        .sorted()
                        .toList());
    }

    private void deliver(Engine engine) {
        List<Attempt> attempts = unreported.stream()
                .map(tried -> new Attempt(tried, null, null, List.of(), false))
                .toList();
        unreported.clear();
        List<AlertDelivery> due = engine.participant(AlertEngine.class).exchange(attempts, Set.of());
        engine.afterCommit(() -> {
            unreported.addAll(due);
            due.forEach(delivery -> sent.add(delivery.alert()));
        });
    }
}
