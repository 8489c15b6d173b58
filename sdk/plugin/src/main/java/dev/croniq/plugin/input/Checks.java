package dev.croniq.plugin.input;

import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.Texts;
import dev.croniq.plugin.model.Execution;
import dev.croniq.runner.common.Durations;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Limits on input, checked before it reaches the engine, where one bad value would fail everybody's commit. */
public final class Checks {
    static final int NAME_LENGTH = 256;
    static final int NAMES = 256;
    public static final int BATCH = 1000;
    /** Keys and values together, in characters. */
    public static final int MAP_SIZE = 64 << 10;

    private static final int TEXT_LENGTH = 4096;

    private Checks() {}

    /** @return {@code usual} if none is given */
    public static int within(String field, @Nullable Integer given, int usual, int least, int most) {
        if (given != null && (given < least || given > most)) {
            throw OperationException.invalidValue(field, "must be from %d to %d".formatted(least, most));
        }
        return given == null ? usual : given;
    }

    /** Refuses to delete what these jobs depend on, unless forced. */
    public static void unused(String what, String name, List<String> users, @Nullable Boolean force) {
        if (!users.isEmpty() && !Boolean.TRUE.equals(force)) {
            throw OperationException.conflict(
                    "in_use",
                    "without the %s '%s', these jobs would stop firing: %s; change them first, or force the deletion"
                            .formatted(what, name, Texts.cut(String.join(", ", users), TEXT_LENGTH)));
        }
    }

    public static String text(String field, String text) {
        if (text.length() > TEXT_LENGTH) {
            throw OperationException.invalid(
                    "too_large", field, "%s is longer than %d characters".formatted(field, TEXT_LENGTH));
        }
        return text;
    }

    public static String name(String field, String value) {
        if (value.isBlank() || value.length() > NAME_LENGTH || value.chars().anyMatch(Character::isISOControl)) {
            throw OperationException.invalidValue(
                    field, "must be 1 to %d characters, none of them a control character".formatted(NAME_LENGTH));
        }
        return value;
    }

    public static List<String> names(String field, @Nullable List<String> values) {
        if (values == null || values.isEmpty()) {
            return List.of();
        }
        atMost(field, values, NAMES).forEach(value -> name(field, value));
        return values;
    }

    public static <T> List<T> atMost(String field, List<T> values, int limit) {
        if (values.size() > limit) {
            throw OperationException.invalid(
                    "too_many", field, "%s holds %d entries; the limit is %d".formatted(field, values.size(), limit));
        }
        return values;
    }

    public static Map<String, String> small(String field, Map<String, String> values) {
        if (!isSmall(values)) {
            throw OperationException.invalid(
                    "too_large", field, "%s is larger than %d KiB".formatted(field, MAP_SIZE >> 10));
        }
        return values;
    }

    public static boolean isSmall(Map<String, String> values) {
        return size(values) <= MAP_SIZE;
    }

    public static long size(Map<String, String> values) {
        return values.entrySet().stream()
                .mapToLong(entry -> entry.getKey().length() + entry.getValue().length())
                .sum();
    }

    /** Keys that start with two underscores are the server's, so that no caller can pass a command off as metadata. */
    public static Map<String, String> metadata(@Nullable Map<String, ?> given) {
        if (given == null || given.isEmpty()) {
            return Map.of();
        }
        Map<String, String> metadata = new LinkedHashMap<>();
        given.forEach((key, value) -> {
            if (!key.startsWith("__")) {
                metadata.put(key, value instanceof String text ? text : Json.write(value));
            }
        });
        return Execution.compact(small("metadata", metadata));
    }

    /** @return zero for {@code none} */
    public static Duration duration(String field, String text) {
        try {
            return text.equalsIgnoreCase("none") ? Duration.ZERO : Durations.parse(text);
        } catch (IllegalArgumentException e) {
            throw OperationException.invalid("invalid_duration", field, field + ": " + e.getMessage());
        }
    }
}
