package dev.croniq.runner;

import dev.croniq.runner.common.Text;
import dev.croniq.runner.transport.LogEvent;
import dev.croniq.runner.transport.RefusedException;
import dev.croniq.runner.transport.Transport;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries one attempt's log to the server, in order and in batches.
 */
final class AttemptLog {
    private static final Logger LOG = LoggerFactory.getLogger(AttemptLog.class);
    private static final int MESSAGE_CHARS = 16_384;
    private static final int FIELDS = 32;
    private static final int FIELD_CHARS = 2_048;
    private static final long LINGER_MS = 100;
    private static final long PROGRESS_LINGER_MS = 250;

    private final String executionId;
    private final Transport transport;
    private final Workers workers;
    private final UnsentLines unsent;

    /** The unfinished line of each level, which for a command is each of its two streams. */
    private final Map<JobContext.Level, String> progress = new EnumMap<>(JobContext.Level.class);

    private List<LogEvent> onItsWay = List.of();
    private long numbered;
    private boolean progressChanged;
    private boolean lingering;
    private boolean sending;
    private @Nullable Runnable whenFlushed;

    AttemptLog(String executionId, long maxBytes, Transport transport, Workers workers) {
        this.unsent = new UnsentLines(maxBytes, SpillFile::new);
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
            unsent.add(new LogEvent(++numbered, name, message.substring(from, to), kept, System.currentTimeMillis()));
            from = to;
        } while (from < message.length());
        sendIn(LINGER_MS);
    }

    synchronized void progress(JobContext.Level level, String text) {
        if (whenFlushed == null && !text.equals(progress.getOrDefault(level, ""))) {
            progress.compute(level, (same, old) -> text.isEmpty() ? null : text);
            progressChanged = true;
            sendIn(PROGRESS_LINGER_MS);
        }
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

    private void sendIn(long millis) {
        if (!lingering && !sending) {
            lingering = true;
            workers.after(millis, this::send);
        }
    }

    /** Goes on with a line that another process left. */
    synchronized void resume(LogEvent line) {
        unsent.add(line);
    }

    /** Shows all that the server may not have. */
    synchronized void undelivered(Consumer<LogEvent> reader) {
        onItsWay.stream().filter(line -> !line.isProgress()).forEach(reader);
        unsent.forEach(reader);
    }

    /** Takes no more lines. From the next {@link #send}, it runs the action once the server has them all. */
    synchronized void close(Runnable whenFlushed) {
        progress.forEach((level, last) -> add(level, last, Map.of()));
        progress.clear();
        this.whenFlushed = whenFlushed;
    }

    void send() {
        List<LogEvent> batch;
        Runnable flushed;
        synchronized (this) {
            lingering = false;
            if (sending) {
                return;
            }
            batch = unsent.take();
            // On the server a line ends the progress, so each batch says it again.
            if (batch.isEmpty() ? progressChanged : !progress.isEmpty()) {
                batch.add(LogEvent.progress(
                        Text.clean(Text.shorten(String.join("\n", progress.values()), MESSAGE_CHARS))));
            } else if (whenFlushed != null && !unsent.isEmpty()) {
                batch.add(LogEvent.ENDED);
            }
            progressChanged = false;
            if (batch.isEmpty() && whenFlushed != null) {
                unsent.close();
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
        if (whenFlushed != null || unsent.isPressing()) {
            sendIn(0);
        } else if (!unsent.isEmpty() || progressChanged) {
            sendIn(unsent.isEmpty() ? PROGRESS_LINGER_MS : LINGER_MS);
        }
    }
}
