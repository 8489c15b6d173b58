package dev.croniq.runner;

import dev.croniq.runner.common.Glob;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** A runner's handlers, by job key or glob. */
final class Handlers {
    /** What a blocking handler returns, so that it costs no future of its own. */
    static final CompletionStage<?> DONE = CompletableFuture.completedStage(true);

    private final List<HandlerWrapper> wrappers;
    private final Map<String, AsyncHandler> byKey = new LinkedHashMap<>();
    private @Nullable Table table;

    Handlers(List<HandlerWrapper> wrappers) {
        this.wrappers = List.copyOf(wrappers);
    }

    synchronized void put(String key, Handler handler) {
        Handler outermost = wrapped(handler, 0);
        store(key, job -> {
            outermost.handle(job);
            return DONE;
        });
    }

    synchronized void putAsync(String key, AsyncHandler handler) {
        if (wrappers.isEmpty()) {
            store(key, handler);
        } else {
            put(key, job -> await(handler.handle(job).toCompletableFuture()));
        }
    }

    synchronized boolean remove(String key) {
        table = null;
        return byKey.remove(key) != null;
    }

    synchronized Table table() {
        if (table == null) {
            table = new Table(byKey);
        }
        return table;
    }

    private void store(String key, AsyncHandler handler) {
        if (key.isBlank()) {
            throw new IllegalArgumentException("a job key cannot be blank");
        }
        byKey.put(key, handler);
        table = null;
    }

    private Handler wrapped(Handler handler, int from) {
        if (from == wrappers.size()) {
            return handler;
        }
        Handler next = wrapped(handler, from + 1);
        return job -> wrappers.get(from).around(job, next);
    }

    private static void await(CompletableFuture<?> stage) throws Exception {
        try {
            stage.get();
        } catch (InterruptedException e) {
            stage.cancel(true);
            throw e;
        } catch (ExecutionException e) {
            throw Failures.unwrap(e) instanceof Exception cause ? cause : e;
        }
    }

    /** The handlers at one moment. An exact key beats a glob, and an earlier glob a later one. */
    static final class Table {
        private final Map<String, AsyncHandler> exact;
        private final List<Map.Entry<String, AsyncHandler>> globs = new ArrayList<>();
        private final @Nullable List<String> keys;

        private Table(Map<String, AsyncHandler> byKey) {
            exact = new HashMap<>(byKey);
            keys = byKey.containsKey("*") ? null : List.copyOf(byKey.keySet());
            byKey.forEach((key, handler) -> {
                if (Glob.hasWildcards(key)) {
                    globs.add(Map.entry(key, handler));
                }
            });
        }

        boolean isEmpty() {
            return exact.isEmpty();
        }

        /** What a poll asks for; null is any job. */
        @Nullable
        List<String> keys() {
            return keys;
        }

        @Nullable
        AsyncHandler find(String jobKey) {
            AsyncHandler handler = exact.get(jobKey);
            for (int i = 0; handler == null && i < globs.size(); i++) {
                if (Glob.matches(globs.get(i).getKey(), jobKey)) {
                    handler = globs.get(i).getValue();
                }
            }
            return handler;
        }
    }
}
