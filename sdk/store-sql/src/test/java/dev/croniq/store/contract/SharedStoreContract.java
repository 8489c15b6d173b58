package dev.croniq.store.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.croniq.plugin.store.Membership;
import dev.croniq.plugin.store.Membership.Member;
import dev.croniq.plugin.store.Membership.Roll;
import dev.croniq.plugin.store.Store;
import dev.croniq.plugin.store.Term;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a store must also do if several kernels may share it. */
public abstract class SharedStoreContract extends StoreContract {
    @Test
    public void everyNodeSeesTheLatestReportOfEachUntilItIsRemoved() {
        Membership mine = nodes(store);
        assertThat(await(mine.roll()).members()).isEmpty();
        await(nodes(openAnother()).report("b", "{}"));
        await(mine.report("a", "{}"));
        await(mine.report("a", "{\"v\": 2}"));
        assertThat(await(mine.roll()).members())
                .extracting(Member::id, Member::details, Member::connected)
                .containsExactly(tuple("a", "{\"v\": 2}", true), tuple("b", "{}", true));

        await(mine.remove("b"));
        assertThat(await(mine.roll()).members()).extracting(Member::id).containsExactly("a");
    }

    @Test
    public void silenceGrowsWithTheStoresClockAndAReportEndsIt() {
        Membership nodes = nodes(store);
        await(nodes.report("a", "{}"));
        Roll first = await(nodes.roll());
        Roll later = first;
        while (!later.now().isAfter(first.now())) {
            later = await(nodes.roll());
        }
        assertThat(reportedAt(later)).isEqualTo(reportedAt(first));

        await(nodes.report("a", "{}"));
        assertThat(reportedAt(await(nodes.roll()))).isAfterOrEqualTo(later.now());
    }

    @Test
    public void ofSeveralSuccessorsOneWinsAndFencesTheLeader() {
        long before = await(nodes(store).roll()).term();
        List<Membership> rivals =
                Stream.generate(() -> nodes(openAnother())).limit(3).toList();
        List<Future<Optional<Term>>> tries = IntStream.range(0, 3)
                .mapToObj(i -> rivals.get(i).succeed(before, "node" + i))
                .toList();
        List<Boolean> won = tries.stream().map(each -> await(each).isPresent()).toList();

        assertThat(won).containsOnlyOnce(true);
        assertThat(await(nodes(store).roll()))
                .extracting(Roll::term, Roll::leaderId)
                .containsExactly(before + 1, "node" + won.indexOf(true));
        assertThatThrownBy(() -> create(queued("stale", NOW))).isInstanceOf(Exception.class);

        term = await(tries.get(won.indexOf(true))).orElseThrow();
        create(queued("fresh", NOW));
        await(term.resign());
        assertThat(await(nodes(store).roll()).leaderId()).isNull();
    }

    private static Instant reportedAt(Roll roll) {
        return roll.now().minus(roll.members().get(0).silence());
    }

    private static Membership nodes(Store store) {
        return store.membership().orElseThrow();
    }
}
