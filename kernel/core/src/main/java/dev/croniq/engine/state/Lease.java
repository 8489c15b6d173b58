package dev.croniq.engine.state;

import dev.croniq.plugin.model.Secrets;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A runner's hold on one attempt. Its times are monotonic and never stored: each term starts them afresh. */
public final class Lease {
    public final Runner runner;
    /** When it was claimed, or this term began. */
    public final long sentAt;
    /** As it was at the claim, so that an edit cannot move the deadline of a running attempt. */
    public final Duration timeout;
    /** As it was at the claim, so that the group that counted the attempt is the one that releases it. */
    public final @Nullable String group;

    /** Those that the attempt was given; null if they are no longer known. */
    @Nullable
    public Secrets secrets = Secrets.NONE;

    /** What its timeout counts from. */
    public long startedAt;

    public long renewedAt;
    /** Whether the runner has mentioned the attempt in this term. */
    public boolean confirmed;

    public Lease(Runner runner, Run run, long now) {
        this.sentAt = now;
        this.runner = runner;
        this.startedAt = now;
        this.timeout = run.timeout();
        this.group = run.job.job().group();
        this.renewedAt = now;
    }

    public void renew(long now) {
        renewedAt = now;
        confirmed = true;
    }
}
