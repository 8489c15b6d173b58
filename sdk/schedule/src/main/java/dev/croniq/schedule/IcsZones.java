package dev.croniq.schedule;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.ResourceBundle;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Finds the IANA zones that the {@code TZID}s of one calendar file mean. */
final class IcsZones {
    private static final int MOST = 200;
    private static final long YEAR_START = LocalDate.of(Days.RECENT_YEAR, 1, 1).toEpochDay() * Times.DAY;
    private static final long YEAR_END =
            LocalDate.of(Days.RECENT_YEAR + 1, 1, 1).toEpochDay() * Times.DAY;
    private static final Map<String, ZoneId> BY_NAME = names();

    private final Map<String, IcsComponent> described = new HashMap<>();
    private final Map<String, ZoneId> found = new HashMap<>();
    private final ZoneId preferred;

    IcsZones(List<IcsComponent> zones, ZoneId preferred) {
        zones.forEach(zone -> described.put(zone.value("TZID").replace("\\", ""), zone));
        this.preferred = preferred;
    }

    private static Map<String, ZoneId> names() {
        ResourceBundle windows = ResourceBundle.getBundle("dev.croniq.schedule.windows-zones", Locale.ROOT);
        Map<String, ZoneId> names = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        ZoneId.getAvailableZoneIds().forEach(name -> names.put(name, ZoneId.of(name)));
        for (String name : windows.keySet()) {
            Optional.ofNullable(names.get(windows.getString(name))).ifPresent(zone -> names.putIfAbsent(name, zone));
        }
        return names;
    }

    /** An IANA name or one of Windows. */
    static ZoneId parse(String name) {
        return named(name).orElseGet(() -> Zones.parse(name));
    }

    /** Some programs put a path before the name, as in {@code /mozilla.org/20050126_1/Europe/Vienna}. */
    private static Optional<ZoneId> named(String id) {
        return Stream.iterate(id, name -> name.substring(name.indexOf('/') + 1))
                .limit(id.startsWith("/") ? 6 : 1)
                .map(BY_NAME::get)
                .filter(Objects::nonNull)
                .findFirst();
    }

    ZoneId of(String id) {
        if (found.size() > MOST) {
            throw ScheduleException.rules("the file uses more time zones than the limit of " + MOST);
        }
        return found.computeIfAbsent(
                id,
                first -> named(id)
                        .or(() -> Optional.ofNullable(described.get(id.replace("\\", "")))
                                .flatMap(this::alike))
                        .orElseThrow(
                                () -> ScheduleException.rules(
                                        "its time zone " + Vocabulary.quote(id)
                                                + " is unknown, and no VTIMEZONE describes it as one that exists today; write an IANA name in its place")));
    }

    /** Outlook also writes names such as "Customized Time Zone". Any zone with the same clock changes will do. */
    private Optional<ZoneId> alike(IcsComponent zone) {
        NavigableMap<Long, Integer> changes = new TreeMap<>();
        zone.parts().forEach(part -> addChange(part, changes));
        Optional<IcsComponent> newest = zone.parts().stream().max(Comparator.comparing(part -> part.value("DTSTART")));
        if (newest.isEmpty()) {
            return Optional.empty();
        }
        int atStart = changes.isEmpty()
                ? offset(newest.get(), "TZOFFSETTO")
                : changes.lastEntry().getValue();
        changes.put(YEAR_START, atStart);
        return Stream.concat(
                        Stream.of(preferred.equals(ZoneOffset.UTC) ? ZoneId.of("UTC") : preferred),
                        BY_NAME.values().stream())
                .filter(candidate -> changesOf(candidate.getRules()).equals(changes))
                .findFirst();
    }

    private static void addChange(IcsComponent part, Map<Long, Integer> changes) {
        int before = offset(part, "TZOFFSETFROM");
        int after = offset(part, "TZOFFSETTO");
        if (before == after || part.value("RRULE").isEmpty()) {
            return;
        }
        RecurrenceParts rule = RecurrenceParts.parse(part.value("RRULE"));
        if (rule.count() == 0) {
            LocalDateTime start = IcsTime.parse(part.value("DTSTART"), null).reading();
            Recurrence onsets = Recurrence.of(rule, start, ZoneOffset.ofTotalSeconds(before), false);
            if (onsets.count(YEAR_START, YEAR_END) > 0) {
                changes.put(onsets.next(YEAR_START) - before, after);
            }
        }
    }

    private static int offset(IcsComponent part, String name) {
        try {
            return ZoneOffset.of(part.value(name)).getTotalSeconds();
        } catch (DateTimeException e) {
            throw ScheduleException.rules("its VTIMEZONE has no " + name + " such as +0100");
        }
    }

    private static Map<Long, Integer> changesOf(ZoneRules rules) {
        Map<Long, Integer> changes = new TreeMap<>();
        for (long at = YEAR_START; at < YEAR_END; at = ZonedTimes.nextChange(rules, at)) {
            changes.put(at, ZonedTimes.offsetAt(rules, at));
        }
        return changes;
    }
}
