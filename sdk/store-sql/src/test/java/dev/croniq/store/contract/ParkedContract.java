package dev.croniq.store.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Execution.State;
import dev.croniq.plugin.model.ExecutionBuilder;
import dev.croniq.plugin.model.Renames;
import dev.croniq.plugin.store.Batch;
import dev.croniq.plugin.store.ExecutionFilter;
import dev.croniq.plugin.store.Parked;
import dev.croniq.plugin.store.Retention;
import dev.croniq.plugin.store.Transfer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Tasks, and the executions that only the store has. */
public abstract class ParkedContract extends RenameContract {
    private static final long SHELF = 1L << 50;

    @Test
    void aParkedExecutionIsInTheHistoryAndInNoSnapshotAndOutlastsRetention() {
        Execution one = task("a:b", "one", NOW);
        Execution near = task("a:b", "near", NOW);
        create(one, near);
        commit(Batch.EMPTY.withUpdated(List.of(one)));
        park(one);
        restart();
        Instant later = NOW.plusSeconds(60);
        while (await(store.prune(new Retention(later, later, 0, Map.of("a:b", 1), later, null, 0)))) {
            assertThat(all()).hasSize(2);
        }

        assertThat(load().unfinished()).containsExactly(near);
        assertThat(await(store.history().executions(ExecutionFilter.newest(9).withStates(Set.of(State.QUEUED)))))
                .containsExactly(near, one);
        assertThat(await(term.parked().find(List.of("one", "near"), List.of())))
                .containsExactly(new Parked(one, SHELF));
        assertThat(await(term.parked().find(List.of(), List.of(one.id(), near.id()))))
                .containsExactly(new Parked(one, SHELF));

        Execution moved = ExecutionBuilder.builder(one)
                .fireAt(later)
                .metadata(Map.of("payload", "2"))
                .build();
        commit(Batch.EMPTY.withRewritten(List.of(moved)));
        assertThat(await(term.parked().find(List.of("one"), List.of()))).isEmpty();
        assertThat(load().unfinished()).containsExactly(moved, near);
    }

    @Test
    void aShelfIsReadInTheOrderOfItsTimesAndSaysWhatComesNext() {
        Execution third = task("a:b", "third", NOW.plusSeconds(30));
        Execution first = task("a:b", "first", NOW.plusSeconds(10));
        Execution second = task("a:b", "second", NOW.plusSeconds(20));
        Execution elsewhere = task("c:d", "first", NOW);
        create(third, first, second, elsewhere);
        park(third, first, second);
        commit(Batch.EMPTY.withParked(List.of(new Parked(elsewhere, 7))));

        assertThat(await(term.parked().first(SHELF, NOW, 9))).isEqualTo(new Parked.Page(List.of(), first.fireAt()));
        assertThat(await(term.parked().first(SHELF, second.fireAt(), 9)))
                .isEqualTo(new Parked.Page(List.of(first, second), third.fireAt()));
        assertThat(await(term.parked().first(SHELF, third.fireAt(), 1)))
                .isEqualTo(new Parked.Page(List.of(first), first.fireAt()));
        assertThat(await(term.parked().first(SHELF, Instant.MAX, 9)).next()).isNull();
        assertThat(await(term.parked().count(SHELF, third.fireAt()))).isEqualTo(new Parked.Count(2, second.fireAt()));
        assertThat(await(term.parked().count(SHELF, NOW))).isEqualTo(new Parked.Count(0, null));
    }

    @Test
    void anEndedTaskIsFoundWhileItsJobsHistoryMoves() {
        Execution newest = ended(task("a:old", "one", NOW.minusSeconds(5)), State.COMPLETED);
        create(ended(task("a:old", "one", NOW.minusSeconds(9)), State.FAILED), newest, task("a:old", "one", NOW));
        create(IntStream.range(0, 2_100).mapToObj(i -> completed("a:old", NOW)).toList());
        commit(Batch.EMPTY.withRenames(List.of(Renames.of("a:old", "a:new"))));

        assertThat(await(store.history().endedTask("a:new", "one")).map(Execution::id))
                .contains(newest.id());
        assertThat(await(store.history().endedTask("a:old", "one"))).isEmpty();
        assertThat(await(store.history().endedTask("a:new", "two"))).isEmpty();
    }

    @Test
    void aCopyOfAParkedExecutionIsParkedToo() {
        Execution one = task("a:b", "one", NOW);
        create(one);
        park(one);
        List<Transfer.Page> pages = new ArrayList<>();
        try (Transfer transfer = await(store.transfer())) {
            transfer.read("executions", pages::add);
        }
        Transfer.Page page = pages.get(0);
        ((byte[]) page.rows().get(0)[page.columns().indexOf("id")])[15] ^= 1;
        try (Transfer transfer = await(store.transfer())) {
            transfer.write(page);
            transfer.commit();
        }

        assertThat(await(term.parked().first(SHELF, NOW, 9)).executions())
                .extracting(Execution::taskId)
                .containsExactly("one", "one");
        assertThat(load().unfinished()).isEmpty();
    }

    private Execution task(String jobKey, String id, Instant at) {
        return ExecutionBuilder.builder(queued(jobKey, at))
                .overrides(Execution.Overrides.METADATA_ONLY.withTaskId(id))
                .build();
    }

    private void park(Execution... executions) {
        commit(Batch.EMPTY.withParked(
                Stream.of(executions).map(one -> new Parked(one, SHELF)).toList()));
    }
}
