package dev.croniq.plugin.language;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * The directives that one kind of block allows, and what each does to the value being built. Tables are immutable.
 *
 * <pre>{@code
 * DirectiveTable.<Smtp>of("smtp")
 *         .on("host", (smtp, directive) -> smtp.withHost(directive.text()))
 *         .read(block.onlyBlock(), Smtp.DEFAULT, problems);
 * }</pre>
 */
public final class DirectiveTable<T> {
    /** Reads a directive that may have a block or cause a warning. */
    @FunctionalInterface
    public interface Reader<T> {
        T read(T value, Directive directive, Problems problems);
    }

    private final String place;
    private final Map<String, Reader<T>> readers;
    private final List<String> offered;

    private DirectiveTable(String place, Map<String, Reader<T>> readers, List<String> offered) {
        this.place = place;
        this.readers = readers;
        this.offered = offered;
    }

    /** @param place completes "unknown directive in …" */
    public static <T> DirectiveTable<T> of(String place) {
        return new DirectiveTable<>(place, Map.of(), List.of());
    }

    /** The same directives, for another kind of block. */
    public DirectiveTable<T> in(String otherPlace) {
        return new DirectiveTable<>(otherPlace, readers, offered);
    }

    /** Adds a directive that takes no block. */
    public DirectiveTable<T> on(String name, BiFunction<T, Directive, T> reader) {
        return on(name, (value, directive, problems) -> reader.apply(value, directive.plain()));
    }

    public DirectiveTable<T> on(String name, Reader<T> reader) {
        return with(
                name, reader, Stream.concat(offered.stream(), Stream.of(name)).toList());
    }

    /** Adds a name that is known, but wrong here. */
    public DirectiveTable<T> refuse(String name, String message, String suggestion) {
        Reader<T> refusal = (value, directive, problems) -> {
            throw directive.error(message, suggestion);
        };
        return with(name, refusal, offered);
    }

    /** Adds names that are suggested for typing mistakes, though the caller reads such directives itself. */
    public DirectiveTable<T> alsoSuggesting(String... names) {
        return new DirectiveTable<>(
                place,
                readers,
                Stream.concat(Stream.of(names), offered.stream()).toList());
    }

    /** The names that may be written here. */
    public List<String> offered() {
        return offered;
    }

    public boolean knows(String name) {
        return readers.containsKey(name);
    }

    /** Applies the directives in order. One that is wrong is reported and changes nothing. */
    public T read(List<Directive> directives, T start, Problems problems) {
        T value = start;
        for (Directive directive : directives) {
            try {
                value = readerOf(directive).read(value, directive, problems);
            } catch (DirectiveException e) {
                problems.error(e.position(), e.reason(), e.suggestion());
            }
        }
        return value;
    }

    private Reader<T> readerOf(Directive directive) {
        Reader<T> reader = readers.get(directive.keyword());
        if (reader == null) {
            throw directive.error(
                    "unknown directive '%s' in %s".formatted(directive.name(), place),
                    Suggestions.among(directive.keyword(), offered));
        }
        return reader;
    }

    private DirectiveTable<T> with(String name, Reader<T> reader, List<String> names) {
        Map<String, Reader<T>> more = new HashMap<>(readers);
        more.put(name, reader);
        return new DirectiveTable<>(place, more, names);
    }
}
