package dev.croniq.schedule;

import dev.croniq.plugin.model.ScheduleDefinition;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The text of a schedule, without a keyword such as {@code cron "…"} around it or {@code TZ=} in front.
 *
 * @param zone the one that the text names
 */
record Source(Form form, List<String> words, @Nullable ZoneId zone) {
    private static final int LONGEST = 1000;
    private static final Pattern HASHED_FIELD = Pattern.compile("[Hh]([(/,].*)?");

    enum Form {
        WORDS,
        DURATION,
        GO_DURATION,
        ONCALENDAR,
        RRULE,
        CRON
    }

    static Source of(String text) {
        if (text.length() > LONGEST) {
            throw ScheduleException.schedule("the schedule is longer than the limit of " + LONGEST + " characters");
        }
        List<String> words = Vocabulary.split(text.replace("\"", ""));
        if (words.size() > 1 && words.get(0).equalsIgnoreCase("oncalendar")) {
            return onCalendar(words.subList(1, words.size()));
        }
        if (words.size() > 1 && words.get(0).equalsIgnoreCase("rrule")) {
            return rrule(words.subList(1, words.size()));
        }
        if (!words.isEmpty() && RruleText.looksLikeOne(words)) {
            return rrule(words);
        }
        if (!words.isEmpty() && OnCalendar.looksLikeOne(words)) {
            return onCalendar(words);
        }
        boolean cron = !words.isEmpty() && words.get(0).equalsIgnoreCase("cron");
        words = cron ? words.subList(1, words.size()) : words;
        ZoneId zone = null;
        String prefix = words.isEmpty() ? "" : words.get(0);
        if (prefix.regionMatches(true, 0, "TZ=", 0, 3) || prefix.regionMatches(true, 0, "CRON_TZ=", 0, 8)) {
            zone = Zones.parse(prefix.substring(prefix.indexOf('=') + 1));
            words = words.subList(1, words.size());
            cron = true;
        }
        if (words.isEmpty()) {
            throw ScheduleException.schedule("the schedule is empty; " + Words.EXAMPLES);
        }
        return new Source(form(words, cron), words, zone);
    }

    private static Source onCalendar(List<String> words) {
        return new Source(Form.ONCALENDAR, words, OnCalendar.zone(words));
    }

    private static Source rrule(List<String> words) {
        return new Source(Form.RRULE, words, RruleText.of(words).zone());
    }

    private static Form form(List<String> words, boolean cron) {
        String first = words.get(0);
        if (first.equalsIgnoreCase("@every")) {
            return Form.GO_DURATION;
        }
        if (cron) {
            return Form.CRON;
        }
        if (Character.isLetter(first.charAt(0))) {
            return HASHED_FIELD.matcher(first).matches() ? Form.CRON : Form.WORDS;
        }
        // "90" and "4 hours" are durations; "0 1 2" is a cron expression that lacks fields.
        String last = words.get(words.size() - 1);
        boolean duration = Character.isDigit(first.charAt(0))
                && words.size() < 5
                && !words.contains("*")
                && (words.size() == 1 || Character.isLetter(last.charAt(last.length() - 1)));
        return duration ? Form.DURATION : Form.CRON;
    }

    ZoneId zoneFor(ScheduleDefinition definition) {
        return zone != null ? zone : Objects.requireNonNullElse(definition.timezone(), ZoneOffset.UTC);
    }

    Expression compile(ScheduleDefinition definition, @Nullable Calendar calendar) {
        return switch (form) {
            case WORDS -> Words.parse(Vocabulary.words(String.join(" ", words)), zoneFor(definition), calendar);
            case ONCALENDAR -> OnCalendar.parse(words);
            case RRULE -> RruleText.of(words).compile(zoneFor(definition));
            case DURATION -> Intervals.parse(String.join(" ", words));
            case GO_DURATION -> Intervals.parseGo(String.join("", words.subList(1, words.size())));
            case CRON -> CronText.of(words).compile(definition.hashed(), definition.daysBoth());
        };
    }
}
