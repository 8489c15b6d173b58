package dev.croniq.runner;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Type;
import java.util.Map;

/**
 * A job whose runs each have an id of your own, a time and a payload.
 *
 * <pre>{@code
 * Task<Reminder> remind = Task.of("order:remind", Reminder.class);
 * runner.register(remind, (reminder, job) -> mail.send(reminder));
 * producer.tasks(remind).schedule("order-42", new Reminder(42), tomorrow);
 * }</pre>
 *
 * @param payloadType what a payload is read as, which may be a generic type
 */
public record Task<T>(String jobKey, Type payloadType) {
    /** The name in a run's metadata under which its payload stands, as JSON. */
    public static final String PAYLOAD = "payload";

    /** The name in the metadata under which a runner gets the task's id. */
    public static final String ID = "__task_id";

    public static <T> Task<T> of(String jobKey, Class<T> payloadType) {
        return new Task<>(jobKey, payloadType);
    }

    /** @throws IllegalArgumentException if the mapper cannot write it */
    public String write(PayloadMapper mapper, T payload) {
        requireNonNull(payload, "the payload is null");
        try {
            return mapper.write(payload);
        } catch (Exception e) {
            throw new IllegalArgumentException(
                    "the payload for %s cannot be written as JSON: %s".formatted(jobKey, Failures.describe(e)), e);
        }
    }

    /** @throws PermanentFailure if the metadata holds no payload that the mapper can read */
    @SuppressWarnings("unchecked")
    public T read(PayloadMapper mapper, Map<String, String> metadata) {
        String json = metadata.get(PAYLOAD);
        Object payload;
        try {
            payload = json == null ? null : mapper.read(json, payloadType);
        } catch (Exception e) {
            throw new PermanentFailure(
                    "its payload cannot be read as %s: %s".formatted(payloadType.getTypeName(), Failures.describe(e)),
                    e);
        }
        if (payload == null) {
            throw new PermanentFailure("it has no payload, and its handler needs a " + payloadType.getTypeName());
        }
        return (T) payload;
    }

    /** A run whose payload cannot be read is not retried, and becomes a dead letter that says why. */
    public Handler handler(PayloadMapper mapper, TaskHandler<T> handler) {
        return job -> handler.handle(read(mapper, job.metadata()), job);
    }
}
