package dev.croniq.crontab;

import static dev.croniq.crontab.draft.Syntax.quoted;
import static dev.croniq.crontab.draft.Syntax.value;

import dev.croniq.crontab.Crontab.Dialect;
import dev.croniq.crontab.draft.JobBlock;
import dev.croniq.crontab.draft.Target;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes a line of a crontab as a job. */
final class Blocks {
    private Blocks() {}

    static JobBlock job(String key, CronJob job, Dialect dialect, Duration queueTtl, Target target) {
        JobBlock block = new JobBlock(key, job.description());
        block.add(job.schedule().schedule() + (job.schedule().daysBoth() ? " { days both }" : ""));
        String zone = job.variable("CRON_TZ");
        block.add("timezone " + value(zone.isEmpty() ? target.timezone().getId() : zone));
        if (!job.randomDelay().isZero() && !job.schedule().schedule().equals(Timing.ON_BOOT)) {
            block.add("spread", job.randomDelay());
        }
        block.addIf(target.paused(), "paused").addIf(dialect == Dialect.SUPERCRONIC, "overlap skip");
        block.attempts(Duration.ZERO, "none").runsLate(queueTtl).on(target);
        return block.runner("shell", command(job), env(job, dialect));
    }

    private static List<String> command(CronJob job) {
        List<String> lines = new ArrayList<>();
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
        return lines;
    }

    private static Map<String, String> env(CronJob job, Dialect dialect) {
        Map<String, String> env = new LinkedHashMap<>();
        // Otherwise the job would inherit the runner's, as it does under the other dialects.
        if (dialect == Dialect.VIXIE) {
            env.put("SHELL", CronJob.DEFAULT_SHELL);
            env.put("PATH", CronJob.DEFAULT_PATH);
        }
        env.putAll(job.env());
        return env;
    }
}
