package dev.croniq.crontab;

import dev.croniq.crontab.Crontab.Line;
import dev.croniq.crontab.draft.NotCarried;
import dev.croniq.crontab.draft.TextFile;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The lines of an anacrontab, and the times that they come to on a host that is always on. */
final class Anacrontab {
    private static final Pattern JOB =
            Pattern.compile("(\\d++|@\\S++)[ \\t]++(\\d++)[ \\t]++([^ \\t/]++)[ \\t]++(.++)", Pattern.DOTALL);
    private static final Pattern HOURS = Pattern.compile("(\\d{1,2})-(\\d{1,2})");
    /** When Debian first starts anacron each day. */
    private static final LocalTime USUAL_START = LocalTime.of(7, 30);

    private static final int LAST_DAY_OF_EVERY_MONTH = 28;

    /** @param delay in minutes */
    record Entry(String period, int delay, String name, String command) {
        static Entry of(Line line) {
            Matcher parts = JOB.matcher(line.text());
            if (!parts.matches()) {
                throw new NotCarried("a job needs a period in days, a delay in minutes, a name with no slash, and then"
                        + " a command");
            }
            if (parts.group(2).length() > 6) {
                throw new NotCarried("its delay is out of range");
            }
            return new Entry(parts.group(1), Integer.parseInt(parts.group(2)), parts.group(3), parts.group(4));
        }

        boolean isDaily() {
            return period.matches("0*+1|(?i)@daily");
        }

        /** @param day one on which it ran, or is to run */
        String schedule(LocalTime time, LocalDate day) {
            String named = period.toLowerCase(Locale.ROOT).replaceFirst("^0++(?=\\d)", "");
            return switch (named) {
                case "1", "@daily" -> "every day at " + time;
                case "7", "@weekly" ->
                    "every %s at %s".formatted(day.getDayOfWeek().name().toLowerCase(Locale.ROOT), time);
                case "@monthly" -> cron(time, day, "*");
                case "@yearly", "@annually" -> cron(time, day, String.valueOf(day.getMonthValue()));
                case "0" -> throw new NotCarried("a period of 0 runs whenever anacron starts; give it a schedule");
                default -> {
                    if (named.startsWith("@")) {
                        throw new NotCarried("the named periods are @daily, @weekly, @monthly and @yearly");
                    }
                    yield "every %s days at %s from %s".formatted(named, time, day);
                }
            };
        }

        private static String cron(LocalTime time, LocalDate day, String month) {
            return "cron \"%d %d %d %s *\""
                    .formatted(
                            time.getMinute(),
                            time.getHour(),
                            Math.min(day.getDayOfMonth(), LAST_DAY_OF_EVERY_MONTH),
                            month);
        }
    }

    /** The hours in which jobs may start; the end is not among them. */
    record Hours(LocalTime start, int minutes) {
        static final Hours ANY = new Hours(USUAL_START, Integer.MAX_VALUE);

        static Hours ofRange(String range) {
            Matcher parts = HOURS.matcher(range.strip());
            int first = parts.matches() ? Integer.parseInt(parts.group(1)) : 0;
            int end = parts.matches() ? Math.min(24, Integer.parseInt(parts.group(2))) : 0;
            if (first >= end) {
                throw new NotCarried("write the first hour and a later one, as in 3-22");
            }
            return new Hours(LocalTime.of(first, 0), (end - first) * 60);
        }

        static Hours ofOne(String hour) {
            if (!hour.strip().matches("[01]?\\d|2[0-3]")) {
                throw new NotCarried("write an hour from 0 to 23");
            }
            return new Hours(LocalTime.of(Integer.parseInt(hour.strip()), 0), 60);
        }

        /** Anacron is started each hour, so where a delay would pass the end, an earlier start takes the job. */
        LocalTime after(int delay) {
            return start.plusMinutes(delay < minutes ? delay : delay % 60);
        }
    }

    private Anacrontab() {}

    /** Continued lines are joined, comments too, under the number of the first. */
    static List<Line> lines(TextFile file) {
        List<Line> lines = new ArrayList<>();
        List<String> texts = file.lines();
        StringBuilder joined = new StringBuilder();
        int first = 1;
        for (int number = 1; number <= texts.size(); number++) {
            String text = texts.get(number - 1);
            boolean continued = text.endsWith("\\") && number < texts.size();
            joined.append(continued ? text.substring(0, text.length() - 1) + " " : text);
            if (!continued) {
                String line = joined.toString().stripLeading();
                lines.add(new Line(first, Crontab.kind(line), line));
                joined.setLength(0);
                first = number + 1;
            }
        }
        return lines;
    }
}
