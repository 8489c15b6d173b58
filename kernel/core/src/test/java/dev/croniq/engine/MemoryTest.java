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
import dev.croniq.plugin.model.Skip;
import java.time.Duration;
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
    void aFullBacklogKeepsOutNoJobsUntilTheseFillTheirOwnRoom() {
        fill(i -> request(Map.of("k", "v".repeat(60_000)), METADATA, null));
        List<Execution> taken = world.take("new");
        Map<String, String> large = Map.of("k", "v".repeat(60_000));

        assertThatThrownBy(() -> IntStream.range(0, 1000)
                        .forEach(i -> world.tell(engine ->
                                engine.catalog().saveJob(Job.named("a:n" + i).withMetadata(large)))))
                .hasMessageContaining("jobs, runners");
        assertThat(world.documents(Kind.JOB)).hasSizeBetween(60, 80);

        Execution first = taken.get(0);
        world.ack(first, new Ack(first.id(), Ack.Result.SUCCESS, null, 5L, large));
        assertThat(world.stored(first.id()).outcome().error()).contains("no room for its new state");

        world.tell(engine -> engine.catalog().removeJob("a:n0"));
        save(Job.named("a:small"));
    }

    @Test
    void firesAreSkippedOnceMemoryIsFullButNotThoseOfAShortQueue() {
        world.reload("""
                job a:b { disabled; max_queue_depth 1000000 }
                job a:deep { every 1 second; max_queue_depth 1000000 }
                job a:usual { every 1 hour }
                """);
        world.restartAfter("6h");
        world.restartAfter("2h");
        world.pass("1s");

        assertThat(world.fires()).hasSizeBetween(20_000, 23_000);
        assertThat(world.disk.skips.values())
                .isNotEmpty()
                .allMatch(skip -> skip.jobKey().equals("a:deep") && Skip.NO_MEMORY.equals(skip.detail()));
        long skipped = world.disk.skips.values().stream().mapToLong(Skip::count).sum();
        assertThat(world.fires().size() + skipped).isEqualTo(8 * 3600 + 1 + 8);
        assertThat(world.ask(Engine::isMemoryFull)).isTrue();
    }

    @Test
    void aScheduleCatchesUpOnABoundedNumberOfFires() {
        world.reload("job a:deep { every 1 second; max_queue_depth 1000000 }");
        world.restartAfter("48h");

        assertThat(world.skips().get(0)).startsWith("MISSED " + (48 * 3600 - 100_000));
    }

    @Test
    void fullMemoryLetsInRunnersAndEditsThatHardlyGrow() {
        Job small = Job.named("a:small");
        save(small);
        Job large = small.withMetadata(Map.of("k", "v".repeat(60_000)));
        assertThatThrownBy(() -> IntStream.range(0, 1000).forEach(i -> save(large.withKey("a:n" + i))))
                .hasMessageContaining("delete some");

        save(small.withQueueTtl(Duration.ofSeconds(1)).withMaxQueueDepth(1));
        assertThatThrownBy(() -> IntStream.range(0, 10).forEach(i -> save(small.withDescription("d".repeat(100 * i)))))
                .hasMessageContaining("delete some");
        assertThat(world.take("new")).isEmpty();
        String[] many = IntStream.range(0, 256).mapToObj("%0256d"::formatted).toArray(String[]::new);
        assertThatThrownBy(() -> IntStream.range(0, 100).forEach(i -> world.take("r" + i, many)))
                .hasMessageContaining("delete runners");
        save(small.withKey("a:n0"));
    }

    private void save(Job job) {
        world.tell(engine -> engine.catalog().saveJob(job));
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
