package dev.croniq.crontab;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.crontab.Blocks.Mail;
import dev.croniq.crontab.Crontab.Dialect;
import dev.croniq.crontab.Crontab.Format;
import dev.croniq.crontab.Crontab.Kind;
import dev.croniq.crontab.Crontab.Line;
import dev.croniq.crontab.Detection.Choice;
import dev.croniq.crontab.JobReader.Reading;
import dev.croniq.plugin.cli.Croniqfiles;
import dev.croniq.plugin.model.LikelySecrets;
import dev.croniq.plugin.operations.Language;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns crontabs into one Croniqfile, and accounts for each of their lines. */
final class Migration {
    private final Croniqfiles language;
    private final Timing timing;
    private final Target target;
    private final Flags flags;
    private final Summary summary;
    private final StringBuilder text = new StringBuilder();
    private final Set<String> keys = new HashSet<>();
    private final Map<Mail, List<String>> mails = new LinkedHashMap<>();

    private boolean holdsPassword;
    private boolean widensPath;

    /** What the user said; null leaves it to detection. */
    record Flags(@Nullable Format format, @Nullable Dialect dialect, boolean userGiven) {}

    Migration(Croniqfiles language, Target target, Flags flags, Summary summary) {
        this.language = language;
        this.timing = new Timing(language);
        this.target = target;
        this.flags = flags;
        this.summary = summary;
    }

    void add(Input input) {
        Crontab crontab = input.crontab();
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
        String group = Keys.slug(system ? requireNonNullElse(input.label(), "system") : owner);
        Reading reading = new JobReader(format.value(), dialect.value(), owner, timing).read(crontab);
        write(crontab, reading, dialect.value(), target.namespace() + ":" + group + ":");
    }

    boolean holdsPassword() {
        return holdsPassword;
    }

    /** The Croniqfile, laid out. */
    String finish() {
        mails.forEach((mail, mailed) -> text.append('\n').append(Blocks.alerts(mail, mailed)));
        String where = "%s, in the zone %s%s"
                .formatted(
                        target.host() == null ? "for any host" : "for the host " + target.host(),
                        target.timezone().getId(),
                        target.paused() ? ", paused" : "");
        summary.say("Imported %s %s.".formatted(Summary.count(keys.size(), "job"), where));
        if (widensPath) {
            summary.say("Where a crontab sets no PATH, jobs get Ubuntu's, which covers those of Debian and cronie.");
        }
        if (!mails.isEmpty()) {
            summary.say("Output is mailed as under cron, once the server has an smtp block.");
        }
        if (summary.failures() > 0) {
            summary.say("NOT CARRIED OVER: %s, kept as comments.".formatted(Summary.count(summary.failures(), "line")));
        }
        return language.format(Blocks.comment("Imported by croniq migrate %s.".formatted(where)) + text);
    }

    private void write(Crontab crontab, Reading reading, Dialect dialect, String prefix) {
        int failuresBefore = summary.failures();
        int keysBefore = keys.size();
        Iterator<String> names = Keys.of(reading.jobs()).iterator();
        Iterator<CronJob> jobs = reading.jobs().iterator();
        text.append('\n').append(Blocks.comment("From " + crontab.name())).append('\n');
        for (Line line : crontab.lines()) {
            String place = crontab.name() + ":" + line.number();
            String fault = reading.faults().get(line.number());
            if (fault != null) {
                keep(place, line, fault);
            } else if (line.kind() == Kind.JOB) {
                write(place, line, jobs.next(), free(prefix + names.next()), dialect);
            } else if (line.kind() == Kind.COMMENT) {
                text.append(Summary.printable(line.text())).append('\n');
                if (line.isCommentedOutJob()) {
                    summary.warn(place, "a job that is commented out stays a comment");
                }
            } else {
                text.append('\n');
            }
            reading.advice().getOrDefault(line.number(), List.of()).forEach(advice -> summary.warn(place, advice));
        }
        holdsPassword |=
                reading.advice().values().stream().flatMap(List::stream).anyMatch(Advice::isAboutPassword);
        long variables = crontab.lines(Kind.VARIABLE).stream()
                .filter(line -> !reading.faults().containsKey(line.number()))
                .count();
        summary.say("  %s: %s, %s, %s, %d blank, %d not carried over"
                .formatted(
                        Summary.count(crontab.lines().size(), "line"),
                        Summary.count(keys.size() - keysBefore, "job"),
                        Summary.count(variables, "variable"),
                        Summary.count(crontab.lines(Kind.COMMENT).size(), "comment"),
                        crontab.lines(Kind.BLANK).size(),
                        summary.failures() - failuresBefore));
    }

    private void write(String place, Line line, CronJob job, String key, Dialect dialect) {
        String block = Blocks.job(key, job, dialect, timing.queueTtl(key, job.schedule()), target);
        Optional<String> fault = firstError(block);
        if (fault.isPresent()) {
            keep(place, line, fault.get());
            return;
        }
        keys.add(key);

        text.append(Blocks.comment("Line %d: %s".formatted(line.number(), job.fields())))
                .append(block)
                .append('\n');
        summary.say("  line %d: %s".formatted(line.number(), key));
        Mail mail = Mail.of(job);
        if (!mail.to().isEmpty() && (dialect == Dialect.VIXIE || job.env().containsKey("MAILTO"))) {
            mail(place, mail, key);
        }
        widensPath |= dialect == Dialect.VIXIE && !job.env().containsKey("PATH");
    }

    /** Cron runs a job whose mail it cannot send, so a faulty address costs the mail alone. */
    private void mail(String place, Mail mail, String key) {
        Optional<String> fault =
                mails.containsKey(mail) ? Optional.empty() : firstError(Blocks.alerts(mail, List.of(key)));
        if (fault.isEmpty()) {
            mails.computeIfAbsent(mail, same -> new ArrayList<>()).add(key);
        } else {
            summary.warn(
                    place,
                    "its output is mailed to nobody (%s); mend %s"
                            .formatted(
                                    LikelySecrets.mask(fault.get()),
                                    mail.from().isEmpty() ? "MAILTO" : "MAILTO or MAILFROM"));
        }
    }

    private Optional<String> firstError(String block) {
        return language.validate(block).stream().findFirst().map(Language.Remark::message);
    }

    private void keep(String place, Line line, String reason) {
        summary.fail(place, reason);
        text.append(Blocks.comment("NOT CARRIED OVER: %s: %s".formatted(place, reason)))
                .append(Blocks.comment(line.text()))
                .append('\n');
    }

    /** Two files may have one name, or one owner. */
    private String free(String key) {
        String free = key;
        for (int copy = 2; keys.contains(free); copy++) {
            free = key + "-" + copy;
        }
        return free;
    }
}
