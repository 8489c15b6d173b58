package dev.croniq.engine.flows;

import dev.croniq.engine.catalog.LiveJobs;
import dev.croniq.engine.firing.Firing;
import dev.croniq.engine.queue.Arrival;
import dev.croniq.engine.queue.Attempts;
import dev.croniq.engine.state.JobEntry;
import dev.croniq.engine.state.JobStatus;
import dev.croniq.engine.state.Journal;
import dev.croniq.engine.state.Run;
import dev.croniq.engine.state.Time;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Job;
import dev.croniq.runner.common.Durations;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Jobs that run elsewhere. Each fire is an execution that waits for a ping, and fails if none comes within the grace. */
public final class Pings {
    /** Stands where a runner's id would. */
    private static final String SENDER = "external";

    /** How far the sender's clock may be ahead. */
    private static final Duration EARLY = Duration.ofSeconds(30);

    private static final int MOST_PINGS_A_MINUTE = 300;

    private final Time time;
    private final LiveJobs jobs;
    private final Attempts executions;
    private final Firing firing;

    /** A ping may have been sent while the server was down, so each term starts the grace afresh. */
    private final long listeningSince;

    /** Job keys by token. The job's status has the last word. */
    private final Map<String, String> tokens = new HashMap<>();

    private final Map<String, Integer> pingsThisMinute = new HashMap<>();
    private long minuteEnds = Long.MIN_VALUE;

    public Pings(Time time, Journal journal, LiveJobs jobs, Attempts executions, Firing firing) {
        this.time = time;
        this.jobs = jobs;
        this.executions = executions;
        this.firing = firing;
        this.listeningSince = time.monotonic();
        journal.onRename.add(renames -> tokens.replaceAll((token, key) -> renames.key(key)));
    }

    public void restore(String jobKey, JobStatus status) {
        if (status.pingToken() != null) {
            tokens.put(status.pingToken(), jobKey);
        }
    }

    /** @param fresh an unguessable text, which becomes the token if the job has none */
    public String token(String jobKey, String fresh) {
        String token = external(jobKey).status.pingToken();
        return token != null ? token : rotate(jobKey, fresh);
    }

    public String rotate(String jobKey, String fresh) {
        JobEntry job = external(jobKey);
        tokens.remove(job.status.pingToken());
        tokens.put(fresh, jobKey);
        jobs.setStatus(job, job.status.withPingToken(fresh));
        return fresh;
    }

    /** A start that is sent twice is one start. */
    public UUID start(String token) {
        JobEntry job = sender(token);
        Run run = expected(job).or(() -> newest(job, Execution.State.CLAIMED)).orElseGet(() -> unplanned(job));
        begin(run);
        return run.id();
    }

    /** @param error null for a success */
    public UUID finish(String token, @Nullable String error) {
        JobEntry job = sender(token);
        Run run = newest(job, Execution.State.CLAIMED).or(() -> expected(job)).orElseGet(() -> unplanned(job));
        begin(run);
        if (error == null) {
            executions.succeed(run, null, null);
        } else {
            executions.fail(run, null, error, true);
        }
        return run.id();
    }

    public void sweep() {
        if (time.monotonic() >= minuteEnds) {
            minuteEnds = time.monotonic() + Duration.ofMinutes(1).toMillis();
            pingsThisMinute.clear();
        }
        List.copyOf(executions.external).forEach(this::judge);
    }

    private void judge(Run run) {
        Job.External external = run.job.job().external();
        Execution.Claim start = run.execution.claim();
        if (external == null || run.job.isDeleted() || run.job.isLongGone(time.wall())) {
            executions.cancel(run, "its job is no longer watched");
        } else if (start == null && run.job.status.pauseAt(time.wall()) != null) {
            executions.cancel(run, "its job was paused");
        } else {
            long waited = Math.min(time.wall().toEpochMilli() - run.dueMillis, time.monotonic() - listeningSince);
            if (waited > external.grace().toMillis()) {
                String what = start == null ? "no ping came" : "it started, and no result came";
                executions.fail(
                        run,
                        null,
                        "%s within its grace of %s".formatted(what, Durations.format(external.grace())),
                        true);
            }
        }
    }

    /** The newest fire gets the ping, so that one ping that is missing does not make all later ones look late. */
    private Optional<Run> expected(JobEntry job) {
        return newest(job, Execution.State.QUEUED).or(() -> {
            job.schedules.forEach(active -> firing.fireEarly(active, time.wall().plus(EARLY)));
            return newest(job, Execution.State.QUEUED);
        });
    }

    private Optional<Run> newest(JobEntry job, Execution.State state) {
        return executions.external.stream()
                .filter(run -> run.job == job && run.execution.state() == state)
                .reduce((older, newer) -> newer);
    }

    private Run unplanned(JobEntry job) {
        return executions.enqueue(job, Arrival.at(Execution.Origin.EXTERNAL, time.wall(), null));
    }

    private void begin(Run run) {
        if (run.execution.claim() == null) {
            executions.startElsewhere(run, SENDER);
        }
    }

    private JobEntry sender(String token) {
        JobEntry job = jobs.find(tokens.getOrDefault(token, ""));
        if (job == null || !job.isExternal() || !token.equals(job.status.pingToken())) {
            throw new OperationException(404, "not_found", "no job has this ping URL; it may have been rotated");
        }
        if (pingsThisMinute.merge(job.key(), 1, Integer::sum) > MOST_PINGS_A_MINUTE) {
            throw new OperationException(
                    429, "too_many_pings", "a job takes at most %d pings a minute".formatted(MOST_PINGS_A_MINUTE));
        }
        return job;
    }

    private JobEntry external(String jobKey) {
        JobEntry job = jobs.require(jobKey);
        if (!job.isExternal()) {
            throw OperationException.conflict(
                    "not_external",
                    "job '%s' takes no pings; give it external { grace 10m } if it runs elsewhere".formatted(jobKey));
        }
        return job;
    }
}
