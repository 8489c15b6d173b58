package dev.croniq.schedule;

import dev.croniq.plugin.language.Suggestions;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the events of an iCalendar file, as Outlook, Google Calendar and others export it. */
public final class IcsFile {
    private static final int MOST_WARNINGS = 10;
    private static final Pattern BORDER = Pattern.compile("(?im)^((?:begin|end):[\\w-]++)\\h*+$");
    private static final Pattern LINE = Pattern.compile("[\\w.-]++[;:]|\\h|$");
    private static final Pattern DURATION = Pattern.compile("(?i)\\+?P(?:(\\d{1,5})W)?(?:(\\d{1,6})D)?(T\\w{1,20})?");

    /** A mistake in one of these names would change when an event takes place. Programs add names of their own. */
    private static final List<String> TIMING =
            List.of("DTSTART", "DTEND", "DURATION", "RRULE", "RDATE", "EXDATE", "RECURRENCE-ID", "STATUS", "SEQUENCE");

    private final String file;
    private final ZoneId calendarZone;
    private final IcsZones zones;
    private final List<CalendarEvent> events = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    /** @param rules each without its {@code include} or {@code exclude}, in an order that the file's does not change */
    public record Contents(List<String> rules, List<String> warnings) {}

    private IcsFile(String file, ZoneId calendarZone, IcsZones zones) {
        this.file = file;
        this.calendarZone = calendarZone;
        this.zones = zones;
    }

    /**
     * @param file what a skip calls it
     * @param calendarZone for times that name no zone
     * @throws ScheduleException naming the line or the event that cannot be read
     */
    public static Contents read(String file, String text, ZoneId calendarZone) {
        List<IcsComponent> calendars = Ical4j.calendars(checked(text));
        List<IcsComponent> zones = calendars.stream()
                .flatMap(one -> one.parts("VTIMEZONE").stream())
                .toList();
        IcsFile reader = new IcsFile(file, calendarZone, new IcsZones(zones, calendarZone));
        Map<Object, List<IcsComponent>> byUid = new LinkedHashMap<>();
        for (IcsComponent calendar : calendars) {
            for (IcsComponent event : calendar.parts("VEVENT")) {
                if (calendar.value("METHOD").equalsIgnoreCase("CANCEL")) {
                    event.properties().add(0, new IcsComponent.Property("STATUS", Map.of(), "CANCELLED"));
                }
                byUid.computeIfAbsent(
                                event.value("UID").isEmpty() ? new Object() : event.value("UID"),
                                uid -> new ArrayList<>())
                        .add(event);
            }
        }
        byUid.values().forEach(reader::addSeries);
        if (reader.events.isEmpty()) {
            reader.warnings.add("it has no events that take place");
        }
        return new Contents(
                reader.events.stream()
                        .sorted(Comparator.comparing(CalendarEvent::from).thenComparing(CalendarEvent::text))
                        .map(CalendarEvent::text)
                        .distinct()
                        .toList(),
                reader.warnings.stream().limit(MOST_WARNINGS).toList());
    }

    /** The parser would take the line after a stray one for its value, and knows BEGIN and END only in upper case. */
    private static String checked(String text) {
        String content = text.replace("\ufeff", "");
        if (!content.stripLeading().regionMatches(true, 0, "BEGIN:VCALENDAR", 0, "BEGIN:VCALENDAR".length())) {
            throw ScheduleException.rules(
                    "it does not start with BEGIN:VCALENDAR; export the calendar as an iCalendar file, in UTF-8");
        }
        List<String> lines = content.lines().toList();
        for (int line = 0; line < lines.size(); line++) {
            if (!LINE.matcher(lines.get(line)).lookingAt()) {
                throw ScheduleException.rules("line " + (line + 1)
                        + " is no property such as SUMMARY:…; a line that continues another starts with a space");
            }
        }
        return BORDER.matcher(content.strip())
                        .replaceAll(border -> border.group(1).toUpperCase(Locale.ROOT)) + "\n";
    }

