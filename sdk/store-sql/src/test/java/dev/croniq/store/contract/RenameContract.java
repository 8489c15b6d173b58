package dev.croniq.store.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.plugin.model.DeadLetter;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Execution.State;
import dev.croniq.plugin.model.Renames;
import dev.croniq.plugin.store.Batch;
import dev.croniq.plugin.store.JobSelection;
import dev.croniq.plugin.store.Retention;
import dev.croniq.plugin.store.Revision;
import dev.croniq.plugin.store.Snapshot;
import dev.croniq.plugin.store.Statistics;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A renamed job's history follows it. */
public abstract class RenameContract extends RetentionContract {
    private static final int MANY = 4_500;

    @Test
    void allHistoryFollowsARenameAndJoinsWhatTheKeyHad() {
        Execution dead = ended(queued("a:old", NOW.minusSeconds(7200)), State.DEAD);
        commit(Batch.EMPTY
                .withCreated(List.of(dead, completed("a:new", NOW.minusSeconds(7200))))
                .withDeadLetters(List.of(new DeadLetter(dead, null)))
                .withSkips(List.of(skip("a:old", NOW, NOW)))
                .withRevisions(List.of(new Revision(ids.next(NOW), "a:old", false, false, List.of(), List.of()))));
        assertThat(all()).hasSize(2);
        create(completed("a:old", NOW), completed("a:new", NOW));
        commit(Batch.EMPTY
                .withRenames(List.of(Renames.of("a:old", "a:new")))
                .withCreated(List.of(completed("a:old", NOW))));

        assertThat(counts()).isEqualTo(Map.of("a:new", 4L, "a:old", 1L));
        assertThat(await(store.history().skips("a:new", null, null, 9))).hasSize(1);
        assertThat(await(store.history().revision("a:new", NOW.plusSeconds(1)))).isPresent();
        assertThat(await(store.history().countDeadLetters(new JobSelection("a:new", List.of()))))
                .isOne();
        assertThat(await(store.statistics().byJob(null, NOW.minusSeconds(86_400))))
                .extracting(job -> job.jobKey() + " " + job.tally().completed() + " "
                        + job.tally().dead())
                .containsExactly("a:new 3 1", "a:old 1 0");
        assertThat(await(store.statistics().lastResults()))
                .filteredOn(job -> job.failureAt() != null)
                .extracting(Statistics.LastResults::jobKey)
                .containsExactly("a:new");
    }

    @Test
    void aLongHistoryFollowsOverARestartWithTheRunsAndLettersFirst() {
        Instant early = NOW.minusSeconds(2 * MANY);
        Execution dead = ended(queued("a:old", early), State.DEAD);
        create(queued("a:old", early), keyed(completed("a:old", early), "once"), dead);
        commit(Batch.EMPTY.withDeadLetters(List.of(new DeadLetter(dead, null))));
        fill("a:old");
        rename("a:old", "a:between");
        rename("a:between", "a:new");
        create(completed("a:old", NOW.plusSeconds(1)));
        restart();

        assertThat(load().unfinished()).extracting(Execution::jobKey).containsExactly("a:new");
        assertThat(load().keyed()).extracting(Snapshot.Keyed::jobKey).containsExactly("a:new");
        assertThat(await(store.history().deadLetters(List.of(dead.id())))
                        .get(0)
                        .execution()
                        .jobKey())
                .isEqualTo("a:new");
        assertThat(settled()).isEqualTo(Map.of("a:new", MANY + 3L, "a:old", 1L));
    }

    @Test
    void longHistoriesAreSwappedAndRenamedBackBeforeTheyHaveMoved() {
        fill("a:x");
        fill("a:y");
        create(completed("a:y", NOW.minusSeconds(2 * MANY)));
        rename("a:x", "a:away");
        rename("a:away", "a:x");
        rename("a:x", "a:spare");
        rename("a:y", "a:x");
        rename("a:spare", "a:y");
        assertThat(settled()).isEqualTo(Map.of("a:x", MANY + 1L, "a:y", (long) MANY));
    }

    private void fill(String jobKey) {
        create(IntStream.range(0, MANY)
                .mapToObj(n -> completed(jobKey, NOW.minusSeconds(MANY - n)))
                .toList());
    }

    private void rename(String from, String to) {
        commit(Batch.EMPTY.withRenames(List.of(Renames.of(from, to))));
    }

    private Map<String, Long> settled() {
        assertThat(all()).isNotEmpty();
        for (boolean more = true; more; ) {
            more = await(store.prune(new Retention(NOW, null, 10, Map.of(), NOW, null, 0)));
        }
        return counts();
    }

    private Map<String, Long> counts() {
        return all().stream().collect(Collectors.groupingBy(Execution::jobKey, Collectors.counting()));
    }
}
