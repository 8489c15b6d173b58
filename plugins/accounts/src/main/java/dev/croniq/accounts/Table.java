package dev.croniq.accounts;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.AuditEvent;
import dev.croniq.plugin.store.Document;
import dev.croniq.plugin.store.Documents;
import dev.croniq.plugin.store.Store;
import dev.croniq.plugin.store.Unreadable;
import io.vertx.core.Future;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The documents of one kind. Any failure of the store becomes a 503, so that it is never taken for a bad credential. */
final class Table<T> {
    private static final Logger LOG = LoggerFactory.getLogger(Table.class);

    /** Of JSON, for the whole kind: it is read in one piece, and must fit a small heap beside a full backlog. */
    static final int MOST_CHARACTERS = 2 << 20;

    /** No less than the kind takes, as far as this process knows, so that it is seldom measured. */
    private final AtomicLong characters;

    private final Store store;
    private final @Nullable Function<T, AuditEvent> eventOf;

    private final Documents documents;
    private final String kind;
    private final Class<T> type;
    private final Function<T, String> idOf;

    Table(Store store, String kind, Class<T> type, Function<T, String> idOf) {
        this(store, kind, type, idOf, new AtomicLong(MOST_CHARACTERS), null);
    }

    private Table(
            Store store,
            String kind,
            Class<T> type,
            Function<T, String> idOf,
            AtomicLong characters,
            @Nullable Function<T, AuditEvent> eventOf) {
        this.store = store;
        this.documents = store.documents();
        this.characters = characters;
        this.eventOf = eventOf;
        this.kind = kind;
        this.type = type;
        this.idOf = idOf;
    }

    /** The same table, where each write stores this event, made from the record that it writes or deletes. */
    Table<T> audited(Function<T, AuditEvent> event) {
        return new Table<>(store, kind, type, idOf, characters, event);
    }

    Future<Optional<T>> find(String id) {
        return stored(documents.find(new Document.Key(kind, id))).map(found -> found.flatMap(this::read));
    }

    Future<T> get(String id, Supplier<OperationException> missing) {
        return find(id).map(found -> found.orElseThrow(missing));
    }

    Future<List<T>> list(Predicate<T> wanted) {
        return stored(documents.list(kind))
                .map(all -> all.stream()
                        .flatMap(one -> read(one).stream())
                        .filter(wanted)
                        .toList());
    }

    Future<List<T>> list() {
        return list(any -> true);
    }

    /** False if the id is taken, though not by a record that cannot be read. */
    Future<Boolean> insert(T value) {
        return write(value, to -> Unreadable.insertOrReplace(to, document(value), type));
    }

    /** As {@link #insert}, for what callers ask for, which is limited. */
    Future<Boolean> add(T value) {
        return requireRoom(document(value).json().length()).compose(room -> insert(value));
    }

    Future<Void> requireRoom(int growth) {
        return hasRoom(growth)
                .compose(room -> room
                        ? Future.succeededFuture()
                        : Future.failedFuture(OperationException.conflict(
                                "too_many",
                                "the records of the kind %s have reached their limit of %d MiB; delete some%s"
                                        .formatted(
                                                kind,
                                                MOST_CHARACTERS >> 20,
                                                kind.equals("api-key") ? " clients, which deletes their keys" : ""))));
    }

    Future<Boolean> hasRoom(int growth) {
        if (growth <= 0 || characters.addAndGet(growth) <= MOST_CHARACTERS) {
            return Future.succeededFuture(true);
        }
        return stored(documents.list(kind)).map(all -> {
            long wanted =
                    growth + all.stream().mapToLong(one -> one.json().length()).sum();
            characters.set(wanted);
            return wanted <= MOST_CHARACTERS;
        });
    }

    /** Applies the change, which may throw a refusal, to the newest version; again if another writer came first. */
    Future<T> update(String id, Supplier<OperationException> missing, UnaryOperator<T> change) {
        return stored(documents.find(new Document.Key(kind, id))).compose(found -> {
            Document before = found.orElseThrow(missing);
            T old = read(before).orElseThrow(missing);
            T after = change.apply(old);
            if (after.equals(old)) {
                return Future.succeededFuture(after);
            }
            return write(after, to -> to.replace(before, document(after)))
                    .compose(won -> won ? Future.succeededFuture(after) : update(id, missing, change));
        });
    }

    Future<Void> delete(T value) {
        return take(value).mapEmpty();
    }

    /** Deletes it. False if somebody else came first. */
    Future<Boolean> take(T value) {
        return write(value, to -> to.delete(new Document.Key(kind, idOf.apply(value))));
    }

    Future<Void> deleteAll(Predicate<T> unwanted) {
        return list(unwanted).compose(all -> deleteFrom(all.iterator()));
    }

    /** One at a time, so that the scheduler's commits get in between. */
    Future<Void> deleteFrom(Iterator<T> rest) {
        return rest.hasNext() ? delete(rest.next()).compose(done -> deleteFrom(rest)) : Future.succeededFuture();
    }

    /** One that cannot be read lets nobody in, and keeps nobody else out. */
    private Optional<T> read(Document document) {
        return Unreadable.readOrSetAside(documents, document, type);
    }

    private Document document(T value) {
        return Document.of(kind, idOf.apply(value), value);
    }

    private Future<Boolean> write(T value, Function<Documents, Future<Boolean>> change) {
        return stored(eventOf == null ? change.apply(documents) : store.changeDocument(eventOf.apply(value), change));
    }

    private <R> Future<R> stored(Future<R> call) {
        return call.recover(failure -> {
            LOG.debug("The store failed on a document of the kind {}", kind, failure);
            return Future.failedFuture(OperationException.unavailable("the store is not available; try again"));
        });
    }
}
