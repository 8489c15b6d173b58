package dev.croniq.schedule;

import dev.croniq.plugin.Texts;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The values of an {@code event} rule. A calendar file is kept as such rules, so that whoever has a calendar's text
 * needs no file.
 *
 * @param to excluded, also for whole days
 * @param zone null means the calendar's
 * @param repeat a recurrence rule
 * @param except the days on which a repetition would start, but does not
 * @param file where it came from
 */
record CalendarEvent(
        String name,
        LocalDateTime from,
        LocalDateTime to,
        boolean allDay,
        @Nullable ZoneId zone,
        @Nullable String repeat,
        SortedSet<LocalDate> except,
        @Nullable String file) {
    private static final Pattern UNFIT = Pattern.compile("[\\p{Cc}\\p{Cs}\\p{Z}\\ufeff\\ufffe\\uffff]++");
    private static final List<String> OPTIONS = List.of("on", "from", "to", "zone", "repeat", "file");
    private static final String EXAMPLES =
            "write 'event \"Stocktaking\" on 2031-05-05', 'from 2031-05-05 to 2031-05-09'"
                    + " or 'from 2031-05-05T09:00 to 2031-05-05T12:00', and then any of zone, repeat and except";

    CalendarEvent {
        name = plain(name);
        file = file == null ? null : plain(file);
    }

    /** Text that needs no escape between quotes, and can go into a log. */
    static String plain(String text) {
        String line = UNFIT.matcher(text).replaceAll(" ").strip();
        return line.isEmpty()
                ? "An event"
                : Texts.cut(line, 100).replace('"', '\'').replace('\\', '/').replace('\ufffd', '?');
    }

    /** @param words those after {@code event} */
    static CalendarEvent parse(List<String> words) {
        Map<String, String> options = new HashMap<>();
        SortedSet<LocalDate> except = new TreeSet<>();
        for (int at = 1; at < words.size(); at++) {
            String option = words.get(at).toLowerCase(Locale.ROOT);
            if (option.equals("except")) {
                while (at + 1 < words.size() && words.get(at + 1).matches("\\d.*")) {
                    except.add(reading(words.get(++at)).toLocalDate());
                }
            } else if (!OPTIONS.contains(option)
                    || at + 1 == words.size()
                    || options.put(option, words.get(++at)) != null) {
                throw ScheduleException.rules(Vocabulary.quote(option) + " is out of place in an event; " + EXAMPLES);
            }
        }
        String from = options.getOrDefault("from", options.getOrDefault("on", ""));
        String to = options.getOrDefault("to", options.getOrDefault("on", ""));
        boolean allDay = !from.contains(":");
        boolean twice = options.containsKey("on") && (options.containsKey("from") || options.containsKey("to"));
        if (from.isEmpty() || to.isEmpty() || twice || allDay == to.contains(":")) {
            throw ScheduleException.rules("an event needs a name, then two dates or two times; " + EXAMPLES);
        }
        String zone = options.get("zone");
        CalendarEvent event = new CalendarEvent(
                words.get(0),
                reading(from),
                reading(to).plusDays(allDay ? 1 : 0),
                allDay,
                zone == null ? null : Zones.parse(zone),
                options.get("repeat"),
                except,
                options.get("file"));
        if (!event.to.isAfter(event.from) || (allDay && zone != null)) {
            throw event.refusal(
                    allDay && zone != null
                            ? "whole days are the calendar's, and take no zone"
                            : "it must end after it starts");
        }
        if (event.repeat != null && !event.repeat.matches("[\\w=;,+-]++")) {
            throw event.refusal("'repeat' takes a recurrence rule, such as \"FREQ=WEEKLY;BYDAY=SU\"");
        }
        return event;
    }

    private static LocalDateTime reading(String word) {
        try {
            if (word.matches("\\d{4}-.*")) {
                return word.contains(":")
                        ? LocalDateTime.parse(word).withNano(0)
                        : LocalDate.parse(word).atStartOfDay();
            }
        } catch (DateTimeException e) {
            throw notADate(word);
        }
        throw notADate(word);
    }

    private static ScheduleException notADate(String word) {
        return ScheduleException.rules(
                Vocabulary.quote(word) + " is not a date or a time, such as 2031-05-05 or 2031-05-05T09:00");
    }

    ScheduleException refusal(String cause) {
        return ScheduleException.rules(
                "the event " + Vocabulary.quote(name) + (file == null ? "" : " in " + file) + ": " + cause);
    }

    /** As {@link #parse} reads it. */
    String text() {
        List<String> words = new ArrayList<>(List.of("event", '"' + name + '"'));
        LocalDate lastDay = to.toLocalDate().minusDays(1);
        if (!allDay) {
            words.add("from " + from + " to " + to);
        } else {
            words.add(
                    lastDay.equals(from.toLocalDate())
                            ? "on " + lastDay
                            : "from " + from.toLocalDate() + " to " + lastDay);
        }
        if (zone != null) {
            words.add("zone " + zone.getId());
        }
        if (repeat != null) {
            words.add("repeat \"" + repeat + '"');
        }
        if (!except.isEmpty()) {
            words.add("except");
            except.forEach(day -> words.add(day.toString()));
        }
        if (file != null) {
            words.add("file \"" + file + '"');
        }
        return String.join(" ", words);
    }
}
