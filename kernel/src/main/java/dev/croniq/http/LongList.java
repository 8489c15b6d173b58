package dev.croniq.http;

import dev.croniq.plugin.Pages;
import dev.croniq.plugin.operations.Operation;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A page that is too large to hold, with the means to read it in parts. REST sends those as one array. An interface that
 * cannot stream sees only the refusal that is its cause.
 */
final class LongList extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Asks for the items that follow the last one that was sent, if there is one yet. */
    interface Reader<Q, T> {
        Q following(Q request, @Nullable T last, int limit);
    }

    private final transient Supplier<Future<List<?>>> nextPart;

    private LongList(Throwable refusal, Supplier<Future<List<?>>> nextPart) {
        super(refusal.getMessage(), refusal, false, false);
        this.nextPart = nextPart;
    }

    static <Q, T> Operation<Q, List<T>> streaming(
            Operation<Q, List<T>> list, ToIntFunction<Q> limitOf, Reader<Q, T> reader) {
        return (caller, request) -> list.call(caller, request)
                .recover(failure -> Future.failedFuture(Pages.fits(failure)
                        .<Throwable>map(fits -> new LongList(
                                failure,
                                new Parts<T>(
                                        limitOf.applyAsInt(request),
                                        fits,
                                        (last, limit) -> list.call(caller, reader.following(request, last, limit)))))
                        .orElse(failure)));
    }

    /** An empty part ends the list. */
    Future<List<?>> nextPart() {
        return nextPart.get();
    }

    private static final class Parts<T> implements Supplier<Future<List<?>>> {
        private final BiFunction<@Nullable T, Integer, Future<List<T>>> read;
        private @Nullable T last;
        private int left;
        private int size;

        Parts(int left, int size, BiFunction<@Nullable T, Integer, Future<List<T>>> read) {
            this.left = left;
            this.size = size;
            this.read = read;
        }

        @Override
        public Future<List<?>> get() {
            if (left == 0) {
                return Future.succeededFuture(List.of());
            }
            return Pages.upTo(Math.min(left, size), limit -> read.apply(last, limit))
                    .map(page -> {
                        List<T> items = page.items();
                        left = page.isLast() ? 0 : left - items.size();
                        last = items.isEmpty() ? null : items.get(items.size() - 1);
                        size = 2 * page.limit();
                        return items;
                    });
        }
    }
}
