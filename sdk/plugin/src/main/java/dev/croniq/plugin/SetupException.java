package dev.croniq.plugin;

/** Something that the operator must mend before Croniq can start. Its message is shown as one line, with no trace. */
public final class SetupException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public SetupException(String message) {
        super(message);
    }

    public SetupException(String message, Throwable cause) {
        super(message, cause);
    }
}
