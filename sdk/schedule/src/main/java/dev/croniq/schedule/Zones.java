package dev.croniq.schedule;

import static dev.croniq.plugin.language.Suggestions.distance;

import java.time.ZoneId;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Time zones by their IANA names. */
public final class Zones {
    /** IANA has these, but Java knows them only as aliases. */
    private static final Set<String> FIXED = Set.of("EST", "MST", "HST");

    private static final Set<String> NAMES = Set.copyOf(ZoneId.getAvailableZoneIds());
    private static final int LONGEST_NAME = 64;

    private Zones() {}

    /** @throws ScheduleException if no zone has this name, in any letter case */
    public static ZoneId parse(String text) {
        String name = text.strip();
        if (NAMES.contains(name)) {
            return ZoneId.of(name);
        }
        return Stream.concat(NAMES.stream(), FIXED.stream())
                .filter(name::equalsIgnoreCase)
                .findAny()
                .map(known -> ZoneId.of(known, ZoneId.SHORT_IDS))
                .orElseThrow(() -> ScheduleException.timezone(Vocabulary.quote(name) + " is not a time zone; "
                        + closest(name)
                                .map(known -> "did you mean " + known + "?")
                                .orElse("write an IANA name, such as Europe/Vienna, America/New_York or UTC")));
    }

    private static Optional<String> closest(String name) {
        if (name.length() > LONGEST_NAME) {
            return Optional.empty();
        }
        String city = city(name);
        return NAMES.stream()
                // The sign of Etc/GMT+2 is the opposite of what someone who writes GMT+2 means.
                .filter(known -> known.contains("/") && !known.startsWith("Etc/"))
                .filter(known -> distance(city, city(known)) <= city.length() / 3)
                .min(Comparator.<String>comparingInt(known -> distance(city, city(known)))
                        .thenComparingInt(known -> distance(name, known))
                        .thenComparing(Comparator.naturalOrder()));
    }

    private static String city(String name) {
        return name.substring(name.lastIndexOf('/') + 1).replace(' ', '_').toLowerCase(Locale.ROOT);
    }
}
