package dev.croniq.schedule;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A schedule that is a recurrence rule: the rule, and its {@code DTSTART} as a line of its own or as one more part.
 *
 * @param zone the one that the start names
 */
record RruleText(
        String rule,
        @Nullable LocalDateTime start,
        @Nullable ZoneId zone) {
    private static final Pattern BEGINNING = Pattern.compile("(?i)FREQ=|RRULE:|DTSTART[:;=]");
    private static final Pattern START =
            Pattern.compile("(?i)DTSTART(?:;VALUE=DATE(?:-TIME)?)?(?:;TZID=([^:;]++))?[:=]([^ ;]*+)");

    static boolean looksLikeOne(List<String> words) {
        return BEGINNING.matcher(words.get(0)).lookingAt();
    }

    static RruleText of(List<String> words) {
        String text = String.join(" ", words);
        Matcher start = START.matcher(text);
        boolean started = start.find();
        String rest = started ? text.substring(0, start.start()) + ";" + text.substring(start.end()) : text;
        String rule = String.join(
                ";", Vocabulary.split(rest.replaceFirst("(?i)RRULE:", "").replace(';', ' ')));
        if (rule.toUpperCase(Locale.ROOT).matches(".*(EXDATE|RDATE|EXRULE|RRULE).*")) {
            throw ScheduleException.schedule(
                    "'rrule' takes one rule and its DTSTART; leave dates out with a calendar, and add some with another schedule");
        }
        if (!started) {
            return new RruleText(rule, null, null);
        }
        IcsTime time = IcsTime.parse(start.group(2), start.group(1) == null ? null : IcsZones.parse(start.group(1)));
        if (time.reading().getYear() < 1970 || time.reading().getYear() > Days.LAST_YEAR) {
            throw ScheduleException.schedule("DTSTART takes a year from 1970 to " + Days.LAST_YEAR);
        }
        return new RruleText(rule, time.reading(), time.zone());
    }

    Expression compile(ZoneId clock) {
        return Recurrence.of(RecurrenceParts.parse(rule), start, clock, false);
    }
}
