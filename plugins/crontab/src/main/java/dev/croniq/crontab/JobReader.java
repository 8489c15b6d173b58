package dev.croniq.crontab;

import dev.croniq.crontab.Crontab.Dialect;
import dev.croniq.crontab.Crontab.Format;
import dev.croniq.crontab.Crontab.Kind;
import dev.croniq.crontab.Crontab.Line;
import dev.croniq.crontab.Crontab.Variable;
import dev.croniq.crontab.draft.NotCarried;
import dev.croniq.crontab.draft.TextFile;
import dev.croniq.plugin.cli.Croniqfiles;
import dev.croniq.plugin.model.LikelySecrets;
import dev.croniq.plugin.model.Secrets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads one crontab from top to bottom, as cron does. */
final class JobReader {
    private static final Pattern QUIET = Pattern.compile("-n[ \\t]++");
    private static final String NO_USERS = "; if this file names no users, give --format user";

    private final Format format;
    private final Dialect dialect;
    private final String owner;
    private final Timing timing;
    private final List<CronJob> jobs = new ArrayList<>();
    private final Map<Integer, String> faults = new HashMap<>();
    private final Map<Integer, List<String>> advice = new HashMap<>();
    private final Map<String, String> env = new LinkedHashMap<>();
    private final List<Line> comments = new ArrayList<>();

    /** Both maps go by line number. */
    record Reading(List<CronJob> jobs, Map<Integer, String> faults, Map<Integer, List<String>> advice) {}

    JobReader(Format format, Dialect dialect, String owner, Timing timing) {
        this.format = format;
        this.dialect = dialect;
        this.owner = owner;
        this.timing = timing;
    }

    Reading read(Crontab crontab) {
        if (dialect == Dialect.SUPERCRONIC) {
            crontab.lines(Kind.VARIABLE)
                    .forEach(line ->
                            env.put(line.variable().name(), line.variable().value()));
        }
        for (Line line : crontab.lines()) {
            try {
                read(line);
            } catch (NotCarried fault) {
                // The reason may quote a word of the line.
                faults.put(
                        line.number(),
                        Secrets.of(LikelySecrets.all(line.text())).mask(fault.reason()));
            }
            if (line.kind() == Kind.COMMENT || faults.containsKey(line.number())) {
                advice.put(line.number(), Advice.aboutComment(line.text()));
            }
            if (line.kind() == Kind.COMMENT && !line.isCommentedOutJob() && !line.isLegend()) {
                comments.add(line);
            } else {
                comments.clear();
            }
        }
        return new Reading(jobs, faults, advice);
    }

    private void read(Line line) {
        if (line.kind() == Kind.VARIABLE) {
            Variable variable = line.variable();
            if (dialect != Dialect.SUPERCRONIC) {
                env.put(variable.name(), variable.value());
            }
            requireUtf8(line);
            advice.put(line.number(), Advice.about(variable, dialect));
        } else if (line.kind() == Kind.JOB) {
            requireUtf8(line);
            jobs.add(job(line));
        }
    }

    private CronJob job(Line line) {
        JobLine cut = JobLine.of(line.text(), dialect);
        Croniqfiles.Conversion schedule = timing.convert(cut.fields(), dialect);
        if (cut.hasFurtherField()) {
            throw new NotCarried(
                    "'%s' stands where the command should; is it a time field too many?".formatted(cut.firstWord()));
        }
        String user = owner;
        String written = cut.rest();
        if (format == Format.SYSTEM) {
            user = cut.firstWord();
            written = cut.afterFirstWord();
            if (!Detection.USER_NAME.matcher(user).matches() || written.isEmpty()) {
                throw new NotCarried(
                        "in a system crontab, a user and then a command follow the time fields" + NO_USERS);
            }
        }
        Matcher quiet = QUIET.matcher(written);
        boolean onlyFailures = quiet.lookingAt();
        written = written.substring(onlyFailures ? quiet.end() : 0);
        CommandText text = dialect == Dialect.VIXIE ? CommandText.read(written) : new CommandText(written, null);
        if (text.command().isBlank()) {
            throw new NotCarried("it has no command");
        }
        if (env.toString().indexOf('\uFFFD') >= 0) {
            throw new NotCarried("one of its variables is not UTF-8");
        }
        String fields = String.join(" ", cut.fields());
        List<String> remarks = new ArrayList<>(Advice.about(written, text, env.getOrDefault("SHELL", ""), dialect));
        remarks.addAll(schedule.warnings());
        if (dialect == Dialect.VIXIE && fields.matches("@every.*|.*(?:[?#]|\\bLW?\\b|\\d[LW]).*")) {
            remarks.add("Linux cron does not know this schedule, so the job may never have run; here it will");
        }
        if (format == Format.SYSTEM && Detection.startsWithCommand(cut)) {
            remarks.add("'%s' is taken for the user, as cron takes it, but looks like a program".formatted(user)
                    + NO_USERS);
        }
        advice.put(line.number(), remarks);
        return new CronJob(
                line.number(), fields, schedule, user, text, new LinkedHashMap<>(env), onlyFailures, description());
    }

    private String description() {
        return comments.stream()
                .map(Line::comment)
                .filter(comment -> comment.codePoints().anyMatch(Character::isLetterOrDigit))
                .collect(Collectors.joining(" "));
    }

    private static void requireUtf8(Line line) {
        if (line.isGarbled()) {
            throw new NotCarried(TextFile.NOT_UTF8);
        }
    }
}
