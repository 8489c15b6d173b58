package dev.croniq.runner;

import dev.croniq.runner.transport.Ack;
import dev.croniq.runner.transport.Poll;
import dev.croniq.runner.transport.RefusedException;
import dev.croniq.runner.transport.Transport;
import dev.croniq.runner.transport.Work;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends the polls that the {@link Ledger} asks for, starts the work that they bring, and waits out failures. */
final class Poller {
    private static final Logger LOG = LoggerFactory.getLogger(Poller.class);
    private static final long TIMEOUT_CHECK_MS = 100;
    private static final long RECALL_PAUSE_MS = 50;
    private static final long REST_MS = 250;
    private static final int REFUSALS_TO_GIVE_UP = 5;

    private final Transport transport;
    private final Workers workers;
    private final Handlers handlers;
    private final Ledger ledger;
    private final Consumer<RefusedException> giveUp;
    private final Attempt.Host host;

    /** Replies whose handlers have not all started. Results wait for them, a matter of microseconds, to go together. */
    private int starting;

    private int failures;
    private int refusals;
    private boolean active;
    private boolean backingOff;
    private boolean resting;
    private boolean checkingTimeouts;
    private boolean closing;

    Poller(Transport transport, Workers workers, Handlers handlers, Ledger ledger, Consumer<RefusedException> giveUp) {
        this.transport = transport;
        this.workers = workers;
        this.handlers = handlers;
        this.ledger = ledger;
        this.giveUp = giveUp;
        this.host = new Attempt.Host(transport, workers, this::finished);
    }

    void start() {
        update(() -> active = true);
    }

    /** Sends whatever polls are due. */
    void pump() {
        for (Ledger.Open poll = nextPoll(); poll != null; poll = nextPoll()) {
            send(poll);
        }
    }

    private synchronized Ledger.@Nullable Open nextPoll() {
        if (closing) {
            notifyAll();
        }
        return active && !backingOff && starting == 0 ? ledger.next(handlers.table(), !resting) : null;
    }

    private void update(Runnable change) {
        synchronized (this) {
            change.run();
        }
        pump();
    }

    private void send(Ledger.Open poll) {
        CompletableFuture<Poll.Reply> reply;
        try {
            reply = transport.poll(poll.poll);
        } catch (RuntimeException e) {
            reply = CompletableFuture.failedFuture(e);
        }
        poll.reply = reply;
        var unused = reply.whenComplete((answer, failure) -> {
            if (failure == null) {
                answered(poll, answer);
            } else {
                failed(poll, failure);
            }
            if (poll.poll.recall()) {
                workers.after(RECALL_PAUSE_MS, this::recallEnded);
            }
        });
    }

    private void answered(Ledger.Open poll, Poll.Reply reply) {
        List<Runnable> tasks = new ArrayList<>(reply.work().size() + 1);
        synchronized (this) {
            if (!active) {
                return;
            }
            if (failures > 0) {
                LOG.info("The server answers again");
            }
            failures = 0;
            refusals = 0;
            ledger.answered(poll, reply.work().size());
            Handlers.Table current = handlers.table();
            for (Work work : reply.work()) {
                var attempt = new Attempt(work, handlerFor(work.jobKey(), current, poll.handlers), host);
                if (ledger.hold(attempt)) {
                    tasks.add(attempt);
                }
            }
            reply.cancel().forEach(ledger::revoke);
            if (!checkingTimeouts && !tasks.isEmpty()) {
                checkingTimeouts = true;
                workers.after(TIMEOUT_CHECK_MS, this::checkTimeouts);
            }
            restIfNotParked(poll, reply);
            starting++;
        }
        tasks.add(() -> update(() -> starting--));
        workers.executeAll(tasks);
    }

    /** Work that was asked for before its handler was removed still runs. */
    private static AsyncHandler handlerFor(String jobKey, Handlers.Table current, Handlers.Table whenAsked) {
        AsyncHandler handler = current.find(jobKey);
        if (handler == null) {
            handler = whenAsked.find(jobKey);
        }
        return handler != null
                ? handler
                : job -> {
                    throw new JobFailure("this runner has no handler for " + jobKey);
                };
    }

