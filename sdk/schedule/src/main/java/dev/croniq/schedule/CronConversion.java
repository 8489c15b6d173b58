package dev.croniq.schedule;

import dev.croniq.plugin.model.ScheduleDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A crontab's schedule as a Croniqfile writes it, with the same fire times in every zone.
 *
 * @param expression words, or {@code cron "…"}
 * @param daysBoth whether it needs the option {@code days both}
 * @param warnings where it may not do what its writer meant, under Linux cron as here
 */
public record CronConversion(String expression, boolean daysBoth, List<String> warnings) {
    /** Any key will do, since an expression with {@code H} is never put into words. */
    private static final String JOB_KEY = "";

    private static final Pattern STEP_FROM_ONE_VALUE = Pattern.compile("(?!H/)\\w+/\\d+");

    /**
     * Reads five fields or a descriptor as Linux cron does. Forms that it lacks, such as a seconds field, are kept.
     *
     * @throws ScheduleException if the expression is bad, never fires, or means different things to different crons
     */
    public static CronConversion convert(String linuxCronExpression) {
        Source source = Source.of(linuxCronExpression);
        String prefix = source.zone() == null ? "" : "CRON_TZ=" + source.zone().getId() + " ";
        if (source.form() == Source.Form.GO_DURATION) {
            return checked(cron(prefix, source.words()), false, List.of());
        }
        CronText text = CronText.of(source.words());
        if (text.fields().size() > 5) {
            return checked(cron(prefix, text.fields()), false, text.stepWarnings());
        }
        Expression.WallClock clock = text.compile(JOB_KEY, false);
        refuseAmbiguous(text);
        boolean both = text.linuxDemandsBothDays();
        List<String> fields = new ArrayList<>(text.fields());
        if (!both && !text.restrictsBothDays()) {
            // A * later in a list matches every day, and for Linux cron either field is then enough.
            fields.set(2, "*");
            fields.set(4, "*");
        }
        boolean hashed = fields.stream()
                .flatMap(field -> CronField.items(field).stream())
                .anyMatch(item -> item.startsWith("H"));
        String words = hashed || !prefix.isEmpty() ? null : words(clock, text.days(JOB_KEY, both));
        boolean needsOption = words == null && both && text.restrictsBothDays();
        return checked(words != null ? words : cron(prefix, fields), needsOption, text.stepWarnings());
    }

    /** The expression with the option that it needs. */
    public String line() {
        return expression + (daysBoth ? " { days both }" : "");
    }

    private static CronConversion checked(String expression, boolean daysBoth, List<String> warnings) {
        Timetables.of(ScheduleDefinition.of("", JOB_KEY, expression).withDaysBoth(daysBoth), null);
        return new CronConversion(expression, daysBoth, warnings);
    }

    private static String cron(String prefix, List<String> fields) {
        return "cron \"" + prefix + String.join(" ", fields) + "\"";
    }

    private static void refuseAmbiguous(CronText text) {
        for (CronField field : CronField.values()) {
            for (String item : CronField.items(text.get(field))) {
                if (field.wraps(item)) {
                    throw ScheduleException.schedule(
                            "the range " + Vocabulary.quote(item) + " runs backwards: Linux"
                                    + " cron selects nothing for it, while Croniq wraps around. Write two ranges, as in 22-23,0-2");
                }
                if (STEP_FROM_ONE_VALUE.matcher(item).matches()) {
                    throw ScheduleException.schedule("Linux cron refuses the step " + Vocabulary.quote(item)
                            + ", while Croniq counts on to the end of the field. Write a range, as in 5-59/10");
                }
            }
        }
    }

    private static @Nullable String words(Expression.WallClock read, CronDays days) {
        TimesOfDay times = read.times();
        int step = new Expression.WallClock(times, days, read.asClockReads()).stepInEveryZone();
        if (step > 0) {
            return "every " + step + (step == 1 ? " minute" : " minutes");
        }
        if (read.asClockReads() || times.countBefore(Times.DAY) > 1 || days.months() != CronDays.ALL_MONTHS) {
            return null;
        }
        String onDays = dayWords(days);
        return onDays == null ? null : "every " + onDays + " at " + English.time(times.firstFrom(0));
    }

    private static @Nullable String dayWords(CronDays days) {
        if (days.anyDay()) {
            return "day";
        }
        if (days.anyDate() && days.ofWeek().relative().isEmpty()) {
            long weekdays = days.ofWeek().plain();
            if (weekdays == Vocabulary.WEEKDAYS || weekdays == Vocabulary.WEEKEND) {
                return weekdays == Vocabulary.WEEKDAYS ? "weekday" : "weekend";
            }
            return Bits.stream(weekdays)
                    .mapToObj(day -> English.weekday(day).toLowerCase(Locale.ROOT))
                    .collect(Collectors.joining(" "));
        }
        List<RelativeDay> relative = days.ofMonth().relative();
        if (days.anyWeekday() && relative.stream().allMatch(RelativeDay::isLastDay)) {
            return Stream.concat(
                            Bits.stream(days.ofMonth().plain()).mapToObj(English::ordinal),
                            relative.stream().limit(1).map(day -> "last"))
                    .collect(Collectors.joining(" ", "", " of month"));
        }
        return null;
    }
}
