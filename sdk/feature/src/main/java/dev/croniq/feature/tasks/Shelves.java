package dev.croniq.feature.tasks;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Renames;
import dev.croniq.plugin.store.Parked;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The shelves of one term. A start reads only these small records, and they tell when to read a shelf, so nothing polls
 * the store. A rename or a deletion changes the record, however many runs there are.
 */
public final class Shelves {
    /** A run is parked if it is due later than this. */
    public static final Duration FAR = Duration.ofMinutes(10);

    /** A shelf is read once its first run is this near. */
    private static final Duration NEAR = Duration.ofMinutes(4);

    /** And then this far ahead, so that a steady stream of runs costs one read a minute. */
    private static final Duration AHEAD = Duration.ofMinutes(5);

    /** A read of a shelf. */
    public record Recall(long shelf, Instant until, int limit) {}

    private final BiConsumer<String, @Nullable Shelf> save;

    /** The one that changed last stands last, so that they take turns. */
    private final Map<Long, Shelf> byNumber = new LinkedHashMap<>();

    /** Lists of jobs read it on other threads. */
    private final Map<String, Shelf> byJob = new ConcurrentHashMap<>();

    private int total;

    /** Null after a change. */
    private @Nullable Instant firstRead;

    /** @param save stores a shelf under an id, or removes that */
    public Shelves(BiConsumer<String, @Nullable Shelf> save) {
        this.save = save;
    }

    public void restore(Shelf shelf) {
        byNumber.put(shelf.number(), shelf);
        if (!shelf.isClosed()) {
            total += shelf.count();
            Optional.ofNullable(shelf.jobKey()).ifPresent(key -> byJob.put(key, shelf));
        }
    }

    /** For a record that cannot be read. All its runs are recalled, and then parked anew. */
    public void restoreLost(String id) {
        if (id.matches("\\d{1,18}")) {
            put(Shelf.empty(Long.parseLong(id), null, Instant.EPOCH));
        }
    }

    public boolean isEmpty() {
        return byNumber.isEmpty();
    }

    public int total() {
        return total;
    }

    public int count(String jobKey) {
        Shelf shelf = byJob.get(jobKey);
        return shelf == null ? 0 : shelf.count();
    }

    /** Those of the jobs that exist. */
    public List<Shelf> open() {
        return List.copyOf(byJob.values());
    }

    public Shelf get(long number) {
        return byNumber.getOrDefault(number, Shelf.empty(number, null, Instant.EPOCH));
    }

    /** The execution under the key that its job has now. */
    public Execution current(Parked parked) {
        Execution stored = parked.execution();
        return Renames.of(
                        stored.jobKey(), requireNonNullElse(get(parked.shelf()).jobKey(), stored.jobKey()))
                .apply(stored);
    }

    public Parked add(Execution execution, LongSupplier newNumber) {
        Shelf shelf = Optional.ofNullable(byJob.get(execution.jobKey()))
                .orElseGet(() -> Shelf.empty(newNumber.getAsLong(), execution.jobKey(), Shelf.END));
        put(shelf.withCount(shelf.count() + 1)
                .withNext(execution.fireAt().isBefore(shelf.next()) ? execution.fireAt() : shelf.next()));
        return new Parked(execution, shelf.number());
    }

    /** Whether a run that is due then would be taken for one that was dropped, as after the clock has stepped back. */
    public boolean wouldDrop(Execution execution) {
        Shelf shelf = byJob.get(execution.jobKey());
        return shelf != null && shelf.drops(execution.fireAt());
    }

    public void takeOne(long number) {
        Shelf shelf = get(number);
        put(shelf.withCount(Math.max(0, shelf.count() - 1)));
    }

    /** Only the store can say that a shelf is empty, so a wrong count loses nothing. */
    public void take(long number, Parked.Page page) {
        Shelf shelf = get(number);
        if (page.next() == null) {
            remove(shelf);
        } else {
            put(shelf.withCount(Math.max(0, shelf.count() - page.executions().size()))
                    .withNext(page.next()));
        }
    }

    /** Cancels the job's runs that are due before that time. With {@link Shelf#END}, the job has the shelf no more. */
    public void drop(String jobKey, Instant before, String reason) {
        Optional.ofNullable(byJob.get(jobKey))
                .ifPresent(shelf -> put(shelf.withDroppedBefore(before).withReason(reason)));
    }

    public void rename(Renames renames) {
        for (Shelf shelf : List.copyOf(byNumber.values())) {
            if (shelf.jobKey() != null && renames.moves(shelf.jobKey())) {
                put(shelf.withJobKey(renames.key(shelf.jobKey())));
            }
        }
    }

    /** Those that should be read by now, in turn. It is quick while there are none. */
    public Stream<Shelf> toRead(Instant now) {
        if (firstRead == null) {
            firstRead = byNumber.values().stream()
                    .map(Shelves::readAt)
                    .min(Comparator.naturalOrder())
                    .orElse(Shelf.END);
        }
        return firstRead.isAfter(now)
                ? Stream.empty()
                : byNumber.values().stream().filter(shelf -> !readAt(shelf).isAfter(now));
    }

    public static Recall recall(Shelf shelf, Instant now, int limit) {
        Instant until = shelf.drops(shelf.next())
                ? shelf.droppedBefore().minusMillis(1)
                : shelf.jobKey() == null ? Shelf.END : now.plus(AHEAD);
        return new Recall(shelf.number(), until, limit);
    }

    private static Instant readAt(Shelf shelf) {
        return shelf.jobKey() == null || shelf.drops(shelf.next())
                ? Instant.MIN
                : shelf.next().minus(NEAR);
    }

    private void put(Shelf shelf) {
        forget(shelf.number(), shelf.isClosed() ? null : shelf.jobKey());
        restore(shelf);
        save.accept(String.valueOf(shelf.number()), shelf);
    }

    private void remove(Shelf shelf) {
        forget(shelf.number(), null);
        save.accept(String.valueOf(shelf.number()), null);
    }

    /** @param nextKey stays in the table, so that no other thread sees its job without its runs */
    private void forget(long number, @Nullable String nextKey) {
        firstRead = null;
        Shelf old = byNumber.remove(number);
        if (old != null && !old.isClosed()) {
            total -= old.count();
            if (old.jobKey() != null && !old.jobKey().equals(nextKey)) {
                byJob.remove(old.jobKey(), old);
            }
        }
    }
}
