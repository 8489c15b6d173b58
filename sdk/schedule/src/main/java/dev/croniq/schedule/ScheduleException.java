package dev.croniq.schedule;

import static java.util.Objects.requireNonNull;

/** A schedule, window, zone or calendar that cannot be used. The message says what to write instead. */
public final class ScheduleException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    private final String code;

    private ScheduleException(String code, String message) {
        super(message);
        this.code = code;
    }

    /** One of {@code invalid_schedule}, {@code invalid_window}, {@code unknown_timezone} and {@code invalid_rules}. */
    public String code() {
        return code;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }

    public static ScheduleException schedule(String message) {
        return new ScheduleException("invalid_schedule", message);
    }

    static ScheduleException window(String message) {
        return new ScheduleException("invalid_window", message);
    }

    static ScheduleException timezone(String message) {
        return new ScheduleException("unknown_timezone", message);
    }

    static ScheduleException rules(String message) {
        return new ScheduleException("invalid_rules", message);
    }
}