    /** A server that answers at once with nothing, as one that is shutting down may, must not be polled in a tight loop. */
    private void restIfNotParked(Ledger.Open poll, Poll.Reply reply) {
        boolean idle = poll.poll.acks().isEmpty()
                && reply.work().isEmpty()
                && reply.cancel().isEmpty();
        if (poll.parks()
                && idle
                && !resting
                && !closing
                && poll.handlers == handlers.table()
                && System.nanoTime() - poll.sentNanos < TimeUnit.MILLISECONDS.toNanos(REST_MS)) {
            resting = true;
            workers.after(REST_MS, () -> update(() -> resting = false));
        }
    }

    private synchronized void failed(Ledger.Open poll, Throwable failure) {
        if (!active) {
            return;
        }
        RefusedException refusal = Failures.lasting(failure);
        if (refusal != null && refusal.badRequest() && !poll.poll.acks().isEmpty()) {
            LOG.warn("The server refused results: {}", refusal.getMessage());
            ledger.refused(poll, Failures.describe(refusal));
        } else {
            ledger.failed(poll);
            if (!backingOff && !(failure instanceof CancellationException)) {
                backOff(failure, refusal);
            }
        }
        workers.execute(this::pump);
    }

    private void backOff(Throwable failure, @Nullable RefusedException refusal) {
        // A proxy answers 404 while it has no server behind it.
        refusals = refusal == null || refusal.status() == 404 ? 0 : refusals + 1;
        if (refusal != null && (refusal.status() == 409 || refusals >= REFUSALS_TO_GIVE_UP)) {
            active = false;
            workers.execute(() -> giveUp.accept(refusal));
            return;
        }
        if (failures++ % 30 == 0) {
            LOG.warn("Cannot poll the server, and will keep trying: {}", Failures.describe(failure));
        }
        backingOff = true;
        workers.after(Failures.backoffMs(failures), () -> update(() -> backingOff = false));
    }

    private void finished(Ack ack) {
        synchronized (this) {
            ledger.finished(ack);
            if (starting > 0 && !closing) {
                return;
            }
        }
        pump();
    }

    /** One check for all attempts, and none while there are none. */
    private synchronized void checkTimeouts() {
        long now = System.nanoTime();
        ledger.held().forEach(attempt -> attempt.stopIfOverdue(now));
        checkingTimeouts = ledger.anyRunning();
        if (checkingTimeouts) {
            workers.after(TIMEOUT_CHECK_MS, this::checkTimeouts);
        }
    }

    private void recallEnded() {
        List<Ledger.Open> deaf;
        synchronized (this) {
            deaf = ledger.recallEnded(handlers.table());
        }
        withdraw(deaf);
        pump();
    }

    private static void withdraw(List<Ledger.Open> polls) {
        for (Ledger.Open poll : polls) {
            CompletableFuture<?> reply = poll.reply;
            if (reply != null) {
                reply.cancel(true);
            }
        }
    }

    /**
     * Takes no more work, and waits until the server has every result. Handlers that outlast the timeout are stopped,
     * and get the grace to end. Gives the number of attempts whose results were not delivered.
     */
    int drain(Duration timeout, Duration grace) {
        update(() -> {
            closing = true;
            ledger.drain();
        });
        List<Ledger.Open> left;
        int undelivered;
        synchronized (this) {
            await(timeout, () -> !active || ledger.drained());
            ledger.held().forEach(attempt -> attempt.stop(Ack.Status.FAILURE, "the runner shut down"));
            await(grace, () -> !ledger.anyRunning());
            await(Duration.ofSeconds(2), () -> !active || ledger.drained());
            active = false;
            ledger.held().forEach(attempt -> attempt.stop(Ack.Status.FAILURE, "the runner shut down"));
            left = ledger.open();
            undelivered = ledger.held().size();
        }
        withdraw(left);
        return undelivered;
    }

    private synchronized void await(Duration limit, BooleanSupplier done) {
        long start = System.nanoTime();
        long limitNanos = TimeUnit.NANOSECONDS.convert(limit);
        try {
            while (!done.getAsBoolean() && System.nanoTime() - start < limitNanos) {
                TimeUnit.NANOSECONDS.timedWait(this, limitNanos - (System.nanoTime() - start));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
