package dev.croniq.runner;

import dev.croniq.runner.common.Text;
import dev.croniq.runner.transport.LogEvent;
import dev.croniq.runner.transport.RefusedException;
import dev.croniq.runner.transport.Transport;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries one attempt's log to the server, in order and in batches. The head is sent as it comes. Past it, only the
 * tail is kept and sent at the end, so a flood costs bounded memory here and bounded space on the server.
 */
final class AttemptLog {
    private static final Logger LOG = LoggerFactory.getLogger(AttemptLog.class);
    private static final int MESSAGE_CHARS = 16_384;
    private static final int FIELDS = 32;
    private static final int FIELD_CHARS = 2_048;
    private static final int BATCH_LINES = 1_000;
    private static final int HEAD_LINES = 8_000;
    private static final int HEAD_CHARS = 1 << 20;
    private static final int TAIL_LINES = 1_000;
    private static final int TAIL_CHARS = 1 << 18;
    private static final long LINGER_MS = 100;

    private final String executionId;
    private final Transport transport;
    private final Workers workers;
    private final Deque<LogEvent> unsent = new ArrayDeque<>();
    private final Deque<LogEvent> tail = new ArrayDeque<>();
    private List<LogEvent> onItsWay = List.of();
    private long numbered;
    private int headLines;
    private long headChars;
    private long tailChars;
    private long omittedLines;
    private long omittedChars;
    private boolean lingering;
    private boolean sending;
    private @Nullable Runnable whenFlushed;

    AttemptLog(String executionId, Transport transport, Workers workers) {
        this.executionId = executionId;
        this.transport = transport;
        this.workers = workers;
    }

    synchronized void add(JobContext.Level level, String message, Map<String, String> fields) {
        if (whenFlushed != null) {
            return;
        }
        String name = level.name().toLowerCase(Locale.ROOT);
        Map<String, String> kept = fields.isEmpty() ? Map.of() : bounded(fields);
        int from = 0;
        do {
            int to = Text.cut(message, from, MESSAGE_CHARS);
            add(new LogEvent(0, name, message.substring(from, to), kept));
            from = to;
        } while (from < message.length());
    }

    private static Map<String, String> bounded(Map<String, String> fields) {
        Map<String, String> kept = new LinkedHashMap<>();
        fields.forEach((name, value) -> {
            if (kept.size() < FIELDS) {
                kept.put(
                        Text.clean(Text.shorten(name, 128)),
                        Text.clean(Text.shorten(String.valueOf(value), FIELD_CHARS)));
            }
        });
        return kept;
    }

    private void add(LogEvent event) {
        if (headLines < HEAD_LINES && headChars < HEAD_CHARS) {
            headLines++;
            headChars += size(event);
            queue(event);
            if (!lingering && !sending) {
                lingering = true;
                workers.after(LINGER_MS, this::send);
            }
            return;
        }
        tail.add(event);
        tailChars += size(event);
        while (tail.size() > TAIL_LINES || tailChars > TAIL_CHARS) {
            int size = size(tail.remove());
            tailChars -= size;
            omittedChars += size;
            omittedLines++;
        }
    }

    private void queue(LogEvent event) {
        unsent.add(new LogEvent(++numbered, event.level(), Text.clean(event.message()), event.fields()));
    }

    /** Goes on with the lines that another process left. */
    synchronized void resume(List<LogEvent> lines) {
        unsent.addAll(lines);
    }

    /** All that the server may not have. */
    synchronized List<LogEvent> undelivered() {
        return Stream.concat(onItsWay.stream(), unsent.stream()).toList();
    }

    private static int size(LogEvent event) {
        return event.message().length() + Text.length(event.fields());
    }

    /** Takes no more lines. From the next {@link #send}, it runs the action once the server has them all. */
    synchronized void close(Runnable whenFlushed) {
        this.whenFlushed = whenFlushed;
        if (omittedLines > 0) {
            String marker = "[… " + omittedLines + " lines (" + omittedChars + " characters) left out …]";
            queue(new LogEvent(0, "warn", marker, Map.of()));
        }
        tail.forEach(this::queue);
        tail.clear();
    }

    void send() {
        List<LogEvent> batch = new ArrayList<>();
        Runnable flushed;
        synchronized (this) {
            lingering = false;
            if (sending) {
                return;
            }
            for (int chars = 0; !unsent.isEmpty() && batch.size() < BATCH_LINES && chars < Text.REQUEST_CHARS; ) {
                LogEvent event = unsent.remove();
                batch.add(event);
                chars += size(event);
            }
            onItsWay = batch;
            flushed = whenFlushed;
            // Once closed and empty, this stays set, so that the action runs only once.
            sending = !batch.isEmpty() || flushed != null;
        }
        if (!batch.isEmpty()) {
            deliver(batch, 0);
        } else if (flushed != null) {
            flushed.run();
        }
    }

    private void deliver(List<LogEvent> batch, int failures) {
        var unused = transport.events(executionId, batch).whenComplete((accepted, failure) -> {
            RefusedException refusal = failure == null ? null : Failures.lasting(failure);
            // After a key was revoked, the next process can still deliver the lines with its own.
            if (failure != null && (refusal == null || refusal.status() == 401)) {
                workers.after(Failures.backoffMs(failures + 1), () -> deliver(batch, failures + 1));
                return;
            }
            if (failure != null) {
                LOG.warn(
                        "The server refused {} log lines of {}: {}",
                        batch.size(),
                        executionId,
                        Failures.describe(failure));
            }
            delivered();
        });
    }

    private synchronized void delivered() {
        sending = false;
        onItsWay = List.of();
        if (whenFlushed != null || !unsent.isEmpty()) {
            lingering = true;
            workers.after(whenFlushed != null || unsent.size() >= BATCH_LINES ? 0 : LINGER_MS, this::send);
        }
    }
}
