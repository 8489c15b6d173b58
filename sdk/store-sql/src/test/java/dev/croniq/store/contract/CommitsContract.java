package dev.croniq.store.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.plugin.model.DeadLetter;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Execution.State;
import dev.croniq.plugin.model.ExecutionBuilder;
import dev.croniq.plugin.store.Batch;
import dev.croniq.plugin.store.Cursor;
import dev.croniq.plugin.store.History;
import dev.croniq.plugin.store.Store;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** However a store gathers commits, any reader sees them all, in their order and once. */
public abstract class CommitsContract extends TermContract {
    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3})
    public void commitsComeToTheSameWheneverTheyAreRead(long seed) {
        Random random = new Random(seed);
        Store other = openAnother();
        Map<UUID, Execution> executions = new HashMap<>();
        Map<String, Cursor> cursors = new HashMap<>();
        Set<UUID> letters = new HashSet<>();
        List<Execution> live = new ArrayList<>();
        for (int step = 0; step < 300; step++) {
            Batch batch = Batch.EMPTY;
            String scheduleId = "s" + random.nextInt(3);
            if (random.nextInt(3) == 0) {
                cursors.remove(scheduleId);
                batch = batch.withRemovedCursors(List.of(scheduleId));
            } else {
                cursors.put(
                        scheduleId,
                        new Cursor(scheduleId, step, NOW, step, null, List.of(new Cursor.Stretch(NOW, NOW))));
                batch = batch.withCursors(List.of(cursors.get(scheduleId)));
            }
            if (!letters.isEmpty() && random.nextInt(5) == 0) {
                batch = batch.withRemovedDeadLetters(List.copyOf(letters));
                letters.clear();
            }
            Execution changed;
            if (live.isEmpty() || random.nextInt(3) == 0) {
                changed = queued("job" + random.nextInt(3), NOW.plusSeconds(step));
                batch = batch.withCreated(List.of(changed));
            } else {
                changed = next(live.remove(random.nextInt(live.size())), random);
                batch = batch.withUpdated(List.of(changed));
            }
            if (changed.state() == State.DEAD) {
                letters.add(changed.id());
                batch = batch.withDeadLetters(List.of(new DeadLetter(changed, null)));
            } else if (!changed.state().finished()) {
                live.add(changed);
            }
            executions.put(changed.id(), changed);
            commit(batch);

            if (random.nextInt(25) == 0) {
                History history = (random.nextBoolean() ? store : other).history();
                assertThat(await(history.execution(changed.id()))).contains(changed);
            }
        }

        assertThat(all()).containsExactlyInAnyOrderElementsOf(executions.values());
        assertThat(load().cursors()).containsExactlyInAnyOrderElementsOf(cursors.values());
        assertThat(await(store.history().deadLetters(executions.keySet())))
                .extracting(letter -> letter.execution().id())
                .containsExactlyInAnyOrderElementsOf(letters);
        assertThat(completed())
                .isEqualTo(executions.values().stream()
                        .filter(each -> each.state() == State.COMPLETED)
                        .count());
    }

    @Test
    public void readersInSeveralStoresNeitherLoseNorRepeatACommit() {
        List<Store> readers = List.of(store, openAnother(), openAnother());
        List<Future<Boolean>> reads = new ArrayList<>();
        for (int i = 0; i < 150; i++) {
            Execution execution = queued("a", NOW);
            create(execution);
            reads.add(readers.get(i % 3).history().execution(execution.id()).map(Optional::isPresent));
            commit(Batch.EMPTY.withUpdated(List.of(claimed(execution, "runner"))));
            commit(Batch.EMPTY.withUpdated(List.of(ended(execution, State.COMPLETED))));
        }

        assertThat(reads).allMatch(StoreFixture::await);
        assertThat(all()).hasSize(150).allMatch(each -> each.state() == State.COMPLETED);
        assertThat(completed()).isEqualTo(150);
    }

    @Test
    public void aVeryLargeCommitArrivesWholeOrNotAtAll() {
        Map<String, String> metadata = Map.of("text", "é\"".repeat(10_000));
        List<Execution> large = Stream.generate(() -> ExecutionBuilder.builder(completed("a", NOW))
                        .metadata(metadata)
                        .build())
                .limit(400)
                .toList();
        Batch batch = Batch.EMPTY.withCreated(large).withAudit(List.of(event(NOW)));
        assertThatThrownBy(() -> commit(batch.withDocuments(List.of(document("kind", "id", null)))))
                .isInstanceOf(Exception.class);
        assertThat(all()).isEmpty();

        term = await(store.lead());
        commit(batch);
        assertThat(all()).containsExactlyInAnyOrderElementsOf(large);
        assertThat(completed()).isEqualTo(400);
    }

    @Test
    public void aValueOfAnyLengthIsReadAgain() {
        Execution execution = keyed(queued("a", NOW), "k".repeat(21_000_000));
        create(execution);
        assertThat(all().equals(List.of(execution))).isTrue();
    }

    private long completed() {
        return await(store.statistics().byJob(null, NOW)).stream()
                .mapToLong(job -> job.tally().completed())
                .sum();
    }

    private static Execution next(Execution execution, Random random) {
        if (execution.state() == State.QUEUED) {
            return claimed(execution, "runner");
        }
        return switch (random.nextInt(4)) {
            case 0 -> execution.in(State.QUEUED, null, null);
            case 1 -> ended(execution, State.DEAD);
            default -> ended(execution, State.COMPLETED);
        };
    }
}
