package dev.croniq.port;

import dev.croniq.plugin.Pages;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.Function;

/**
 * A page that is too large to hold, with the means to read it in parts. REST sends those as one array. An interface that
 * cannot stream sees only the refusal that is its cause.
 */
public final class LongList extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient Function<Object, Future<Object>> list;
    private transient Pages.Request<Object> next;

    private int left;

    private LongList(
            Throwable refusal, Pages.Request<Object> request, int fits, Function<Object, Future<Object>> list) {
        super(refusal.getMessage(), refusal, false, false);
        this.list = list;
        next = request.following(null, fits);
        left = request.size();
    }

    /** Calls any operation. If it refuses a page for its size, the failure is one of these. */
    @SuppressWarnings("unchecked")
    public static Future<Object> orWhole(Object request, Function<Object, Future<Object>> operation) {
        Future<Object> whole = operation.apply(request);
        return request instanceof Pages.Request<?> page
                ? whole.recover(failure -> Future.failedFuture(Pages.fits(failure)
                        .<Throwable>map(fits -> new LongList(failure, (Pages.Request<Object>) page, fits, operation))
                        .orElse(failure)))
                : whole;
    }

    /** An empty part ends the list. */
    Future<List<?>> nextPart() {
        if (left == 0) {
            return Future.succeededFuture(List.of());
        }
        return Pages.upTo(
                        Math.min(left, next.size()),
                        limit -> list.apply(next.following(null, limit))
                                .map(items -> List.<Object>copyOf((List<?>) items)))
                .map(page -> {
                    left = page.isLast() ? 0 : left - page.limit();
                    if (left > 0) {
                        next = next.following(page.items().get(page.limit() - 1), 2 * page.limit());
                    }
                    return page.items();
                });
    }
}
