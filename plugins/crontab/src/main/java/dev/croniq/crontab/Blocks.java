package dev.croniq.crontab;

import dev.croniq.crontab.Crontab.Dialect;
import dev.croniq.plugin.cli.Hosts;
import dev.croniq.runner.common.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Writes the blocks of a Croniqfile. Each job carries all its settings, so that the {@code defaults} of the file that
 * imports this one change nothing.
 */
final class Blocks {
    private static final Pattern BARE = Pattern.compile("[\\w:/*.+@-]++");

    private Blocks() {}

    /** Who is mailed, and when. */
    record Mail(String to, String from, boolean onlyFailures) {
        static Mail of(CronJob job) {
            return new Mail(job.mailTo(), job.variable("MAILFROM"), job.mailsOnlyFailures());
        }
    }

    static String job(String key, CronJob job, Dialect dialect, Duration queueTtl, Target target) {
        List<String> lines = new ArrayList<>();
        lines.add("job %s {".formatted(value(key)));
        if (!job.description().isEmpty()) {
            lines.add("description " + quoted(job.description()));
        }
        lines.add(job.schedule().schedule() + (job.schedule().daysBoth() ? " { days both }" : ""));
        String zone = job.variable("CRON_TZ");
        lines.add("timezone " + value(zone.isEmpty() ? target.timezone().getId() : zone));
        if (!job.randomDelay().isZero() && !job.schedule().schedule().equals(Timing.ON_BOOT)) {
            lines.add("spread " + Durations.format(job.randomDelay()));
        }
        if (target.paused()) {
            lines.add("paused");
        }
        if (dialect == Dialect.SUPERCRONIC) {
            lines.add("overlap skip");
        }
        lines.addAll(List.of("timeout none", "retry none", "dead_letter { enabled false }", "catch_up latest"));
        lines.add("catch_up_within " + Durations.format(queueTtl));
        lines.add("queue_ttl " + Durations.format(queueTtl));
        if (target.host() != null) {
            lines.add("runner { require %s }".formatted(value(Hosts.CAPABILITY_PREFIX + target.host())));
        }
        lines.addAll(command(job, dialect));
        lines.add("}\n");
        return String.join("\n", lines);
    }

    /** Named after its first job, which makes the name unique among the outputs of several imports. The default rule is off, or it would mail the failures of other people's jobs. */
    static String alerts(Mail mail, List<String> keys) {
        return """
                alerts {
                channel %1$s {
                email %2$s%3$s
                default_rule off
                }
                rule %1$s {
                when %4$s
                job_key %5$s
                channels %1$s
                }
                }
                """.formatted(
                        quoted("mail:" + keys.get(0)),
                        quoted(mail.to()),
                        mail.from().isEmpty() ? "" : "\nfrom " + quoted(mail.from()),
                        mail.onlyFailures() ? "job_failed" : "job_output",
                        keys.stream().map(Blocks::value).collect(Collectors.joining(" ")));
    }

    static String comment(String text) {
        return "# " + Summary.printable(text) + "\n";
    }

    private static List<String> command(CronJob job, Dialect dialect) {
        List<String> lines = new ArrayList<>();
        lines.add("runner shell {");
        lines.add("command " + quoted(job.text().command()));
        if (job.text().stdin() != null) {
            lines.add("stdin " + quoted(job.text().stdin()));
        }
        lines.add("user " + value(job.user()));
        if (!job.variable("SHELL").isEmpty()) {
            lines.add("shell " + value(job.variable("SHELL")));
        }
        if (!job.variable("HOME").isEmpty()) {
            lines.add("workdir " + value(job.variable("HOME")));
        }
        Map<String, String> env = new LinkedHashMap<>();
        // Otherwise the job would inherit the runner's, as it does under the other dialects.
        if (dialect == Dialect.VIXIE) {
            env.put("SHELL", CronJob.DEFAULT_SHELL);
            env.put("PATH", CronJob.DEFAULT_PATH);
        }
        env.putAll(job.env());
        if (!env.isEmpty()) {
            lines.add("env {");
            env.forEach((name, text) -> lines.add(value(name) + " " + value(text)));
            lines.add("}");
        }
        lines.add("}");
        return lines;
    }

    private static String value(String text) {
        return BARE.matcher(text).matches() ? text : quoted(text);
    }

    /** Inside quotes, a placeholder is plain text. */
    private static String quoted(String text) {
        return '"'
                + text.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                        .replace("\t", "\\t")
                + '"';
    }
}
