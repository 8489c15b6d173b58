package dev.croniq.port;

import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** Writes a JSON array a piece at a time, each once the client has taken the one before. A short one goes out whole. */
final class ArrayReply {
    private static final int PIECE_BYTES = 256 << 10;
    /** The heap is the process's, so this is too. Each of them holds a page while its client reads. */
    private static final Semaphore LONG_LISTS = new Semaphore(8);

    private final HttpServerResponse response;
    private final Supplier<Future<List<?>>> more;
    private final Promise<Void> done = Promise.promise();
    private Iterator<?> items;
    private boolean begun;

    private ArrayReply(HttpServerResponse response, List<?> items, Supplier<Future<List<?>>> more) {
        this.response = response;
        this.items = items.iterator();
        this.more = more;
    }

    static Future<Void> send(HttpServerResponse response, List<?> items) {
        return new ArrayReply(response, items, () -> Future.succeededFuture(List.of())).start();
    }

    static Future<Void> send(HttpServerResponse response, LongList list) {
        if (!LONG_LISTS.tryAcquire()) {
            return Future.failedFuture(new OperationException(
                    429,
                    "too_many_calls",
                    "the server is sending too many long lists; try again, or ask with a smaller limit"));
        }
        return new ArrayReply(response, List.of(), list::nextPart).start().andThen(over -> LONG_LISTS.release());
    }

    private Future<Void> start() {
        next(new ByteArrayOutputStream());
        return done.future();
    }

    private void next(ByteArrayOutputStream piece) {
        try {
            while (items.hasNext() && piece.size() < PIECE_BYTES) {
                piece.write(begun ? ',' : '[');
                begun = true;
                Json.MAPPER.writeValue(piece, items.next());
            }
            if (items.hasNext()) {
                write(piece).onComplete(written -> next(new ByteArrayOutputStream()), done::fail);
            } else {
                more.get().onComplete(part -> goOn(piece, part), done::fail);
            }
        } catch (IOException | RuntimeException failure) {
            done.tryFail(failure);
        }
    }

    private void goOn(ByteArrayOutputStream piece, List<?> part) {
        if (part.isEmpty()) {
            done.complete();
            response.end(Buffer.buffer(piece.toByteArray()).appendString(begun ? "]" : "[]"));
        } else {
            items = part.iterator();
            next(piece);
        }
    }

    private Future<Void> write(ByteArrayOutputStream piece) {
        if (!response.headWritten()) {
            response.setChunked(true);
        }
        // A write may end at once, and a long list would then overflow the stack.
        Promise<Void> written = Promise.promise();
        Context home = Vertx.currentContext();
        response.write(Buffer.buffer(piece.toByteArray()))
                .recover(broken -> Future.failedFuture(Replies.streamClosed()))
                .onComplete(result -> {
                    if (home == null) {
                        written.handle(result);
                    } else {
                        home.runOnContext(turn -> written.handle(result));
                    }
                });
        return written.future();
    }
}
