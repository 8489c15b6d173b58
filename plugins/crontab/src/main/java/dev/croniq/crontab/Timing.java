package dev.croniq.crontab;

import dev.croniq.crontab.Crontab.Dialect;
import dev.croniq.crontab.draft.JobBlock;
import dev.croniq.crontab.draft.NotCarried;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.cli.Croniqfiles;
import dev.croniq.plugin.model.ScheduleDefinition;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns the time fields of each dialect into a Croniqfile's schedule. */
record Timing(Croniqfiles language) {
    static final String ON_BOOT = "on host_boot";

    private static final Pattern RANDOM = Pattern.compile("(?<![^,])(\\w*)~(\\w*)");
    private static final Pattern STEP_FROM_ONE_VALUE = Pattern.compile("(?<![^,])(\\d++)/");
    private static final Pattern WEEKDAY_NUMBER = Pattern.compile("(?<![#/\\d])[0-7](?!\\d)");
    private static final int[] LOWEST = {0, 0, 1, 1, 0};
    private static final int[] HIGHEST = {59, 23, 31, 12, 6};
    private static final List<String> MONTHS =
            List.of("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC");
    private static final List<String> WEEKDAYS = List.of("SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT");
    private static final int DATE = 2;
    private static final int MONTH = 3;
    private static final int WEEKDAY = 4;
    private static final int FIRES_SAMPLED = 61;
    private static final Duration SHORTEST_WAIT = Duration.ofSeconds(5);

    Croniqfiles.Conversion convert(List<String> fields, Dialect dialect) {
        if (fields.get(0).equalsIgnoreCase("@reboot")) {
            return new Croniqfiles.Conversion(ON_BOOT, false, List.of());
        }
        try {
            return language.convert(
                    String.join(" ", fields.size() < JobLine.FIELDS ? fields : rewritten(fields, dialect)));
        } catch (OperationException faulty) {
            throw new NotCarried(String.valueOf(faulty.getMessage()));
        }
    }

    boolean isValid(List<String> fields, Dialect dialect) {
        try {
            convert(fields, dialect);
            return true;
        } catch (NotCarried faulty) {
            return false;
        }
    }

    /**
     * How long a fire may wait for the server or its host. Long enough to outlast a restart, but never past the next
     * fire: a host that comes back must not start several copies of a job at once.
     */
    Duration queueTtl(String key, Croniqfiles.Conversion converted) {
        ScheduleDefinition schedule =
                ScheduleDefinition.of(key, key, converted.schedule()).withDaysBoth(converted.daysBoth());
        List<Instant> fires = language.next(schedule, Instant.EPOCH, FIRES_SAMPLED);
        Duration wait = JobBlock.LONGEST_WAIT;
        for (int i = 1; i < fires.size(); i++) {
            wait = Collections.min(List.of(wait, Duration.between(fires.get(i - 1), fires.get(i))));
        }
        return Collections.max(List.of(wait, SHORTEST_WAIT));
    }

    private static List<String> rewritten(List<String> written, Dialect dialect) {
        List<String> fields = new ArrayList<>(written);
        boolean hasSeconds = fields.size() == 7 || (fields.size() == 6 && dialect == Dialect.SECONDS);
        String second = hasSeconds ? fields.remove(0) : "0";
        String year = fields.size() > JobLine.FIELDS ? fields.remove(JobLine.FIELDS) : "*";
        for (int field = 0; field < JobLine.FIELDS; field++) {
            fields.set(
                    field,
                    dialect == Dialect.VIXIE ? hashed(fields.get(field), field) : ranged(fields.get(field), field));
        }
        if (!year.equals("*")) {
            // With a year, Croniq takes weekdays by name only.
            Matcher numbers = WEEKDAY_NUMBER.matcher(fields.get(WEEKDAY));
            fields.set(WEEKDAY, numbers.replaceAll(day -> WEEKDAYS.get(Integer.parseInt(day.group()) % 7)));
            fields.add(year);
        }
        if (!second.matches("0+") || !year.equals("*")) {
            fields.add(0, second);
        }
        return fields;
    }

    /** cronie draws {@code a~b} anew each time it loads the file; the hash of the job's key draws it once. */
    private static String hashed(String text, int field) {
        return RANDOM.matcher(text).replaceAll(range -> {
            if (range.group().equals("~")) {
                return "H";
            }
            return "H(%s-%s)"
                    .formatted(
                            range.group(1).isEmpty() ? LOWEST[field] : number(range.group(1), field),
                            range.group(2).isEmpty() ? HIGHEST[field] : number(range.group(2), field));
        });
    }

    /** Outside Linux cron, {@code 5/10} counts on to the field's end, and a day field with a step is restricted. */
    private static String ranged(String text, int field) {
        boolean days = field == DATE || field == WEEKDAY;
        String counted = days && !text.equals("*/1") ? text.replaceFirst("^\\*/", LOWEST[field] + "/") : text;
        return STEP_FROM_ONE_VALUE.matcher(counted).replaceAll("$1-" + HIGHEST[field] + "/");
    }

    private static String number(String word, int field) {
        List<String> names = field == MONTH ? MONTHS : field == WEEKDAY ? WEEKDAYS : List.of();
        int index = names.indexOf(word.toUpperCase(Locale.ROOT));
        return index < 0 ? word : String.valueOf(LOWEST[field] + index);
    }
}
