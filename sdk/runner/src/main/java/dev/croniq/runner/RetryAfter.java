package dev.croniq.runner;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Thrown by a handler to snooze its run: it starts again after the delay, and no attempt is spent. */
public final class RetryAfter extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final Duration delay;

    public RetryAfter(Duration delay) {
        this(delay, null);
    }

    /**
     * @param delay one that is negative, as up to a time that has just passed, counts as zero
     * @param reason shown with the run
     */
    public RetryAfter(Duration delay, @Nullable String reason) {
        super(reason, null, false, false);
        this.delay = delay.isNegative() ? Duration.ZERO : delay;
    }

    public Duration delay() {
        return delay;
    }
}
