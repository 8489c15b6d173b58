package dev.croniq.plugin;

import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Bounds a page of a list by its bytes. One that is too large is refused, never cut, since a short page means the end
 * of a list. The refusal says how many items fit, so a reader that wants more can go on in smaller pages.
 */
public final class Pages {
    public static final long MOST_BYTES = Math.max(2 << 20, Runtime.getRuntime().maxMemory() / 128);

    private static final String CODE = "page_too_large";
    private static final String FITS = "fits";

    /** @param limit what was asked for in the end */
    public record Page<T>(List<T> items, int limit) {
        public boolean isLast() {
            return items.size() < limit;
        }
    }

    /** A request for a page that HTTP can send in parts. */
    public interface Request<T> {
        /** How many items it asks for. */
        int size();

        /** The same request, for what follows an item; or from its own start, with none. */
        Request<T> following(@Nullable T last, int limit);
    }

    private Pages() {}

    public static OperationException tooLarge(int fits) {
        return new OperationException(
                400,
                CODE,
                "so many items are more than %d MiB; ask with a limit of %d, and go on from the last"
                        .formatted(MOST_BYTES >> 20, fits),
                Map.of("field", "limit", FITS, fits));
    }

    /** How many items fit, if that is what the failure is about. */
    public static Optional<Integer> fits(Throwable failure) {
        return failure instanceof OperationException refusal
                        && refusal.code().equals(CODE)
                        && refusal.details().get(FITS) instanceof Number fits
                ? Optional.of(fits.intValue())
                : Optional.empty();
    }

    /** Reads as many as fit, up to the limit. */
    public static <T> Future<Page<T>> upTo(int limit, IntFunction<Future<List<T>>> read) {
        return Future.succeededFuture()
                .compose(start -> read.apply(limit))
                .map(items -> new Page<>(items, limit))
                .recover(failure -> fits(failure)
                        .filter(fits -> fits < limit)
                        .map(fits -> upTo(fits, read))
                        .orElseGet(() -> Future.failedFuture(failure)));
    }
}