    /** All that have one UID: an event, its older versions, and the repetitions that were moved or cancelled. */
    private void addSeries(List<IcsComponent> versions) {
        List<IcsComponent> masters = new ArrayList<>();
        Map<String, IcsComponent> changes = new LinkedHashMap<>();
        for (IcsComponent event : versions) {
            if (event.first("RECURRENCE-ID").isEmpty()) {
                masters.add(event);
            } else {
                changes.merge(
                        event.value("RECURRENCE-ID"),
                        event,
                        (one, other) -> version(other) >= version(one) ? other : one);
            }
        }
        int newest = masters.stream().mapToInt(IcsFile::version).max().orElse(0);
        // Generated files may give all their events one UID, so only a higher SEQUENCE replaces anything.
        List<IcsComponent> current =
                masters.stream().filter(event -> version(event) == newest).toList();
        if (current.stream().anyMatch(IcsFile::isCancelled)
                && current.stream()
                                .map(event -> event.value("DTSTART"))
                                .distinct()
                                .count()
                        == 1) {
            return;
        }
        String name = current.isEmpty() ? "" : name(current.get(0), "");
        List<IcsComponent.Property> replaced = changes.values().stream()
                .flatMap(event -> event.all("RECURRENCE-ID").stream())
                .toList();
        current.forEach(event -> add(event, "", replaced));
        changes.values().forEach(event -> add(event, name, null));
    }

    private static int version(IcsComponent event) {
        return Math.max(0, Vocabulary.number(event.value("SEQUENCE")));
    }

    private static boolean isCancelled(IcsComponent event) {
        return event.value("STATUS").equalsIgnoreCase("CANCELLED")
                || event.value("STATUS").equalsIgnoreCase("CANCELED");
    }

    private static String name(IcsComponent event, String otherwise) {
        String summary = event.value("SUMMARY").replaceAll("\\\\[nN]", " ").replaceAll("\\\\(.)", "$1");
        return CalendarEvent.plain(summary.isBlank() ? otherwise : summary);
    }

    /** @param replaced the repetitions that others stand in for; null if this is one of those others */
    private void add(IcsComponent event, String seriesName, @Nullable List<IcsComponent.Property> replaced) {
        String name = name(event, seriesName);
        try {
            boolean ranged = event.all("RECURRENCE-ID").stream()
                    .anyMatch(id -> id.parameters().containsKey("RANGE"));
            if (ranged
                    || event.first("EXRULE").isPresent()
                    || event.all("RRULE").size() > 1) {
                throw ScheduleException.rules(
                        "RANGE, EXRULE and a second RRULE are not supported; make two series of it");
            }
            event.properties().forEach(property -> refuseIfMisspelt(property.name()));
            if (!isCancelled(event)) {
                addOccurrences(event, name, replaced);
            }
        } catch (ScheduleException e) {
            throw ScheduleException.rules("the event " + Vocabulary.quote(name) + ": " + e.getMessage());
        }
    }

    private static void refuseIfMisspelt(String name) {
        for (String known : TIMING.contains(name) ? List.<String>of() : TIMING) {
            if (Math.abs(name.length() - known.length()) <= 1 && Suggestions.distance(name, known) == 1) {
                throw ScheduleException.rules(name + " is no property; did you mean " + known + "?");
            }
        }
    }

