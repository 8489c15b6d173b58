package dev.croniq.croniqfile;

import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.DirectiveException;
import dev.croniq.plugin.language.Position;
import dev.croniq.plugin.language.Problems;
import dev.croniq.plugin.model.JobSetting;
import dev.croniq.schedule.Zones;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Readers for the kinds of value that several blocks share. */
final class Values {
    private static final int LAST_YEAR = 9999;

    private Values() {}

    static ZoneId zone(Directive directive) {
        return at(directive.value().position(), () -> Zones.parse(directive.text()));
    }

    /** Runs a reader from outside the language, whose refusal becomes an error at the position. */
    static <T> T at(Position position, Supplier<T> reading) {
        try {
            return reading.get();
        } catch (IllegalArgumentException e) {
            throw new DirectiveException(position, String.valueOf(e.getMessage()), null);
        }
    }

    /** Runs a plugin's check, whose own fault becomes an error at the directive. */
    static void byPlugin(String claimed, Directive directive, Runnable check) {
        try {
            check.run();
        } catch (DirectiveException | CroniqfileException e) {
            throw e;
        } catch (RuntimeException | LinkageError e) {
            throw directive.error("the plugin for '%s' failed: %s".formatted(claimed, e), null);
        }
    }

    /** Gives the text, once the schedule package has accepted it. */
    static String checked(Directive directive, String text, Consumer<String> check) {
        return at(directive.position(), () -> {
            check.accept(text);
            return text;
        });
    }

    static String size(Directive directive) {
        return at(directive.position(), () -> JobSetting.size(String.join(" ", directive.texts())));
    }

    static Duration positiveDuration(Directive directive) {
        Duration duration = directive.duration();
        if (duration.isZero()) {
            throw directive.error("'%s' must be longer than zero".formatted(directive.name()), "write, say, 60s");
        }
        return duration;
    }

    /** Null for {@code none}, {@code off} and zero. */
    static @Nullable Duration optionalDuration(Directive directive) {
        Duration duration = directive.durationOrNone();
        return duration.isZero() ? null : duration;
    }

    static Instant instant(Directive directive) {
        DirectiveException refusal = directive
                .value()
                .error(
                        "'%s' is not a time with an offset".formatted(directive.text()),
                        "write it like 2031-05-04T06:30:00Z or 2031-05-04T06:30:00+02:00");
        try {
            OffsetDateTime time = OffsetDateTime.parse(directive.text());
            if (time.getYear() < 1 || time.getYear() > LAST_YEAR) {
                throw refusal;
            }
            return time.toInstant();
        } catch (DateTimeParseException e) {
            refusal.initCause(e);
            throw refusal;
        }
    }

    /** The name of a calendar, group, capability or runner. */
    static String name(Directive directive) {
        String name = directive.text();
        if (!JobKeys.isPlain(name)) {
            throw directive.value().error("this is not a name", JobKeys.PLAIN_RULE);
        }
        return name;
    }

    /** The list with those additions that it does not hold yet. */
    static <T> List<T> plus(List<T> list, List<T> additions, Directive directive) {
        Set<T> all = new LinkedHashSet<>(list);
        all.addAll(additions);
        checkEntries(all.size(), directive);
        return List.copyOf(all);
    }

    /** The map with the entries of a block of names and values, such as {@code env}. */
    static Map<String, String> entries(
            Map<String, String> map, Directive block, Problems problems, Consumer<Directive> check) {
        Map<String, String> all = new TreeMap<>(map);
        for (Directive entry : block.onlyBlock()) {
            problems.attempt(() -> {
                check.accept(entry);
                all.put(entry.name(), entry.plain().value().text());
            });
        }
        checkEntries(all.size(), block);
        return Collections.unmodifiableMap(all);
    }

    private static void checkEntries(int count, Directive directive) {
        if (count > Limits.ENTRIES) {
            throw directive.error("more entries than the limit of " + Limits.ENTRIES, null);
        }
    }
}
