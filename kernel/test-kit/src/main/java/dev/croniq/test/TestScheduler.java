package dev.croniq.test;

import dev.croniq.Croniq;
import dev.croniq.embedded.Entry;
import dev.croniq.embedded.ManualClock;
import dev.croniq.feature.reports.JobReport;
import dev.croniq.feature.reports.Obstacle;
import dev.croniq.plugin.Pages;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Execution.State;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.RateLimit;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Executions;
import dev.croniq.plugin.operations.Executions.ExecutionView;
import dev.croniq.plugin.operations.ExecutionsFilterBuilder;
import dev.croniq.runner.common.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * A real scheduler on a clock that stands still until the test moves it.
 *
 * <pre>{@code
 * try (var test = TestScheduler.start(Croniq.builder().job("billing:invoice", "every day at 02:00", invoices))) {
 *     test.advance(Duration.ofDays(3));
 *     assertEquals(3, test.executions("billing:invoice").size());
 * }
 * }</pre>
 */
public final class TestScheduler implements AutoCloseable {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Duration LOOK_AGAIN = Duration.ofMillis(2);
    private static final int PAGE = 1000;

    private final Croniq croniq;
    private final ManualClock clock;

    /** For a scheduler that something else has started, with this clock. */
    public TestScheduler(Croniq croniq, ManualClock clock) {
        this.croniq = croniq;
        this.clock = clock;
    }

    /** Starts at midnight UTC on 1 January 2030, and in memory unless the builder names a store. */
    public static TestScheduler start(Croniq.Builder builder) {
        return start(builder, START);
    }

    public static TestScheduler start(Croniq.Builder builder, Instant time) {
        ManualClock clock = new ManualClock(time);
        return new TestScheduler(builder.clock(clock).start(), clock);
    }

    public Croniq croniq() {
        return croniq;
    }

    /** To move it over several fires at once counts as downtime. */
    public ManualClock clock() {
        return clock;
    }

    public Instant now() {
        return clock.instant();
    }

    public void advance(Duration span) {
        advanceTo(now().plus(span));
    }

    /** Lets the time pass: stops at each fire, retry and task on the way, and waits there until the scheduler is idle. */
    public void advanceTo(Instant end) {
        if (end.isBefore(now())) {
            throw new IllegalArgumentException("%s has passed, since it is %s".formatted(end, now()));
        }
        awaitIdle();
        while (now().isBefore(end)) {
            clock.set(nextWork().filter(end::isAfter).orElse(end));
            awaitIdle();
        }
    }

    /** Waits for 30 seconds at most. */
    public void awaitIdle() {
        awaitIdle(PATIENCE);
    }

    /**
     * Waits until all that is due has run and its result is stored, with whatever that set off. It does not wait for a
     * run that is due later, or that is held, or whose job has no handler here.
     *
     * @throws AssertionError if that takes longer; it says what is unfinished
     */
    public void awaitIdle(Duration patience) {
        long start = System.nanoTime();
        for (Optional<String> busy = busy(); busy.isPresent(); busy = busy()) {
            if (System.nanoTime() - start > patience.toNanos()) {
                throw new AssertionError(
                        "the scheduler is not idle after %s: %s".formatted(Durations.format(patience), busy.get()));
            }
            LockSupport.parkNanos(LOOK_AGAIN.toNanos());
        }
    }

    /** The job's runs that wait, the soonest first. */
    public List<ExecutionView> enqueued(String jobKey) {
        return executions(jobKey).stream()
                .filter(run -> run.state() == State.QUEUED)
                .sorted(Comparator.comparing(ExecutionView::fireAt))
                .toList();
    }

    /** Every attempt of the job, in whatever state, in the order in which they were enqueued. */
    public List<ExecutionView> executions(String jobKey) {
        return all(ExecutionsFilterBuilder.builder().jobKey(jobKey).build()).stream()
                .sorted(Comparator.comparing(ExecutionView::id))
                .toList();
    }

    /** Handlers that still run are interrupted. */
    @Override
    public void close() {
        croniq.close(Duration.ZERO);
    }

    /** Looks in the order in which work moves on, so that none slips between two looks. */
    private Optional<String> busy() {
        return inInbox().or(this::fireDue).or(this::storedRun).or(this::ephemeralRun);
    }

