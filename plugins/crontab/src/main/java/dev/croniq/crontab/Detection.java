package dev.croniq.crontab;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.crontab.Crontab.Dialect;
import dev.croniq.crontab.Crontab.Format;
import dev.croniq.crontab.Crontab.Kind;
import dev.croniq.crontab.Crontab.Line;
import dev.croniq.plugin.SetupException;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells a crontab's dialect and format from its text, and asks for the flag where the text does not tell. */
final class Detection {
    static final Pattern USER_NAME = Pattern.compile("[A-Za-z_][\\w.@-]*+\\$?(?::[\\w.-]++)?");

    /** Accounts that no program is named after, as {@code backup} or {@code mail} may be. */
    private static final Set<String> USERS =
            Set.of("root", "nobody", "daemon", "www-data", "www", "wwwrun", "apache", "postgres", "ubuntu", "ec2-user");

    /** Words that start commands and name no account. */
    private static final Pattern PROGRAM =
            Pattern.compile("cd|test|if|for|while|echo|printf|source|exec|command|export|env"
                    + "|sh|bash|zsh|sudo|su|nice|ionice|nohup|flock|timeout|sleep|chronic|find|rm|cp|mv|mkdir|touch|cat|date"
                    + "|tar|rsync|curl|wget|ssh|make|run-parts|systemctl|service|pg_dump|psql|mysqldump|sqlite3|npm|bundle"
                    + "|(?:php|python|perl|ruby|java)[\\d.]*+|.*\\.(?:sh|py|pl|php|rb)");

    /** What only a shell can run, and so is no program's argument. */
    private static final Pattern SHELL_START = Pattern.compile("(?:if|cd|\\[|\\{)[ \\t]");

    /** @param reason for the summary */
    record Choice<T>(T value, String reason) {}

    private Detection() {}

    static Choice<Dialect> dialect(Crontab crontab, Timing timing) {
        Line unclear = null;
        for (Line line : crontab.lines(Kind.JOB)) {
            List<String> fields = JobLine.tried(line.text(), Dialect.SUPERCRONIC)
                    .map(JobLine::fields)
                    .orElse(List.of());
            if (fields.size() <= JobLine.FIELDS) {
                continue;
            }
            boolean withYear = timing.isValid(fields, Dialect.SUPERCRONIC);
            boolean withSeconds = fields.size() == 6 && timing.isValid(fields, Dialect.SECONDS);
            // One stray field among Linux lines is a slip, and must not change how the others are read.
            if (withYear && !withSeconds && (fields.size() == 7 || !showsLinuxHabits(crontab))) {
                return new Choice<>(Dialect.SUPERCRONIC, "line %d ends in a year".formatted(line.number()));
            }
            if (unclear == null && (withYear || withSeconds)) {
                unclear = line;
            }
        }
        if (unclear != null) {
            throw new SetupException(("%s:%d has six time fields; give --dialect supercronic if the last is a year,"
                            + " --dialect seconds if the first is seconds, or --dialect vixie if it is a slip")
                    .formatted(crontab.name(), unclear.number()));
        }
        return new Choice<>(Dialect.VIXIE, "no line has more than five time fields");
    }

    /** @param userGiven whether {@code --user} suggests a user's crontab */
    static Choice<Format> format(Crontab crontab, Dialect dialect, boolean userGiven) {
        Line withUser = null;
        Line withoutUser = null;
        Line unclear = null;
        for (Line line : crontab.lines(Kind.JOB)) {
            JobLine job = JobLine.tried(line.text(), dialect).orElse(null);
            if (job == null || job.hasFurtherField()) {
                continue;
            }
            if (startsWithCommand(job)) {
                withoutUser = requireNonNullElse(withoutUser, line);
            } else if (USERS.contains(job.firstWord())
                    || SHELL_START.matcher(job.afterFirstWord()).lookingAt()) {
                withUser = requireNonNullElse(withUser, line);
            } else {
                unclear = requireNonNullElse(unclear, line);
            }
        }
        if (withUser != null && withoutUser != null) {
            throw askForFormat("%s: line %d seems to name a user, but line %d does not"
                    .formatted(crontab.name(), withUser.number(), withoutUser.number()));
        }
        if (withUser != null) {
            return new Choice<>(Format.SYSTEM, "line %d names a user".formatted(withUser.number()));
        }
        if (withoutUser != null) {
            return new Choice<>(Format.USER, "line %d names no user".formatted(withoutUser.number()));
        }
        if (unclear != null && !userGiven) {
            throw askForFormat("%s:%d: '%s' may be a user or a program"
                    .formatted(
                            crontab.name(),
                            unclear.number(),
                            JobLine.of(unclear.text(), dialect).firstWord()));
        }
        return new Choice<>(Format.USER, userGiven ? "--user is given" : "no line names a user");
    }

    static boolean startsWithCommand(JobLine job) {
        return !USER_NAME.matcher(job.firstWord()).matches()
                || PROGRAM.matcher(job.firstWord()).matches()
                || job.afterFirstWord().matches("(?s)|(?:[|&;#]|-(?!n[ \\t])).*");
    }

    private static boolean showsLinuxHabits(Crontab crontab) {
        return crontab.lines().stream().anyMatch(line -> line.text().matches("MAILTO.*|@reboot.*|.*\\\\%.*"));
    }

    private static SetupException askForFormat(String doubt) {
        return new SetupException(doubt + "; give --format system if a user follows the time fields, or --format user");
    }
}
