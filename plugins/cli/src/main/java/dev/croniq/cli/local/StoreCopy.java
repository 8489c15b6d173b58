package dev.croniq.cli.local;

import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.store.Batch;
import dev.croniq.plugin.store.Inbox;
import dev.croniq.plugin.store.Membership;
import dev.croniq.plugin.store.Move;
import dev.croniq.plugin.store.Store;
import dev.croniq.plugin.store.Term;
import dev.croniq.plugin.store.Transfer;
import io.vertx.core.Future;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** Moves all that one store holds into an empty one, or nothing. It blocks. */
public final class StoreCopy {
    /** Hears of each table when it is begun, and after every few rows. */
    @FunctionalInterface
    public interface Progress {
        void copied(String table, long rows, long total);
    }

    private StoreCopy() {}

    /**
     * @param move whether to mark the source as moved, once the copy is whole
     * @return the rows of each table, which both stores now agree on
     */
    public static Map<String, Long> copy(Store from, Store to, boolean move, Progress progress) {
        Term source = reserve(from, "source");
        Term target = reserve(to, "target");
        Optional<Inbox> toReopen = from.inbox().filter(any -> move);
        try (Transfer writing = openTarget(toReopen, to)) {
            Map<String, Long> counts = copyRows(from, writing, progress);
            // A scheduler that has started meanwhile has ended this term, and written what the copy lacks.
            source.commit(Batch.EMPTY)
                    .recover(fault -> Future.failedFuture(
                            fault instanceof IllegalStateException
                                    ? inUse("source")
                                    : new SetupException(
                                            "nothing was copied, since the source failed: " + fault.getMessage(),
                                            fault)))
                    .await();
            writing.commit();
            toReopen = Optional.empty();
            if (move) {
                mark(from, source, to);
            }
            return counts;
        } finally {
            toReopen.ifPresent(inbox -> inbox.reopen().otherwiseEmpty().await());
            Future.join(source.resign(), target.resign()).otherwiseEmpty().await();
        }
    }

    /** Shuts the source's inbox first, since what an application enqueued there after the copy would never run. */
    private static Transfer openTarget(Optional<Inbox> inbox, Store to) {
        inbox.ifPresent(source -> source.shut()
                .recover(fault -> Future.failedFuture(new SetupException(
                        "nothing was copied, since croniq_enqueue could not be shut on the source; is a transaction that called it still open? (%s)"
                                .formatted(fault.getMessage()),
                        fault)))
                .await());
        return to.transfer().await();
    }

    private static void mark(Store from, Term source, Store to) {
        new Move(to.place(), Instant.now().truncatedTo(ChronoUnit.SECONDS))
                .mark(from.documents())
                .compose(marked -> source.commit(Batch.EMPTY))
                .recover(fault -> Future.failedFuture(new SetupException(
                        "the copy is whole, but see to it that no server runs on the source: "
                                + (fault instanceof IllegalStateException
                                        ? "one has just started there"
                                        : "it could not be marked as moved (" + fault.getMessage() + ")"),
                        fault)))
                .await();
    }

    /** It lets go of the source's connection as it ends, since a pooler may have no second one. */
    private static Map<String, Long> copyRows(Store from, Transfer writing, Progress progress) {
        try (Transfer reading = from.transfer().await()) {
            Map<String, Long> counts = reading.count();
            if (isEmpty(counts)) {
                throw new SetupException("the source holds nothing; is --from right?");
            }
            if (!isEmpty(writing.count())) {
                throw new SetupException("the target is not empty; copy into a new database, schema or file");
            }
            counts.forEach((table, total) -> {
                AtomicLong rows = new AtomicLong();
                progress.copied(table, 0, total);
                reading.read(table, page -> {
                    writing.write(page);
                    progress.copied(table, rows.addAndGet(page.rows().size()), total);
                });
            });
            Map<String, Long> arrived = writing.count();
            if (!arrived.equals(counts)) {
                throw new SetupException(
                        "nothing was copied, since the counts differ: %s in the source, %s in the target"
                                .formatted(counts, arrived));
            }
            return counts;
        }
    }

    private static Term reserve(Store store, String which) {
        if (store.membership()
                .filter(nodes -> nodes.roll().await().members().stream().anyMatch(Membership.Member::isAlive))
                .isPresent()) {
            throw inUse(which);
        }
        return store.lead()
                .recover(fault -> Future.failedFuture(fault instanceof SetupException ? inUse(which) : fault))
                .await();
    }

    private static SetupException inUse(String which) {
        return new SetupException(
                "a scheduler is using the %s, so nothing was copied; stop every server on it first".formatted(which));
    }

    private static boolean isEmpty(Map<String, Long> counts) {
        return counts.values().stream().allMatch(rows -> rows == 0);
    }
}
