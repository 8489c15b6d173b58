package dev.croniq.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.plugin.model.ScheduleDefinition;
import org.junit.jupiter.api.Test;

class ChainGraphTest {
    private static final int STEPS = 30_000;

    @Test
    void aVeryLongChainIsACycleOnlyOnceItIsClosed() {
        ChainGraph graph = new ChainGraph();
        for (int job = 1; job <= STEPS; job++) {
            assertThat(graph.cycleWith(step(job, job - 1))).isEmpty();
            graph.add(step(job, job - 1));
        }
        assertThat(graph.cycleWith(step(0, STEPS))).isPresent();
        assertThat(graph.cycleWith(step(STEPS, STEPS))).isPresent();

        graph.remove(step(1, 0));
        assertThat(graph.cycleWith(step(0, STEPS))).isEmpty();
        assertThat(graph.cycleWith(step(1, STEPS))).isPresent();
    }

    private static ScheduleDefinition step(int job, int after) {
        return ScheduleDefinition.of("s" + job, "a:j" + job, "after a:j" + after);
    }
}
