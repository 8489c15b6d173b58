package dev.croniq.plugin.alert;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An attempt to deliver an alert failed, and the notifier knows whether and when another can help. */
public final class DeliveryException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final @Nullable Duration retryAfter;

    private DeliveryException(String message, @Nullable Duration retryAfter) {
        super(message, null, false, false);
        this.retryAfter = retryAfter;
    }

    /** The receiver refused this alert, and would again. */
    public static DeliveryException permanent(String message) {
        return new DeliveryException(message, null);
    }

    public static DeliveryException temporary(String message) {
        return new DeliveryException(message, Duration.ZERO);
    }

    /** The receiver wants nothing more for that long, so the whole channel waits. */
    public static DeliveryException retryAfter(Duration wait, String message) {
        return new DeliveryException(message, wait);
    }

    /** Empty if there is no point in trying again. */
    public Optional<Duration> retryAfter() {
        return Optional.ofNullable(retryAfter);
    }
}
