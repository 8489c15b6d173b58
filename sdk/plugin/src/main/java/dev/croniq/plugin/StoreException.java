package dev.croniq.plugin;

/** A store's database failed, or cannot be reached. Callers of an operation are told only to try again. */
public final class StoreException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public StoreException(Throwable cause) {
        super(cause.getMessage(), cause);
    }
}
