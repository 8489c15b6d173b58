package dev.croniq.plugin.model;

import static java.util.Objects.requireNonNull;

import dev.croniq.runner.common.Durations;
import dev.croniq.runner.common.Sizes;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * One setting of a job, as its {@link Setting} declares it.
 *
 * @param name as the API has it, such as {@code timeout} or {@code retry.cap}
 * @param path the components that lead to it from {@link Job}
 */
public record JobSetting(String name, Kind kind, Setting about, List<RecordComponent> path) {
    public enum Kind {
        TEXT,
        FLAG,
        /** A whole number of at least 1. */
        COUNT,
        /** A number from 0 to 1. */
        FRACTION,
        DURATION,
        /** A number and a unit of bytes. */
        SIZE,
        /** So many per some time. */
        RATE,
        CHOICE,
        LIST,
        PAIRS,
        COMMAND
    }

    private static final Map<Class<?>, Kind> KINDS = Map.of(
            String.class, Kind.TEXT,
            boolean.class, Kind.FLAG,
            int.class, Kind.COUNT,
            double.class, Kind.FRACTION,
            Duration.class, Kind.DURATION,
            List.class, Kind.LIST,
            Map.class, Kind.PAIRS,
            Command.class, Kind.COMMAND);

    static JobSetting at(List<RecordComponent> path) {
        RecordComponent own = path.get(path.size() - 1);
        Setting about = own.getAnnotation(Setting.class);
        Kind plain = own.getType().isEnum() ? Kind.CHOICE : KINDS.get(own.getType());
        Kind kind = about.size() ? Kind.SIZE : about.rate() ? Kind.RATE : plain;
        return new JobSetting(
                about.name().isEmpty() ? Records.name(own) : about.name(),
                requireNonNull(kind, () -> "a setting cannot be of the type of " + own),
                about,
                path);
    }

    public Type type() {
        return component().getGenericType();
    }

    /** The names that lead to it in a stored job. */
    public List<String> storedAt() {
        return path.stream().map(Records::name).toList();
    }

    /** The object that holds it in the API, or else empty. */
    public String group() {
        return name.substring(0, Math.max(0, name.indexOf('.')));
    }

    /** Its name within its {@link #group}. */
    public String field() {
        return name.substring(name.indexOf('.') + 1);
    }

    public boolean mayBeUnset() {
        return about.byDefault().isEmpty() && kind != Kind.FLAG && kind != Kind.LIST && kind != Kind.PAIRS;
    }

    /** Whether a duration may be written as {@code none}. */
    public boolean takesNone() {
        return about.endless() || mayBeUnset();
    }

    public List<String> choices() {
        return kind != Kind.CHOICE
                ? List.of()
                : Arrays.stream(component().getType().getEnumConstants())
                        .map(choice -> choice.toString().toLowerCase(Locale.ROOT))
                        .toList();
    }

    /** @param word one of the {@link #choices} */
    public Object choice(String word) {
        return component().getType().getEnumConstants()[choices().indexOf(word)];
    }

    /**
     * A size in the one spelling that is kept.
     *
     * @throws IllegalArgumentException with a message for the user
     */
    public static String size(String text) {
        long bytes = Sizes.parse(text);
        if (bytes < 1 << 10 || bytes > 1L << 40) {
            throw new IllegalArgumentException("'%s' is not a size from 1KiB to 1TiB".formatted(text));
        }
        return Sizes.format(bytes);
    }

    /** Whether a job with a command may have another default than a handler. */
    public boolean followsCommand() {
        return !about.forCommand().isEmpty() || !about.forHttp().isEmpty();
    }

    /** As people write it, for a job with this kind of command, or for a handler. Empty if it has none. */
    public String writtenDefault(Command.@Nullable Kind command) {
        String own = command == null ? "" : command == Command.Kind.HTTP ? about.forHttp() : about.forCommand();
        return own.isEmpty() ? about.byDefault() : own;
    }

    /** A handler's default. */
    public @Nullable Object byDefault() {
        return byDefault(null);
    }

    @Nullable
    Object byDefault(@Nullable Command command) {
        String text = writtenDefault(command == null ? null : command.kind());
        return mayBeUnset()
                ? null
                : switch (kind) {
                    case FLAG -> Boolean.parseBoolean(text);
                    case COUNT -> Integer.valueOf(text);
                    case FRACTION -> Double.valueOf(text);
                    case DURATION -> text.equals("none") ? Duration.ZERO : Durations.parse(text);
                    case CHOICE -> choice(text);
                    case LIST -> List.of();
                    case PAIRS -> Map.of();
                    case TEXT, SIZE, RATE, COMMAND -> text;
                };
    }

    /** @return null if it is unset */
    public @Nullable Object of(Job job) {
        Object value = job;
        for (RecordComponent step : path) {
            value = value == null ? null : Records.get(step, value);
        }
        return kind == Kind.COUNT && Integer.valueOf(0).equals(value) ? null : value;
    }

    /**
     * Gives it a value that somebody asked for. A new command brings its defaults along.
     *
     * @param value a checked value of its type; null unsets it, and so does zero where {@code none} means unset
     */
    public Job set(Job job, @Nullable Object value) {
        return kind == Kind.COMMAND ? JobSettings.withCommand(job, (Command) value) : stated(put(job, value), true);
    }

    /** Takes it back to its default, which it follows from then on. */
    public Job reset(Job job) {
        return stated(set(job, byDefault(job.command())), false);
    }

    Job stated(Job job, boolean stated) {
        if (!followsCommand()) {
            return job;
        }
        Set<String> names = new TreeSet<>(job.stated());
        if (stated) {
            names.add(name);
        } else {
            names.remove(name);
        }
        return job.withStated(List.copyOf(names));
    }

    Job put(Job job, @Nullable Object value) {
        return (Job) requireNonNull(set(job, 0, mayBeUnset() && Duration.ZERO.equals(value) ? null : value));
    }

    private @Nullable Object set(@Nullable Object owner, int depth, @Nullable Object value) {
        if (depth == path.size()) {
            return value;
        }
        RecordComponent step = path.get(depth);
        // A part that a job may lack, such as 'external', goes with its setting.
        if (value == null && depth > 0 && Records.mayBeNull(path.get(depth - 1))) {
            return null;
        }
        Object whole = owner == null ? JobSettings.defaults(step.getDeclaringRecord()) : owner;
        return Records.with(whole, step, set(Records.get(step, whole), depth + 1, value));
    }

    private RecordComponent component() {
        return path.get(path.size() - 1);
    }
}
