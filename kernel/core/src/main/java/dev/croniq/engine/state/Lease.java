package dev.croniq.engine.state;

import dev.croniq.plugin.model.Secrets;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A runner's hold on one attempt. Its times are monotonic and never stored: each term starts them afresh. */
public final class Lease {
    /** What is known of whether the runner has the attempt. */
    public enum Receipt {
        /** Sent in this term, and not mentioned by the runner since. */
        SENT,
        /** Claimed in an earlier term, and not mentioned by the runner in this one. */
        INHERITED,
        CONFIRMED
    }

    public final Runner runner;
    public final long startedAt;
    /** As it was at the claim, so that an edit cannot move the deadline of a running attempt. */
    public final Duration timeout;
    /** As it was at the claim, so that the group that counted the attempt is the one that releases it. */
    public final @Nullable String group;

    /** The size of what the runner has logged under this lease. */
    public long output;

    /** Those that the attempt was given; null if they are no longer known. */
    @Nullable
    public Secrets secrets = Secrets.NONE;

    public long renewedAt;
    public Receipt receipt;

    public Lease(Runner runner, Run run, long now, Receipt receipt) {
        this.runner = runner;
        this.startedAt = now;
        this.timeout = run.timeout();
        this.group = run.job.job().group();
        this.renewedAt = now;
        this.receipt = receipt;
    }

    public void renew(long now) {
        renewedAt = now;
        receipt = Receipt.CONFIRMED;
    }
}