    private void addOccurrences(IcsComponent event, String name, @Nullable List<IcsComponent.Property> replaced) {
        IcsTime start = time(event.first("DTSTART").orElseThrow(() -> ScheduleException.rules("it has no DTSTART")));
        // Outlook may write whole days as midnight to midnight in the author's zone.
        boolean allDay = start.isDate()
                || (start.isMidnight()
                        && event.value("X-MICROSOFT-CDO-ALLDAYEVENT").equalsIgnoreCase("TRUE"));
        ZoneId zone = allDay ? null : start.zone();
        LocalDateTime end = end(event, start, allDay);
        if (!end.isAfter(start.reading())) {
            warnings.add("the event " + Vocabulary.quote(name) + " takes no time, so it is left out");
            return;
        }
        if (name.matches("(?i)cancell?ed:.*")) {
            warnings.add(
                    "the event " + Vocabulary.quote(name) + " counts, since only its name says that it is cancelled");
        }
        SortedSet<LocalDate> except = new TreeSet<>();
        Stream.concat(event.all("EXDATE").stream(), replaced == null ? Stream.empty() : replaced.stream())
                .flatMap(property -> property.each().stream())
                .forEach(property ->
                        except.add(reading(time(property), allDay, zone).toLocalDate()));
        String repeat = replaced == null || event.value("RRULE").isEmpty() ? null : event.value("RRULE");
        if (repeat != null) {
            RecurrenceParts.parse(repeat);
            keep(new CalendarEvent(name, start.reading(), end, allDay, zone, repeat, except, file));
        } else if (!except.contains(start.reading().toLocalDate())) {
            keep(new CalendarEvent(name, start.reading(), end, allDay, zone, null, new TreeSet<>(), file));
        }
        for (IcsComponent.Property added : event.all("RDATE").stream()
                .flatMap(dates -> dates.each().stream())
                .toList()) {
            String[] period = added.value().split("/", 2);
            IcsTime first = time(added.with(period[0]));
            LocalDateTime from =
                    first.isDate() ? first.reading().with(start.reading().toLocalTime()) : reading(first, allDay, zone);
            LocalDateTime to = from.plus(Duration.between(start.reading(), end));
            if (period.length > 1) {
                to = period[1].contains("P")
                        ? after(from, period[1])
                        : reading(time(added.with(period[1])), allDay, zone);
            }
            if (!except.contains(from.toLocalDate())) {
                keep(new CalendarEvent(name, from, to, allDay, zone, null, new TreeSet<>(), file));
            }
        }
    }

    private void keep(CalendarEvent event) {
        if (events.size() >= Calendar.MOST_RULES) {
            throw ScheduleException.rules("the file has more events than the limit of " + Calendar.MOST_RULES
                    + "; export a shorter range of dates");
        }
        if (event.to().minusSeconds(1).getYear() > 9999) {
            throw ScheduleException.rules("it ends after the year 9999");
        }
        events.add(event);
    }

    private LocalDateTime end(IcsComponent event, IcsTime start, boolean allDay) {
        LocalDateTime end = event.first("DTEND")
                .map(property -> reading(time(property), allDay, start.zone()))
                .or(() -> event.first("DURATION").map(length -> after(start.reading(), length.value())))
                .orElse(start.reading());
        if (end.isBefore(start.reading())) {
            throw ScheduleException.rules("it ends before it starts");
        }
        // Some programs end a single day on its own date, or at 23:59.
        return allDay
                ? (end.equals(start.reading()) ? end : end.minusSeconds(1))
                        .toLocalDate()
                        .plusDays(1)
                        .atStartOfDay()
                : end;
    }

    private static LocalDateTime after(LocalDateTime start, String duration) {
        Matcher parts = DURATION.matcher(duration);
        try {
            if (parts.matches()) {
                return start.plusWeeks(Integer.parseInt(Objects.requireNonNullElse(parts.group(1), "0")))
                        .plusDays(Integer.parseInt(Objects.requireNonNullElse(parts.group(2), "0")))
                        .plus(Duration.parse("P0D" + Objects.requireNonNullElse(parts.group(3), "")));
            }
        } catch (DateTimeException | ArithmeticException e) {
            throw notADuration(duration);
        }
        throw notADuration(duration);
    }

    private static ScheduleException notADuration(String text) {
        return ScheduleException.rules(Vocabulary.quote(text) + " is not a duration, such as P1D or PT2H30M");
    }

    /** A time on the clock of the event's start. For whole days, midnight anywhere means that date. */
    private LocalDateTime reading(IcsTime time, boolean allDay, @Nullable ZoneId zone) {
        return allDay && time.isMidnight() ? time.reading() : time.in(Objects.requireNonNullElse(zone, calendarZone));
    }

    private IcsTime time(IcsComponent.Property property) {
        String id = property.parameters().get("TZID");
        IcsTime time = IcsTime.parse(property.value(), null);
        return id == null || time.isDate() || time.zone() != null
                ? time
                : new IcsTime(time.reading(), false, zones.of(id));
    }
}
