package dev.croniq.embedded;

import dev.croniq.runner.Handler;
import dev.croniq.runner.HandlerWrapper;
import dev.croniq.runner.PayloadMapper;
import dev.croniq.runner.Task;
import dev.croniq.runner.TaskHandler;
import dev.croniq.runner.transport.Registration;
import dev.croniq.schedule.Schedule;
import dev.croniq.schedule.SecondsField;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The part of the builder that is about the application's own jobs. */
public abstract class JobsBuilder<B extends JobsBuilder<B>> {
    final Map<String, Declaration> declarations = new LinkedHashMap<>();
    final Map<String, Handler> handlers = new LinkedHashMap<>();
    final List<HandlerWrapper> wrappers = new ArrayList<>();
    List<String> capabilities = List.of();
    SecondsField seconds = SecondsField.OPTIONAL;
    int maxInflight = 100;
    PayloadMapper payloads = PayloadMapper.standard();

    /** By this the application's jobs are known in a shared store. At first it is the class that called the builder. */
    String application = StackWalker.getInstance()
            .walk(frames -> frames.map(StackWalker.StackFrame::getClassName)
                    .filter(name ->
                            !name.equals(JobsBuilder.class.getName()) && !name.matches("dev\\.croniq\\.Croniq(\\$.*)?"))
                    .findFirst()
                    .orElseThrow());

    Duration drainTimeout = Duration.ofSeconds(30);

    @Nullable
    ZoneId zone;

    @Nullable
    String runnerId;

    protected JobsBuilder() {}

    protected abstract B self();

    /** @param schedule a cron expression, a duration, or words such as {@code every day at 02:00} */
    public B job(String key, String schedule, Handler handler) {
        return job(Registration.of(key, schedule), handler);
    }

    /** A job with a schedule of your own. */
    public B job(String key, Schedule schedule, Handler handler) {
        return job(Registration.of(key), schedule, handler);
    }

    /** A job with settings, such as its attempts, overlap, timeout or first state. */
    public B job(Registration job, Handler handler) {
        return declare(new Declaration(job, null, handler));
    }

    /** A job with settings, and a schedule of your own in place of the registration's. */
    public B job(Registration job, Schedule schedule, Handler handler) {
        return declare(new Declaration(job, schedule, handler));
    }

    /** A job with no schedule, whose runs are tasks with a payload. */
    public <T> B job(Task<T> task, TaskHandler<T> handler) {
        // The mapper may be given after the job.
        return job(
                Registration.of(task.jobKey()),
                job -> task.handler(payloads, handler).handle(job));
    }

    /** Writes and reads the payloads of tasks. Default: {@link PayloadMapper#standard}. */
    public B payloads(PayloadMapper mapper) {
        payloads = mapper;
        return self();
    }

    /** Handles a job that the Croniqfile or the API defines, or all that match a glob such as {@code billing:*}. */
    public B handler(String key, Handler handler) {
        requireNew(key);
        handlers.put(key, handler);
        return self();
    }

    /**
     * The name that all copies and releases of this application share, and no other on the database has. Default: the
     * class that called {@code Croniq.builder()}.
     */
    public B application(String name) {
        application = name;
        return self();
    }

    /** Adds a wrapper around every handler. The first one added is the outermost. */
    public B wrap(HandlerWrapper wrapper) {
        wrappers.add(wrapper);
        return self();
    }

    /** The zone of the jobs in code that name none. Default: UTC. */
    public B zone(ZoneId zone) {
        this.zone = zone.normalized().equals(ZoneOffset.UTC) ? null : zone;
        return self();
    }

    /** Demands or forbids the seconds field in the cron expressions of the jobs in code. */
    public B seconds(SecondsField seconds) {
        this.seconds = seconds;
        return self();
    }

    /** How many handlers run at once. Default: 100. */
    public B maxInflight(int maxInflight) {
        this.maxInflight = maxInflight;
        return self();
    }

    /** How long closing lets handlers finish. Default: 30 seconds. */
    public B drainTimeout(Duration drainTimeout) {
        this.drainTimeout = drainTimeout;
        return self();
    }

    /** What this application offers to jobs that {@code require} or {@code prefer} it. */
    public B capabilities(String... capabilities) {
        this.capabilities = List.of(capabilities);
        return self();
    }

    /**
     * For copies that share a database: a name that this copy alone has, and keeps over restarts. The runs that a crash
     * cut off then fail as soon as it is back, rather than when their leases end.
     */
    public B runnerId(String runnerId) {
        this.runnerId = runnerId;
        return self();
    }

    private B declare(Declaration declaration) {
        requireNew(declaration.key());
        declarations.put(declaration.key(), declaration);
        return self();
    }

    private void requireNew(String key) {
        if (declarations.containsKey(key) || handlers.containsKey(key)) {
            throw new IllegalArgumentException("job %s is declared twice".formatted(key));
        }
    }
}
