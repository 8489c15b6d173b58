package dev.croniq.runtime.commits;

import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.operations.Server.Held;
import dev.croniq.plugin.operations.Server.HeldJob;
import dev.croniq.plugin.store.Batch;
import dev.croniq.plugin.store.Document;
import dev.croniq.plugin.store.Hold;
import dev.croniq.plugin.store.Store;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A start in maintenance, as after a restore. */
public final class HeldStart {
    private static final Logger LOG = LoggerFactory.getLogger(HeldStart.class);
    private static final int MOST_LISTED = 200;

    /** Another node may begin a term between ours and its commit. */
    private static final int TRIES = 10;

    private HeldStart() {}

    /**
     * In a term of its own, which ends that of any leader: whichever node leads next has to load the mark. A hold that
     * is in force stays as it is, or the work that came since it began could be dropped.
     */
    public static Future<Void> mark(Store store, Instant now) {
        return mark(store, now, TRIES);
    }

    private static Future<Void> mark(Store store, Instant now, int tries) {
        return store.lead()
                .compose(term -> store.documents()
                        .find(Hold.KEY)
                        .map(found -> found.map(Document::json).orElse(null))
                        .compose(setting -> Hold.isIn(setting)
                                ? Future.<Void>succeededFuture()
                                : term.commit(Batch.EMPTY.withDocuments(
                                        List.of(Hold.mark(setting, now, "the server was started in maintenance"))))))
                .recover(fault -> tries > 1 && !(fault instanceof SetupException)
                        ? mark(store, now, tries - 1)
                        : Future.failedFuture(fault));
    }

    /** Says what would run, if work is held and this node leads. */
    public static void tell(Scheduler scheduler) {
        scheduler.held(engine -> {}).onSuccess(HeldStart::tell);
    }

    private static void tell(Held held) {
        if (held.since() == null) {
            return;
        }
        LOG.warn("Maintenance is on and all work is held, since some of it may have run before a restore");
        List<HeldJob> doubtful =
                held.jobs().stream().filter(job -> job.from() != null).toList();
        doubtful.stream()
                .limit(MOST_LISTED)
                .forEach(job -> LOG.warn(
                        "Would run: {} has {} queued, {} claimed, {} missed fire(s) and {} backfill slot(s), planned from {} to {}",
                        job.jobKey(),
                        job.queued(),
                        job.claimed(),
                        job.missedFires(),
                        job.backfillSlots(),
                        job.from(),
                        job.to()));
        LOG.warn(
                "{} job(s) have such work, and {} alert(s) would be sent. `croniq maintenance` lists it,"
                        + " `croniq maintenance drop` drops it, and `croniq maintenance off` lets the rest run",
                doubtful.size(),
                held.alerts());
    }
}
