package dev.croniq.plugin;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An operation was refused. Every interface shows it the same way: {@code {error, message, field?}}. */
public final class OperationException extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final Logger LOG = LoggerFactory.getLogger(OperationException.class);

    private final int status;
    private final String code;
    private final transient Map<String, Object> details;

    /**
     * @param status the HTTP status that describes the refusal
     * @param details further members of the error body, such as {@code field}
     */
    public OperationException(int status, String code, String message, Map<String, Object> details) {
        // Refusals are ordinary outcomes, so they carry no stack trace.
        super(message, null, false, false);
        this.status = status;
        this.code = code;
        this.details = Map.copyOf(details);
    }

    public OperationException(int status, String code, String message) {
        this(status, code, message, Map.of());
    }

    public static OperationException invalid(String code, String field, String message) {
        return new OperationException(400, code, message, Map.of("field", field));
    }

    /** @param problem follows the field's name in the message, such as {@code must not be negative} */
    public static OperationException invalidValue(String field, String problem) {
        return invalid("invalid_value", field, field + " " + problem);
    }

    public static OperationException unauthorized(String message) {
        return new OperationException(401, "unauthorized", message);
    }

    public static OperationException forbidden(String message) {
        return new OperationException(403, "forbidden", message);
    }

    public static OperationException notFound(String what, Object id) {
        return new OperationException(404, "not_found", "there is no %s '%s'".formatted(what, id));
    }

    public static OperationException conflict(String code, String message) {
        return new OperationException(409, code, message);
    }

    /** The request may or may not have taken effect; the caller should try again. */
    public static OperationException unavailable(String message) {
        return new OperationException(503, "unavailable", message);
    }

    /** What to tell the caller about any failure. One that is no refusal is logged, and its details stay there. */
    public static OperationException from(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof OperationException refusal) {
                return refusal;
            }
            if (cause instanceof StoreException) {
                LOG.warn("The store failed: {}", cause.toString());
                return unavailable("the store is not available; try again");
            }
        }
        LOG.error("An operation failed unexpectedly", failure);
        return new OperationException(500, "internal", "something went wrong; the server's log says what");
    }

    /** The reverse of {@link #body}. It is empty if that is not what the text holds. */
    public static Optional<OperationException> read(int status, String json) {
        try {
            Map<String, Object> body = json.startsWith("{")
                    ? Json.MAPPER.readerForMapOf(Object.class).readValue(json)
                    : new HashMap<>();
            body.values().removeIf(Objects::isNull);
            return body.remove("error") instanceof String code && body.remove("message") instanceof String message
                    ? Optional.of(new OperationException(status, code, message, body))
                    : Optional.empty();
        } catch (JsonProcessingException e) {
            return Optional.empty();
        }
    }

    /** The refusal as it goes on the wire. */
    public Map<String, Object> body() {
        Map<String, Object> body = new LinkedHashMap<>();
        body.put("error", code);
        body.put("message", getMessage());
        body.putAll(details);
        return body;
    }

    public int status() {
        return status;
    }

    public String code() {
        return code;
    }

    public Map<String, Object> details() {
        return details;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
