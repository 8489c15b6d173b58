package dev.croniq.store.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Execution.State;
import dev.croniq.plugin.model.ExecutionBuilder;
import dev.croniq.plugin.model.LogLine;
import dev.croniq.plugin.store.Batch;
import dev.croniq.plugin.store.Cursor;
import dev.croniq.plugin.store.Document;
import dev.croniq.plugin.store.ExecutionFilter;
import dev.croniq.plugin.store.Snapshot;
import dev.croniq.plugin.store.Term;
import io.vertx.core.Context;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a store promises the scheduler. */
public abstract class TermContract extends StoreFixture {
    @Test
    public void aNewStoreIsEmpty() {
        assertThat(load()).isEqualTo(Snapshot.EMPTY);
        assertThat(all()).isEmpty();
    }

    @Test
    public void everyPartOfAnExecutionOutlivesARestart() {
        Execution full = new Execution(
                ids.next(NOW),
                "büro/report 1",
                Execution.Origin.RETRY,
                "dsl:report#2",
                ids.next(NOW),
                NOW.plusMillis(1),
                NOW.minusSeconds(60),
                3,
                Map.of("a", "\"1\"", "é", "😀"),
                new Execution.Overrides(List.of("gpu"), List.of("eu"), Duration.ofMillis(1500), true),
                "key-1",
                State.QUEUED,
                null,
                null);
        create(full);
        restart();
        assertThat(load().unfinished()).containsExactly(full);

        for (Execution.Recipient recipient : Arrays.asList(null, new Execution.Recipient("one 2 ü", 5_000_000_000L))) {
            Execution claimed = full.in(State.CLAIMED, new Execution.Claim("r1", NOW, recipient), null);
            commit(Batch.EMPTY.withUpdated(List.of(claimed)));
            restart();
            assertThat(load().unfinished()).containsExactly(claimed);
        }

        Execution dead = full.in(
                State.DEAD,
                new Execution.Claim("r1", NOW.plusSeconds(1)),
                new Execution.Outcome(NOW.plusSeconds(2), 5_000_000_000L, "boom", "exhausted", ids.next(NOW)));
        commit(Batch.EMPTY.withUpdated(List.of(dead)));
        restart();
        assertThat(await(store.history().execution(full.id()))).contains(dead);
        assertThat(load().unfinished()).isEmpty();
    }

    @Test
    public void everyOriginAndStateIsKept() {
        List<Execution> executions = new ArrayList<>();
        for (Execution.Origin origin : Execution.Origin.values()) {
            for (State state : State.values()) {
                executions.add(inState(
                        ExecutionBuilder.builder(queued("a", NOW))
                                .origin(origin)
                                .build(),
                        state,
                        "r1"));
            }
        }
        create(executions);
        assertThat(all()).containsExactlyInAnyOrderElementsOf(executions);
    }

    @Test
    public void textStaysTextWhateverItLooksLike() {
        List<Execution> executions = Stream.of(
                        "007",
                        "1e3",
                        "true",
                        "NULL",
                        "2027-01-02",
                        "12:00:00",
                        "2027-01-02T03:04:05Z",
                        "0194b7a0-0000-7000-8000-000000000000",
                        "'; --",
                        "{a,\"b\\}",
                        "?",
                        "😀")
                .map(text -> ended(claimed(keyed(queued(text, NOW), text), text), State.COMPLETED))
                .toList();
        create(executions);
        for (Execution execution : executions) {
            String text = execution.jobKey();
            assertThat(await(store.history()
                            .executions(
                                    ExecutionFilter.newest(5).withJobKey(text).withRunnerId(text))))
                    .containsExactly(execution);
            await(store.logs().append(execution.id(), List.of(line(text))));
            assertThat(await(store.logs().tail(execution.id(), 1)))
                    .extracting(LogLine::message)
                    .containsExactly(text);
        }
    }

    @Test
    public void aClaimCanBeTakenBack() {
        Execution execution = queued("a", NOW);
        create(claimed(execution, "r1"));
        commit(Batch.EMPTY.withUpdated(List.of(execution)));
        assertThat(all()).containsExactly(execution);
    }

    @Test
    public void aLargeBacklogLoadsOldestFirst() {
        List<Execution> backlog = IntStream.range(0, 4_500)
                .mapToObj(i -> queued("job" + i % 7, NOW.plusMillis(i / 3)))
                .map(each -> each.jobKey().equals("job3") ? claimed(each, "r1") : each)
                .toList();
        create(backlog);
        create(completed("job1", NOW));
        assertThat(load().unfinished()).isEqualTo(backlog);
    }

