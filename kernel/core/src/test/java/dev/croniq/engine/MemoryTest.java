package dev.croniq.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.engine.flows.RequestedRuns;
import dev.croniq.engine.state.Ack;
import dev.croniq.engine.state.EngineSettings;
import dev.croniq.engine.state.Kind;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.DeadLetter;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Job;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The engine refuses by the bytes that it holds, and counts the same after a restart. */
class MemoryTest {
    private static final int LIMIT = 1 << 20;
    private static final Execution.Overrides METADATA = Execution.Overrides.METADATA_ONLY;

    private final World world = new World("job a:b { disabled; max_queue_depth 1000000; retry none }");

    @BeforeEach
    void limit() {
        world.settings = EngineSettings.DEFAULT.withMaxBytes(LIMIT);
        world.restartAfter("0s");
    }

    @Test
    void oneWideCharacterDoublesAText() {
        assertThat(fill(i -> request(Map.of("k", "’" + "v".repeat(20_000) + i), METADATA, null)))
                .isEqualTo(26);
    }

    @Test
    void namesInATriggerCount() {
        List<String> names =
                IntStream.range(0, 256).mapToObj("%0256d"::formatted).toList();

        assertThat(fill(i -> request(Map.of(), Execution.Overrides.NONE.withPrefer(names), null)))
                .isEqualTo(14);
    }

    @Test
    void workCountsUntilItEndsAndThenMakesRoom() {
        int accepted = fill(i -> request(Map.of("k", "v".repeat(60_000) + i), METADATA, null));
        List<Execution> taken = world.take("r");

        assertThatThrownBy(() -> world.trigger("a:b")).hasMessageContaining("1 MiB");
        taken.forEach(world::succeed);
        assertThat(fill(i -> request(Map.of("k", "v".repeat(60_000) + i), METADATA, null)))
                .isEqualTo(accepted);
    }

    @Test
    void keysCountAfterTheirWorkHasEndedAndUntilTheirWindowHas() {
        IntFunction<RequestedRuns.Request> keyed =
                i -> request(Map.of(), Execution.Overrides.NONE, "’%0199d".formatted(i));
        int first = fill(keyed);
        for (int done = 0; done < first; done += 100) {
            world.take("r").forEach(world::succeed);
        }

        assertThat(fill(i -> keyed.apply(first + i))).isBetween(1, first / 3);
        assertThat(world.trigger(keyed.apply(0)).deduplicated()).isTrue();
        world.pass("11m");
        assertThat(fill(i -> keyed.apply(-1 - i))).isGreaterThan(first / 2);
    }

    @Test
    void aReplayIsRefusedWhileTheBacklogIsFullAndItsLetterStays() {
        world.trigger("a:b");
        world.fail(world.takeOne("r"));
        DeadLetter letter = world.disk.deadLetters.values().iterator().next();
        fill(i -> request(Map.of("k", "v".repeat(60_000)), METADATA, null));

        assertThatThrownBy(() -> world.ask(engine -> engine.triggers().replay(letter, false)))
                .hasMessageContaining("-Xmx");
        assertThat(world.disk.deadLetters).hasSize(1);
    }

    @Test
    void aFullBacklogKeepsOutNeitherRunnersNorJobsUntilTheseFillTheirOwnRoom() {
        fill(i -> request(Map.of("k", "v".repeat(60_000)), METADATA, null));
        List<Execution> taken = world.take("new");
        Map<String, String> large = Map.of("k", "v".repeat(60_000));

        assertThatThrownBy(() -> IntStream.range(0, 1000)
                        .forEach(i -> world.tell(engine ->
                                engine.catalog().saveJob(Job.named("a:n" + i).withMetadata(large)))))
                .hasMessageContaining("jobs, runners");
        assertThat(world.documents(Kind.JOB)).hasSizeBetween(60, 80);
        assertThatThrownBy(() -> world.take("newer")).hasMessageContaining("jobs, runners");
        Execution first = taken.get(0);
        world.ack(first, new Ack(first.id(), Ack.Result.SUCCESS, null, 5L, large));
        assertThat(world.stored(first.id()).outcome().error()).contains("no room for its new state");

        world.tell(engine -> engine.catalog().removeJob("a:n0"));
        assertThat(world.take("newer")).isEmpty();
    }

    @Test
    void anAnswerToAPollIsBoundedAndTheNextBringsTheRest() {
        world.settings = EngineSettings.DEFAULT;
        world.restartAfter("0s");
        IntStream.range(0, 50).forEach(i -> world.trigger(request(Map.of("k", "v".repeat(60_000)), METADATA, null)));

        assertThat(world.take("r")).hasSize(35);
        assertThat(world.take("r")).hasSize(15);
    }

    /** How many were accepted. A restart must find the backlog just as full. */
    private int fill(IntFunction<RequestedRuns.Request> requests) {
        for (int accepted = 0; ; accepted++) {
            RequestedRuns.Request request = requests.apply(accepted);
            try {
                world.trigger(request);
            } catch (OperationException refusal) {
                assertThat(refusal.code()).isEqualTo("backlog_full");
                world.restartAfter("0s");
                assertThatThrownBy(() -> world.trigger(request)).hasMessage(refusal.getMessage());
                return accepted;
            }
        }
    }

    private static RequestedRuns.Request request(
            Map<String, String> metadata, Execution.Overrides overrides, String key) {
        return new RequestedRuns.Request("a:b", metadata, overrides, key, null);
    }
}
