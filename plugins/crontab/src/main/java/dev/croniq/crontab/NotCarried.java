package dev.croniq.crontab;

/** Says why a line, or a job, cannot be carried over. */
final class NotCarried extends RuntimeException {
    private static final long serialVersionUID = 1L;

    NotCarried(String reason) {
        super(reason, null, false, false);
    }

    String reason() {
        return String.valueOf(getMessage());
    }
}
