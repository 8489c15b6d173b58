package dev.croniq.runner.transport;

/** The server answered with an error. */
public final class RefusedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int status;
    private final String code;

    public RefusedException(int status, String message) {
        this(status, "", message);
    }

    public RefusedException(int status, String code, String message) {
        super(message);
        this.status = status;
        this.code = code;
    }

    /** The API's word for the cause, such as {@code job_retired}. It is empty where the answer had none. */
    public String code() {
        return code;
    }

    /** The HTTP status, whichever transport carried it. */
    public int status() {
        return status;
    }

    /** Whether the same call may succeed later. */
    public boolean temporary() {
        return status >= 500 || status == 408 || status == 429;
    }

    /** Whether the fault lies in what was sent. */
    public boolean badRequest() {
        return status == 400 || status == 413 || status == 422;
    }
}
