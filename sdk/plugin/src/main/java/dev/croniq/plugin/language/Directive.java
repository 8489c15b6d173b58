package dev.croniq.plugin.language;

import dev.croniq.plugin.model.Secrets;
import dev.croniq.runner.common.Durations;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One statement of a Croniqfile, {@code name value… { block }}, with its placeholders resolved. The methods that read
 * its values throw a {@link DirectiveException} that tells the author what to write.
 *
 * @param name as it was written
 * @param block null if it has no braces
 */
public record Directive(
        String name,
        Position position,
        List<Value> values,
        @Nullable List<Directive> block) {
    private static final Pattern NUMBER = Pattern.compile("\\d{1,10}");
    private static final Pattern RANGE = Pattern.compile(" ?\\.\\. ?");

    /** @param external whether it came from the environment or a file, and so may be a secret */
    public record Value(String text, Position position, boolean external) {
        public int integer(int min, int max) {
            long number = NUMBER.matcher(text).matches() ? Long.parseLong(text) : Long.MIN_VALUE;
            if (number < min || number > max) {
                String range = max == Integer.MAX_VALUE ? "of at least " + min : "from " + min + " to " + max;
                throw error("'%s' is not allowed here".formatted(text), "write a whole number " + range);
            }
            return (int) number;
        }

        /** The option that this value names in any letter case. */
        public String oneOf(List<String> options) {
            String word = text.toLowerCase(Locale.ROOT);
            if (!options.contains(word)) {
                throw error("unknown value '%s'".formatted(text), Suggestions.among(word, options));
            }
            return word;
        }

        public DirectiveException error(String message, @Nullable String suggestion) {
            return new DirectiveException(position, message, suggestion);
        }

        /** The text as it may be shown. */
        public String masked() {
            return external ? Secrets.MASK : text;
        }

        @Override
        public String toString() {
            return masked();
        }
    }

    /** The name in lower case. */
    public String keyword() {
        return name.toLowerCase(Locale.ROOT);
    }

    public List<Directive> children() {
        return block == null ? List.of() : block;
    }

    /** Its only value. */
    public Value value() {
        Value first = someValues().get(0);
        if (values.size() > 1) {
            throw values.get(1)
                    .error(
                            "'%s' takes one value".formatted(name),
                            "put text with spaces in double quotes, and end each directive with ';' or a new line");
        }
        return first;
    }

    /** Its only value, which must not be blank. */
    public String text() {
        if (value().text().isBlank()) {
            throw value().error("'%s' must not be empty".formatted(name), "give it a value, or remove it");
        }
        return value().text();
    }

    public List<String> texts() {
        return someValues().stream().map(Value::text).toList();
    }

    /** Its values as one phrase, with ranges closed up to {@code a..b}. */
    public String phrase() {
        return RANGE.matcher(String.join(" ", texts())).replaceAll("..");
    }

    public Duration duration() {
        try {
            return Durations.parse(phrase());
        } catch (IllegalArgumentException e) {
            throw values.get(0).error(String.valueOf(e.getMessage()), null);
        }
    }

    /** A duration above zero, and no longer than this. */
    public Duration durationUpTo(Duration longest) {
        if (duration().isZero() || duration().compareTo(longest) > 0) {
            throw error("this %s is above zero and at most %ss".formatted(keyword(), longest.toSeconds()), null);
        }
        return duration();
    }

    /** A duration, or zero for {@code none} and {@code off}. */
    public Duration durationOrNone() {
        return phrase().equalsIgnoreCase("none") || phrase().equalsIgnoreCase("off") ? Duration.ZERO : duration();
    }

    public int positiveInteger() {
        return value().integer(1, Integer.MAX_VALUE);
    }

    /** A boolean; the name alone means true. */
    public boolean flag() {
        return values.isEmpty()
                || List.of("true", "yes", "on", "1")
                        .contains(oneOf("true", "false", "yes", "no", "on", "off", "1", "0"));
    }

    public String oneOf(String... options) {
        return value().oneOf(List.of(options));
    }

    public <E extends Enum<E>> E oneOf(Class<E> type) {
        List<String> options = Arrays.stream(type.getEnumConstants())
                .map(constant -> constant.name().toLowerCase(Locale.ROOT))
                .toList();
        return Enum.valueOf(type, value().oneOf(options).toUpperCase(Locale.ROOT));
    }

    /** The block of a directive that takes nothing else. */
    public List<Directive> onlyBlock() {
        if (block == null || !values.isEmpty()) {
            throw error("'%s' takes a block and no value".formatted(name), "write %s { … }".formatted(name));
        }
        return block;
    }

    /** This directive, which must have no block. */
    public Directive plain() {
        if (block != null) {
            throw error("'%s' takes no block".formatted(name), "remove the braces");
        }
        return this;
    }

    public DirectiveException error(String message, @Nullable String suggestion) {
        return new DirectiveException(position, message, suggestion);
    }

    /** Its values, at least one. */
    public List<Value> someValues() {
        if (values.isEmpty()) {
            throw error("'%s' needs a value".formatted(name), "write it after the name, on the same line");
        }
        return values;
    }
}