    private Optional<String> inInbox() {
        return croniq.host()
                .store()
                .inbox()
                .flatMap(inbox ->
                        inbox.read(Set.of(), false).await().entries().stream().findFirst())
                .map(entry -> "a committed call for %s has yet to be carried out; is there such a job?"
                        .formatted(entry.jobKey()));
    }

    private Optional<String> fireDue() {
        return croniq.entries().stream()
                .filter(job -> job.next().filter(time -> !time.isAfter(now())).isPresent())
                .findFirst()
                .map(job -> job.key() + " is about to fire");
    }

    private Optional<String> storedRun() {
        List<ExecutionView> unfinished = unfinished();
        return unfinished.stream()
                .filter(run -> run.state() == State.CLAIMED)
                .findFirst()
                .map(run -> "attempt %d of %s is running".formatted(run.attempt(), run.jobKey()))
                .or(() -> unfinished.stream()
                        .filter(run -> !run.fireAt().isAfter(now()))
                        .flatMap(run -> aboutToStart(run).stream())
                        .findFirst());
    }

    private Optional<String> aboutToStart(ExecutionView run) {
        Obstacle obstacle =
                croniq.host().read(view -> view.obstacle(run.id())).await().orElse(null);
        if (obstacle == null) {
            return Optional.of(run.jobKey() + " is about to start");
        }
        // The scheduler hears of a new handler only with the next poll.
        boolean passing = obstacle.cause() == Obstacle.Cause.RUNNERS_BUSY
                || (obstacle.cause() == Obstacle.Cause.NO_RUNNER && croniq.handles(run.jobKey()));
        return passing ? Optional.of(run.jobKey() + " waits, since " + obstacle.sentence()) : Optional.empty();
    }

    /** The store knows nothing of an ephemeral fire, nor of a cancelled run whose handler has yet to end. */
    private Optional<String> ephemeralRun() {
        return croniq.host().withJobs(Caller.SYSTEM, jobs -> jobs).await().stream()
                .filter(job -> job.running() > 0 || hasUnstoredRun(job))
                .findFirst()
                .map(job -> job.job().key() + " is running");
    }

    private boolean hasUnstoredRun(JobReport job) {
        String key = job.job().key();
        return job.job().mode() == Job.Mode.EPHEMERAL
                && croniq.handles(key)
                && job.waiting() > enqueued(key).size();
    }

    private Optional<Instant> nextWork() {
        return Stream.concat(
                        croniq.entries().stream().map(Entry::next).flatMap(Optional::stream),
                        Stream.concat(unfinished().stream().map(ExecutionView::fireAt), rateLimitsEase()))
                .filter(now()::isBefore)
                .min(Comparator.naturalOrder());
    }

    /** When each start stops counting against the rate limit of a job that has runs waiting. */
    private Stream<Instant> rateLimitsEase() {
        return croniq.host().withJobs(Caller.SYSTEM, jobs -> jobs).await().stream()
                .filter(job -> job.waiting() > 0)
                .flatMap(job -> Stream.ofNullable(job.job().rateLimit())
                        .map(RateLimit::parse)
                        .flatMap(limit -> executions(job.job().key()).stream()
                                .flatMap(run -> Stream.ofNullable(run.claimedAt()))
                                .map(start -> start.plus(limit.per()))));
    }

    private List<ExecutionView> unfinished() {
        return all(ExecutionsFilterBuilder.builder()
                        .state(Set.of(State.QUEUED, State.CLAIMED))
                        .build())
                .stream()
                .filter(run -> run.origin() != Execution.Origin.EXTERNAL)
                .toList();
    }

    private List<ExecutionView> all(Executions.Filter filter) {
        List<ExecutionView> found = new ArrayList<>();
        Pages.Page<ExecutionView> page;
        do {
            ExecutionView last = found.isEmpty() ? null : found.get(found.size() - 1);
            page = Pages.upTo(
                            PAGE,
                            size -> croniq.operations().executions().list(Caller.SYSTEM, filter.following(last, size)))
                    .await();
            found.addAll(page.items());
        } while (!page.isLast());
        return found;
    }
}
