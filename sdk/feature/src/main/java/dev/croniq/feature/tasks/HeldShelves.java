package dev.croniq.feature.tasks;

import static java.util.Objects.requireNonNull;

import dev.croniq.plugin.operations.Server.Held;
import dev.croniq.plugin.operations.Server.HeldJob;
import dev.croniq.plugin.store.Parked;
import dev.croniq.plugin.store.ParkedExecutions;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds the parked runs to the work that is held after a restore. They stay parked for as long as it is. */
public final class HeldShelves {
    private HeldShelves() {}

    public static Future<Held> addTo(Held held, List<Shelf> shelves, ParkedExecutions store) {
        Instant since = held.since();
        if (since == null) {
            return Future.succeededFuture(held);
        }
        Map<String, HeldJob> jobs = new TreeMap<>();
        held.jobs().forEach(job -> jobs.put(job.jobKey(), job));
        Future<?> counted = Future.succeededFuture();
        for (Shelf shelf : shelves) {
            counted = counted.compose(earlier -> store.count(shelf.number(), since))
                    .map(due -> row(shelf, due, since))
                    .map(row ->
                            row.queued() + row.later() == 0 ? row : jobs.merge(row.jobKey(), row, HeldShelves::sum));
        }
        return counted.map(all -> new Held(since, List.copyOf(jobs.values()), held.alerts()));
    }

    private static HeldJob row(Shelf shelf, Parked.Count due, Instant since) {
        boolean any = due.count() > 0 && shelf.droppedBefore().isBefore(since);
        return new HeldJob(
                requireNonNull(shelf.jobKey()),
                any ? due.count() : 0,
                0,
                0,
                0,
                any ? shelf.next() : null,
                any ? due.latest() : null,
                Math.max(0, shelf.count() - due.count()));
    }

    private static HeldJob sum(HeldJob inMemory, HeldJob parked) {
        return new HeldJob(
                inMemory.jobKey(),
                inMemory.queued() + parked.queued(),
                inMemory.claimed(),
                inMemory.missedFires(),
                inMemory.backfillSlots(),
                first(inMemory.from(), parked.from(), Comparator.naturalOrder()),
                first(inMemory.to(), parked.to(), Comparator.reverseOrder()),
                inMemory.later() + parked.later());
    }

    private static @Nullable Instant first(@Nullable Instant one, @Nullable Instant other, Comparator<Instant> order) {
        return Stream.of(one, other).filter(Objects::nonNull).min(order).orElse(null);
    }
}
