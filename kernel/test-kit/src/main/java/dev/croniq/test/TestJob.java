package dev.croniq.test;

import dev.croniq.runner.Handler;
import dev.croniq.runner.JobContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Runs a handler alone, with no scheduler, and keeps what it reported.
 *
 * <pre>{@code
 * TestJob job = TestJob.of("feed:sync").withState(Map.of("cursor", "7")).run(sync);
 * assertEquals("8", job.state().get("cursor"));
 * }</pre>
 */
public final class TestJob implements JobContext {
    public record Line(Level level, String message, Map<String, String> fields) {}

    private final String executionId = UUID.randomUUID().toString();
    private final String jobKey;
    private final List<Line> lines = new ArrayList<>();
    private final List<Runnable> cancelActions = new ArrayList<>();
    private volatile int attempt = 1;
    private volatile Instant scheduledFor = Instant.now();
    private volatile Map<String, String> metadata = Map.of();
    private volatile Map<String, String> state = Map.of();
    private volatile String progress = "";
    private volatile @Nullable String taskId;
    private volatile boolean cancelled;

    private TestJob(String jobKey) {
        this.jobKey = jobKey;
    }

    /** The first attempt of a run that was planned for now. */
    public static TestJob of(String jobKey) {
        return new TestJob(jobKey);
    }

    public TestJob withAttempt(int attempt) {
        this.attempt = attempt;
        return this;
    }

    public TestJob withScheduledFor(Instant time) {
        scheduledFor = time;
        return this;
    }

    public TestJob withMetadata(Map<String, String> metadata) {
        this.metadata = Map.copyOf(metadata);
        return this;
    }

    public TestJob withTaskId(String id) {
        taskId = id;
        return this;
    }

    public TestJob withState(Map<String, String> state) {
        setState(state);
        return this;
    }

    /** Runs the handler on this thread, and throws what it throws. The state then stays as it was, as in a real run. */
    public TestJob run(Handler handler) throws Exception {
        Map<String, String> before = state;
        try {
            handler.handle(this);
        } catch (Exception | Error failure) {
            state = before;
            throw failure;
        }
        return this;
    }

    /** Tells the handler to stop, before or while it runs. No thread is interrupted. */
    public TestJob cancel() {
        List<Runnable> actions;
        synchronized (this) {
            cancelled = true;
            actions = List.copyOf(cancelActions);
            cancelActions.clear();
        }
        actions.forEach(Runnable::run);
        return this;
    }

    /** The messages that it logged. */
    public List<String> logs() {
        return lines().stream().map(Line::message).toList();
    }

    public synchronized List<Line> lines() {
        return List.copyOf(lines);
    }

    /** Empty if it reported none. */
    public String lastProgress() {
        return progress;
    }

    @Override
    public String executionId() {
        return executionId;
    }

    @Override
    public String jobKey() {
        return jobKey;
    }

    @Override
    public @Nullable String taskId() {
        return taskId;
    }

    @Override
    public int attempt() {
        return attempt;
    }

    @Override
    public Instant scheduledFor() {
        return scheduledFor;
    }

    @Override
    public Map<String, String> metadata() {
        return metadata;
    }

    @Override
    public Map<String, String> state() {
        return state;
    }

    @Override
    public void setState(Map<String, String> state) {
        this.state = Map.copyOf(state);
    }

    @Override
    public synchronized void log(Level level, String message, Map<String, String> fields) {
        lines.add(new Line(level, message, Map.copyOf(fields)));
    }

    @Override
    public void progress(Level level, String text) {
        progress = text;
    }

    @Override
    public boolean isCancelled() {
        return cancelled;
    }

    @Override
    public void onCancel(Runnable action) {
        synchronized (this) {
            if (!cancelled) {
                cancelActions.add(action);
                return;
            }
        }
        action.run();
    }
}
