package dev.croniq.plugin.input;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.exc.InputCoercionException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.InvalidDefinitionException;
import com.fasterxml.jackson.databind.exc.InvalidNullException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import java.io.IOException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Collection;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Words the parser's failures for the sender: which field, and what it should hold. Values are never repeated. */
final class Complaints {
    private static final int MAX_FIELD_LENGTH = 200;

    private Complaints() {}

    static OperationException about(IOException failure, JsonParser parser) {
        Throwable cause =
                failure instanceof JsonMappingException && failure.getCause() != null ? failure.getCause() : failure;
        if (cause instanceof OperationException refusal) {
            return refusal;
        }
        if (failure instanceof InvalidDefinitionException) {
            throw new IllegalStateException("a request record cannot be read from JSON", failure);
        }
        if (failure instanceof UnrecognizedPropertyException unknown) {
            return Requests.unknown(
                    path(unknown),
                    unknown.getKnownPropertyIds().stream()
                            .map(String::valueOf)
                            .sorted()
                            .toList());
        }
        if (failure instanceof InvalidNullException missing) {
            return at(path(missing), "missing_field", "is required and cannot be null");
        }
        if (failure instanceof MismatchedInputException mismatch) {
            return mismatch(path(mismatch), requireNonNullElse(mismatch.getTargetType(), Object.class));
        }
        if (failure instanceof ValueInstantiationException refused) {
            return at(path(refused), "invalid_value", "is not valid: " + cause.getMessage());
        }
        if (cause instanceof InputCoercionException) {
            return at(position(parser), "invalid_value", "is too large a number");
        }
        if (cause instanceof StreamConstraintsException) {
            return at(position(parser), "invalid_value", "is too long or nested too deeply");
        }
        String where = cause instanceof JsonProcessingException syntax && syntax.getLocation() != null
                ? " at line %d, column %d"
                        .formatted(
                                syntax.getLocation().getLineNr(),
                                syntax.getLocation().getColumnNr())
                : "";
        boolean repeated = String.valueOf(cause.getMessage()).startsWith("Duplicate field");
        return at(
                position(parser), "invalid_json", (repeated ? "is given more than once" : "is not valid JSON") + where);
    }

    /** @param field empty for the body as a whole */
    static OperationException at(String field, String code, String problem) {
        if (field.isEmpty()) {
            return new OperationException(400, code, "the body " + problem);
        }
        // The sender chose the names in a map, so they may be unprintable too.
        String name =
                field.substring(0, Math.min(field.length(), MAX_FIELD_LENGTH)).replaceAll("[\\p{Cc}\\p{Cs}]", "?");
        return OperationException.invalid(code, name, name + " " + problem);
    }

    static String position(JsonParser parser) {
        String path = "";
        for (JsonStreamContext at = parser.getParsingContext(); at != null; at = at.getParent()) {
            if (at.inArray() || at.hasCurrentName()) {
                path = step(at.getCurrentName(), at.getCurrentIndex()) + path;
            }
        }
        return path.replaceFirst("^\\.", "");
    }

    private static String path(JsonMappingException failure) {
        return failure.getPath().stream()
                .map(reference -> step(reference.getFieldName(), reference.getIndex()))
                .collect(Collectors.joining())
                .replaceFirst("^\\.", "");
    }

    private static String step(@Nullable String name, int index) {
        return name != null ? "." + name : "[" + index + "]";
    }

    private static OperationException mismatch(String field, Class<?> type) {
        if (type == Duration.class) {
            return at(field, "invalid_duration", "must be a duration such as \"30s\", \"5m\" or \"2h\"");
        }
        if (type == ZoneId.class) {
            return at(field, "unknown_timezone", "must be a time zone such as \"Europe/Vienna\"");
        }
        if (type.isEnum()) {
            String choices =
                    Arrays.stream(type.getEnumConstants()).map(Json::write).collect(Collectors.joining(", "));
            return at(
                    field, field.startsWith("state") ? "invalid_state" : "invalid_value", "must be one of " + choices);
        }
        if (Collection.class.isAssignableFrom(type)) {
            return at(field, "invalid_type", "must be an array");
        }
        String expected = switch (type.getSimpleName()) {
            case "String" -> "a string";
            case "int", "Integer", "long", "Long" -> "a whole number";
            case "double", "Double" -> "a number";
            case "boolean", "Boolean" -> "true or false";
            case "UUID" -> "a UUID";
            case "Instant" -> "a time such as \"2030-01-31T08:00:00Z\", in the years 1970 to 9999";
            default -> "an object";
        };
        return at(field, "invalid_type", "must be " + expected);
    }
}
