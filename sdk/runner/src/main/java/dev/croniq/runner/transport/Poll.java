package dev.croniq.runner.transport;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Delivers results, renews leases and asks for work.
 *
 * @param maxInflight the room for new work plus the size of {@code inflight}; 0 only delivers the acks
 * @param inflight every execution held and not acked here; null says nothing about them
 * @param jobKeys globs of the jobs wanted; null means any. The same list is passed until it changes.
 * @param waitMs how long the server may park the poll
 * @param recall asks the server to answer this runner's parked polls now, with no work
 * @param leaving the process only sees its attempts out, and another may have the runner id by now
 */
public record Poll(
        Identity runner,
        int maxInflight,
        @Nullable List<String> inflight,
        List<Ack> acks,
        @Nullable List<String> jobKeys,
        long waitMs,
        boolean recall,
        boolean leaving,
        Turn turn) {

    /**
     * Tells the server which work can no longer arrive, so that it hands that out again.
     *
     * @param number counts from 1
     * @param settled all polls for work up to this number were answered or given up before the list was made
     */
    public record Turn(long number, long settled) {
        public static final Turn NONE = new Turn(0, 0);
    }

    Poll waitingAtMost(long limitMs) {
        return new Poll(runner, maxInflight, inflight, acks, jobKeys, Math.min(waitMs, limitMs), recall, leaving, turn);
    }

    /**
     * @param instanceId new for each start of the runner
     * @param capacity the most that the runner holds, of which one poll may ask for only a part
     */
    public record Identity(
            String runnerId,
            String instanceId,
            @Nullable Boot boot,
            int capacity,
            List<String> capabilities,
            List<String> tags) {}

    /**
     * @param id the same until the runner's host boots again
     * @param atNanos when that was, as a reading of {@link System#nanoTime}
     */
    public record Boot(String id, @Nullable Long atNanos) {}

    /** @param cancel executions to stop, because they were cancelled or their lease was lost */
    public record Reply(List<Work> work, List<String> cancel) {}
}
