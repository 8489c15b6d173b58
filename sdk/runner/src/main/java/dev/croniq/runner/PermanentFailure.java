package dev.croniq.runner;

/** A failure that trying again cannot mend, so the retries are skipped. */
public class PermanentFailure extends JobFailure {
    private static final long serialVersionUID = 1L;

    public PermanentFailure(String message) {
        super(message);
    }

    public PermanentFailure(String message, Throwable cause) {
        super(message, cause);
    }
}
