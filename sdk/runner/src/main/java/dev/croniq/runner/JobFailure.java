package dev.croniq.runner;

/** A failure that the handler foresaw: its message is the attempt's error, and only its cause's stack trace is logged. */
public class JobFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public JobFailure(String message) {
        super(message);
    }

    public JobFailure(String message, Throwable cause) {
        super(message, cause);
    }
}
