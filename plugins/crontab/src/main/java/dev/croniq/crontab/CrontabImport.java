package dev.croniq.crontab;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.crontab.Crontab.Dialect;
import dev.croniq.crontab.Crontab.Format;
import dev.croniq.crontab.Crontab.Kind;
import dev.croniq.crontab.Crontab.Line;
import dev.croniq.crontab.Detection.Choice;
import dev.croniq.crontab.JobReader.Reading;
import dev.croniq.crontab.Mails.Mail;
import dev.croniq.crontab.draft.Draft;
import dev.croniq.crontab.draft.NotCarried;
import dev.croniq.crontab.draft.Summary;
import dev.croniq.crontab.draft.Syntax;
import dev.croniq.crontab.draft.Target;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Turns crontabs into jobs, and accounts for each of their lines. */
final class CrontabImport {
    private final Draft draft;
    private final Mails mails;
    private final Timing timing;
    private final Target target;
    private final Flags flags;
    private final Summary summary;

    /** What the user said; null leaves it to detection. */
    record Flags(@Nullable Format format, @Nullable Dialect dialect, boolean userGiven) {}

    CrontabImport(Draft draft, Mails mails, Flags flags) {
        this.draft = draft;
        this.mails = mails;
        this.timing = new Timing(draft.language());
        this.target = draft.target();
        this.flags = flags;
        this.summary = draft.summary();
    }

    void add(Input input) {
        Crontab crontab = Crontab.of(input.file().small("a crontab"));
        Choice<Dialect> dialect = flags.dialect() != null
                ? new Choice<>(flags.dialect(), "--dialect")
                : input.format() != null
                        ? new Choice<>(Dialect.VIXIE, "from its place")
                        : Detection.dialect(crontab, timing);
        Choice<Format> format = flags.format() != null
                ? new Choice<>(flags.format(), "--format")
                : input.format() != null
                        ? new Choice<>(input.format(), "from its place")
                        : Detection.format(crontab, dialect.value(), flags.userGiven());
        String owner = flags.userGiven() ? target.user() : requireNonNullElse(input.owner(), target.user());
        boolean system = format.value() == Format.SYSTEM;
        summary.say("%s: %s (%s), %s dialect (%s)"
                .formatted(
                        crontab.name(),
                        system ? "system format" : "user format, run as " + owner,
                        format.reason(),
                        dialect.value().name().toLowerCase(Locale.ROOT),
                        dialect.reason()));
        crontab.warnings().forEach(warning -> summary.warn(crontab.name(), warning));
        String group = Syntax.slug(system ? requireNonNullElse(input.label(), "system") : owner);
        Reading reading = new JobReader(format.value(), dialect.value(), owner, timing).read(crontab);
        write(crontab, reading, dialect.value(), target.namespace() + ":" + group + ":");
    }

    private void write(Crontab crontab, Reading reading, Dialect dialect, String prefix) {
        int failuresBefore = summary.failures();
        int keysBefore = draft.jobs();
        Iterator<String> names = Keys.of(reading.jobs()).iterator();
        Iterator<CronJob> jobs = reading.jobs().iterator();
        draft.heading(crontab.name());
        for (Line line : crontab.lines()) {
            String place = crontab.name() + ":" + line.number();
            String fault = reading.faults().get(line.number());
            if (fault != null) {
                draft.notCarried(place, fault, line.text());
            } else if (line.kind() == Kind.JOB) {
                write(place, line, jobs.next(), draft.freeKey(prefix + names.next()), dialect);
            } else if (line.kind() == Kind.COMMENT) {
                draft.append(Summary.printable(line.text()) + "\n");
                if (line.isCommentedOutJob()) {
                    summary.warn(place, "a job that is commented out stays a comment");
                }
            } else {
                draft.append("\n");
            }
            reading.advice().getOrDefault(line.number(), List.of()).forEach(advice -> summary.warn(place, advice));
        }
        if (reading.advice().values().stream().flatMap(List::stream).anyMatch(Advice::isAboutPassword)) {
            draft.closeToOthers();
        }
        long variables = crontab.lines(Kind.VARIABLE).stream()
                .filter(line -> !reading.faults().containsKey(line.number()))
                .count();
        summary.say("  %s: %s, %s, %s, %d blank, %d not carried over"
                .formatted(
                        Summary.count(crontab.lines().size(), "line"),
                        Summary.count(draft.jobs() - keysBefore, "job"),
                        Summary.count(variables, "variable"),
                        Summary.count(crontab.lines(Kind.COMMENT).size(), "comment"),
                        crontab.lines(Kind.BLANK).size(),
                        summary.failures() - failuresBefore));
    }

    private void write(String place, Line line, CronJob job, String key, Dialect dialect) {
        try {
            draft.add(
                    Syntax.comment("Line %d: %s".formatted(line.number(), job.fields())),
                    Blocks.job(key, job, dialect, timing.queueTtl(key, job.schedule()), target));
        } catch (NotCarried fault) {
            draft.notCarried(place, fault.reason(), line.text());
            return;
        }
        summary.say("  line %d: %s".formatted(line.number(), key));
        if (dialect == Dialect.VIXIE || job.env().containsKey("MAILTO")) {
            mails.add(place, Mail.of(job.env(), job.user(), job.mailsOnlyFailures()), key);
        }
        if (dialect == Dialect.VIXIE && !job.env().containsKey("PATH")) {
            draft.sayAtEnd("Where a crontab sets no PATH, jobs get Ubuntu's, which covers those of Debian and cronie.");
        }
    }
}