    @Test
    public void onlyRecentFinishedKeysAreLoaded() {
        Execution recent = keyed(completed("a", NOW), "recent");
        create(
                keyed(completed("a", NOW.minusMillis(1)), "old"),
                recent,
                keyed(queued("a", NOW), "waiting"),
                completed("a", NOW));
        assertThat(await(term.load(Set.of(), NOW)).keyed())
                .containsExactly(new Snapshot.Keyed(recent.id(), "a", "recent"));
    }

    @Test
    public void cursorsAreReplacedAndRemoved() {
        Cursor fresh = new Cursor("a", 1, NOW, 0, null, List.of());
        Cursor moved = new Cursor(
                "b",
                Long.MIN_VALUE,
                NOW.plusSeconds(9),
                1L << 40,
                NOW.plusSeconds(8),
                List.of(
                        new Cursor.Stretch(NOW, NOW.plusSeconds(1)),
                        new Cursor.Stretch(NOW.plusSeconds(5), NOW.plusSeconds(9))));
        commit(Batch.EMPTY.withCursors(List.of(
                fresh, new Cursor("b", 2, NOW, 0, null, List.of()), new Cursor("c", 3, NOW, 0, null, List.of()))));
        commit(Batch.EMPTY.withCursors(List.of(moved)).withRemovedCursors(List.of("c", "unknown")));
        assertThat(load().cursors()).containsExactlyInAnyOrder(fresh, moved);
    }

    @Test
    public void documentsOfTheWantedKindsAreLoaded() {
        Document gone = document("job", "b", "{}");
        Document user = document("user", "b", "{}");
        commit(Batch.EMPTY.withDocuments(List.of(document("job", "a", "1"), gone, user)));
        commit(Batch.EMPTY.withDocuments(List.of(document("job", "a", "2"))).withRemovedDocuments(List.of(gone.key())));
        assertThat(load().documents()).containsExactly(document("job", "a", "2"));
        assertThat(await(store.documents().find(user.key()))).contains(user);
    }

    @Test
    public void aFailedCommitStoresNothingAndTheNextTermCarriesOn() {
        Execution first = queued("a", NOW);
        create(first);
        Batch broken = Batch.EMPTY
                .withCreated(List.of(completed("a", NOW)))
                .withDocuments(List.of(document("kind", "id", null)))
                .withCursors(List.of(new Cursor("a", 1, NOW, 1, NOW, List.of())));
        assertThatThrownBy(() -> commit(broken)).isInstanceOf(Exception.class);

        term = await(store.lead());
        Execution second = queued("a", NOW);
        create(second);
        assertThat(all()).containsExactly(second, first);
        assertThat(load().cursors()).isEmpty();
        assertThat(await(store.statistics().lastResults())).isEmpty();
    }

    @Test
    public void anEarlierTermCanNeitherWriteNorEndTheLaterOne() {
        Term earlier = term;
        term = await(store.lead());
        assertThatThrownBy(() -> await(earlier.commit(Batch.EMPTY.withCreated(List.of(queued("stale", NOW))))))
                .isInstanceOf(Exception.class);
        await(earlier.resign());

        create(queued("fresh", NOW));
        assertThat(all()).extracting(Execution::jobKey).containsExactly("fresh");
    }

    @Test
    public void afterResigningAnotherKernelLeads() {
        await(term.resign());
        assertThatThrownBy(() -> create(queued("stale", NOW))).isInstanceOf(Exception.class);

        term = await(openAnother().lead());
        create(queued("fresh", NOW));
        assertThat(all()).extracting(Execution::jobKey).containsExactly("fresh");
    }

    @Test
    public void aCommitAnswersOnTheCallersContext() {
        Context caller = vertx.getOrCreateContext();
        Promise<Context> answeredOn = Promise.promise();
        caller.runOnContext(start ->
                term.commit(Batch.EMPTY).map(done -> Vertx.currentContext()).onComplete(answeredOn));
        assertThat(await(answeredOn.future())).isSameAs(caller);
    }

    @Test
    public void aClosedStoreFailsItsCallsInsteadOfHanging() {
        await(store.close());
        assertThatThrownBy(() -> commit(Batch.EMPTY)).isInstanceOf(Exception.class);
        assertThatThrownBy(this::all).isInstanceOf(Exception.class);
        assertThatThrownBy(() -> await(store.audit().record(event(NOW)))).isInstanceOf(Exception.class);
    }

    protected static Execution inState(Execution queued, State state, String runnerId) {
        return switch (state) {
            case QUEUED -> queued;
            case CLAIMED -> claimed(queued, runnerId);
            case CANCELLED -> queued.in(state, null, new Execution.Outcome(queued.fireAt(), null, null, null, null));
            case COMPLETED, FAILED, DEAD, SNOOZED -> ended(claimed(queued, runnerId), state);
        };
    }
}
