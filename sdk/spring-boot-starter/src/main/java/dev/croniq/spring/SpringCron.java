package dev.croniq.spring;

import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.scheduling.support.CronExpression;

/** Rewrites a cron expression of Spring's so that Croniq fires when Spring would. */
final class SpringCron {
    private static final Pattern SIX_FIELDS =
            Pattern.compile("\\s*([\\d*]\\S*(?:\\s+[^\\s{]+){5})\\s*(?:\\{(.*))?", Pattern.DOTALL);
    private static final Pattern NUMBERED_DAY = Pattern.compile("^[0-7](?=L|#)");
    private static final LocalDateTime A_SUNDAY_NOON = LocalDateTime.of(2030, 1, 6, 12, 0);

    private SpringCron() {}

    /**
     * Any other schedule stays as it is.
     *
     * @throws IllegalArgumentException if Spring would refuse the expression
     */
    static String translate(String schedule) {
        Matcher cron = SIX_FIELDS.matcher(schedule);
        if (!cron.matches()) {
            return schedule;
        }
        CronExpression.parse(cron.group(1).replaceAll("\\s+", " "));
        String[] fields = cron.group(1).toUpperCase(Locale.ROOT).split("\\s+");
        // Only a minute or an hour that starts with a star follows the clock through its changes.
        fields[1] = fields[1].replaceFirst("^(0-59(?=$|/)|0(?=/))", "*");
        fields[2] = fields[2].replaceFirst("^(0-23(?=$|/)|0(?=/))", "*");
        fields[5] = weekdays(fields[5]);
        String expression = String.join(" ", fields);
        String options = cron.group(2);
        if (!isAny(fields[3]) && !isAny(fields[5])) {
            return expression + " { days both" + (options == null ? " }" : ";" + options);
        }
        return options == null ? expression : expression + " {" + options;
    }

    private static boolean isAny(String field) {
        return field.equals("*") || field.equals("?");
    }

    /** As names, since Spring's week starts on Monday, and its steps with it. */
    private static String weekdays(String field) {
        return isAny(field)
                ? field
                : Stream.of(field.split(","))
                        .flatMap(SpringCron::days)
                        .distinct()
                        .collect(Collectors.joining(","));
    }

    private static Stream<String> days(String item) {
        if (item.endsWith("L") || item.contains("#")) {
            return Stream.of(NUMBERED_DAY
                    .matcher(item)
                    .replaceFirst(number -> name(DayOfWeek.SUNDAY.plus(Integer.parseInt(number.group())))));
        }
        CronExpression midnights = CronExpression.parse("0 0 0 * * " + item);
        return Stream.iterate(midnights.next(A_SUNDAY_NOON), midnights::next)
                .takeWhile(A_SUNDAY_NOON.plusWeeks(1)::isAfter)
                .map(midnight -> name(midnight.getDayOfWeek()));
    }

    private static String name(DayOfWeek day) {
        return day.name().substring(0, 3);
    }
}
