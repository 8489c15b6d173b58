package dev.croniq.crontab;

import dev.croniq.plugin.cli.Croniqfiles;
import java.time.Duration;
import java.util.Map;

/**
 * What one job line means.
 *
 * @param fields its schedule as written
 * @param env the variables that the crontab sets for it
 * @param mailsOnlyFailures cronie's {@code -n}
 */
record CronJob(
        int line,
        String fields,
        Croniqfiles.Conversion schedule,
        String user,
        CommandText text,
        Map<String, String> env,
        boolean mailsOnlyFailures,
        String description) {
    static final String DEFAULT_SHELL = "/bin/sh";
    /** Ubuntu's cron passes this on. It covers Debian's /usr/bin:/bin, and cronie's, which adds the sbin folders. */
    static final String DEFAULT_PATH =
            "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:/usr/games:/usr/local/games:/snap/bin";

    /** Empty if it is not set, which cron mostly treats alike. */
    String variable(String name) {
        return env.getOrDefault(name, "");
    }

    /** cronie ignores a delay that is no number, or longer than a day. */
    Duration randomDelay() {
        return randomDelay(variable("RANDOM_DELAY"));
    }

    static Duration randomDelay(String minutes) {
        return Duration.ofMinutes(
                minutes.matches("\\d{1,4}") && Integer.parseInt(minutes) <= 24 * 60 ? Integer.parseInt(minutes) : 0);
    }
}
