package dev.croniq.schedule;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** A cron expression cut into its fields, with a descriptor such as {@code @daily} written out. */
record CronText(List<String> fields) {
    private static final Map<String, String> DESCRIPTORS = Map.of(
            "@yearly", "0 0 1 1 *",
            "@annually", "0 0 1 1 *",
            "@monthly", "0 0 1 * *",
            "@weekly", "0 0 * * 0",
            "@daily", "0 0 * * *",
            "@midnight", "0 0 * * *",
            "@hourly", "0 * * * *");
    private static final Pattern WEEKDAY_NUMBER = Pattern.compile("(?<![#/\\d])\\d");

    static CronText of(List<String> words) {
        if (!words.isEmpty() && words.get(0).startsWith("@")) {
            return new CronText(Vocabulary.split(descriptor(String.join(" ", words))));
        }
        if (words.size() < 5 || words.size() > 7) {
            throw ScheduleException.schedule(Vocabulary.quote(String.join(" ", words)) + " has " + words.size()
                    + (words.size() == 1 ? " field" : " fields")
                    + "; a cron expression has five (minute hour day month weekday, such as '30 2 * * *'),"
                    + " six with seconds first, or seven with a year last");
        }
        return new CronText(words);
    }

    private static String descriptor(String name) {
        String fields = DESCRIPTORS.get(name.toLowerCase(Locale.ROOT));
        if (fields != null) {
            return fields;
        }
        throw ScheduleException.schedule(
                name.equalsIgnoreCase("@reboot")
                        ? "@reboot names no time; for a run when the job is new or changed, write 'disabled' and"
                                + " 'run_on_register'"
                        : Vocabulary.quote(name) + " is not a descriptor; write @yearly, @annually, @monthly, @weekly,"
                                + " @daily, @midnight, @hourly or '@every 1h30m'");
    }

    String get(CronField field) {
        int minute = fields.size() == 5 ? 0 : 1;
        return switch (field) {
            case SECOND -> minute == 0 ? "0" : fields.get(0);
            case MINUTE -> fields.get(minute);
            case HOUR -> fields.get(minute + 1);
            case DATE -> fields.get(minute + 2);
            case MONTH -> fields.get(minute + 3);
            case WEEKDAY -> fields.get(minute + 4);
            case YEAR -> fields.size() == 7 ? fields.get(6) : "*";
        };
    }

    /** Our rule, which is robfig/cron's: a field restricts the days unless it lists a plain {@code *}. */
    boolean restrictsBothDays() {
        return restricts(CronField.DATE) && restricts(CronField.WEEKDAY);
    }

    /** Linux cron looks at the first character alone, so that a step over {@code *} counts as unrestricted. */
    boolean linuxDemandsBothDays() {
        return startsWithStar(CronField.DATE) || startsWithStar(CronField.WEEKDAY);
    }

    private boolean restricts(CronField field) {
        List<String> items = CronField.items(get(field));
        return !items.contains("*") && !items.contains("*/1");
    }

    private boolean startsWithStar(CronField field) {
        return get(field).startsWith("*") || get(field).startsWith("?");
    }

    private boolean numbersWeekdays() {
        return WEEKDAY_NUMBER.matcher(get(CronField.WEEKDAY)).find();
    }

    Expression.WallClock compile(String jobKey, boolean daysBoth) {
        TimesOfDay times = new TimesOfDay(
                bits(CronField.HOUR, jobKey), bits(CronField.MINUTE, jobKey), bits(CronField.SECOND, jobKey));
        boolean asClockReads = startsWithStar(CronField.MINUTE) || startsWithStar(CronField.HOUR);
        CronDays days = days(jobKey, daysBoth || !restrictsBothDays());
        if (fields.size() == 7 && numbersWeekdays()) {
            throw ScheduleException.schedule("the weekday " + Vocabulary.quote(get(CronField.WEEKDAY))
                    + " is ambiguous in a seven-field expression, since Quartz counts from 1 for Sunday and others"
                    + " from 0; write names, such as MON-FRI, FRIL or MON#2");
        }
        return new Expression.WallClock(times, days.isEveryDay() ? CronDays.EVERY_DAY : days, asClockReads);
    }

    CronDays days(String jobKey, boolean both) {
        BitSet years = restricts(CronField.YEAR) ? CronField.YEAR.values(get(CronField.YEAR), jobKey) : null;
        return new CronDays(
                CronField.DATE.days(get(CronField.DATE), jobKey),
                CronField.WEEKDAY.days(get(CronField.WEEKDAY), jobKey),
                both,
                bits(CronField.MONTH, jobKey),
                years);
    }

    private long bits(CronField field, String jobKey) {
        return field.bits(get(field), jobKey);
    }

    /** At most one for each field. */
    List<String> stepWarnings() {
        return Arrays.stream(CronField.values())
                .filter(field -> get(field).contains("/"))
                .flatMap(field -> CronField.items(get(field)).stream()
                        .flatMap(item -> field.stepWarning(item).stream())
                        .limit(1))
                .toList();
    }

    /** About steps, and where another cron would read the day fields otherwise. */
    List<String> warnings(String jobKey, boolean daysBoth) {
        List<String> warnings = new ArrayList<>(stepWarnings());
        CronDays ours = days(jobKey, daysBoth || !restrictsBothDays());
        if (!daysBoth && !(ours.anyDate() && ours.anyWeekday())) {
            if (!ours.both() && linuxDemandsBothDays()) {
                warnings.add(reading(ours) + ", since either day field may match; Linux cron demands both when one"
                        + " starts with *. For that, add the option 'days both'");
            } else if (ours.both() && !linuxDemandsBothDays()) {
                warnings.add(reading(ours) + "; Linux cron would fire every day, since the * is not first in its list");
            } else if (!ours.both() && fields.size() > 5) {
                warnings.add(reading(ours) + ", since either day field may match; Quartz refuses this and Spring"
                        + " demands both. For both, add the option 'days both'");
            }
        }
        if (fields.size() == 6 && numbersWeekdays() && !ours.anyWeekday()) {
            warnings.add("the weekday " + Vocabulary.quote(get(CronField.WEEKDAY)) + " means " + ours.weekdays()
                    + " here, where 0 is Sunday; Quartz counts from 1 for Sunday and would fire a day earlier."
                    + " Names, such as MON-FRI, mean the same everywhere");
        }
        return warnings;
    }

    private String reading(CronDays days) {
        return Vocabulary.quote(String.join(" ", fields)) + " fires " + days.description();
    }
}
