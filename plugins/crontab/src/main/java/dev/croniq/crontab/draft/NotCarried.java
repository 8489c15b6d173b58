package dev.croniq.crontab.draft;

/** Says why a line, or a job, cannot be carried over. */
public final class NotCarried extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public NotCarried(String reason) {
        super(reason, null, false, false);
    }

    public String reason() {
        return String.valueOf(getMessage());
    }
}
