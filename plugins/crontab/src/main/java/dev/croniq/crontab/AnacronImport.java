package dev.croniq.crontab;

import static dev.croniq.crontab.draft.Syntax.quoted;
import static dev.croniq.crontab.draft.Syntax.value;

import dev.croniq.crontab.Anacrontab.Entry;
import dev.croniq.crontab.Anacrontab.Hours;
import dev.croniq.crontab.Crontab.Kind;
import dev.croniq.crontab.Crontab.Line;
import dev.croniq.crontab.Mails.Mail;
import dev.croniq.crontab.draft.Draft;
import dev.croniq.crontab.draft.JobBlock;
import dev.croniq.crontab.draft.NotCarried;
import dev.croniq.crontab.draft.Summary;
import dev.croniq.crontab.draft.Syntax;
import dev.croniq.crontab.draft.Target;
import dev.croniq.crontab.draft.TextFile;
import dev.croniq.plugin.model.LikelySecrets;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.runner.common.Durations;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns anacrontabs into jobs that make up for a missed run, however late, and accounts for each of their lines. */
final class AnacronImport {
    /** In a crontab, the third field is no word. */
    private static final Pattern JOB_START =
            Pattern.compile("(?:\\d++|@\\w++)[ \\t]++\\d++[ \\t]++(?![HL]\\b|LW\\b)\\p{L}[^\\s/]*+[ \\t]++[^\\d*]");

    private static final Pattern CRON_START =
            Pattern.compile("(?:[\\d*][\\d*,/-]*+[ \\t]++){3}|@\\w++[ \\t]++[^\\d\\s]");

    private final Draft draft;
    private final Mails mails;
    private final Summary summary;
    private final String user;
    private boolean hasGroup;

    AnacronImport(Draft draft, Mails mails, boolean userGiven) {
        this.draft = draft;
        this.mails = mails;
        this.summary = draft.summary();
        this.user = userGiven ? draft.target().user() : "root";
    }

    static boolean recognises(TextFile file) {
        List<String> lines = file.lines().stream().map(String::strip).toList();
        return file.name().endsWith("anacrontab")
                || (lines.stream().anyMatch(line -> JOB_START.matcher(line).lookingAt())
                        && lines.stream()
                                .noneMatch(line -> CRON_START.matcher(line).lookingAt()));
    }

    /** @param path null for standard input */
    void add(TextFile file, @Nullable Path path) {
        Crontab tab = new Crontab(file.name(), Anacrontab.lines(file), List.of());
        tab.limitVariables();
        summary.say("%s: an anacrontab, run as %s".formatted(file.name(), user));
        draft.heading(file.name());
        Map<Integer, String> faults = new HashMap<>();
        Hours hours = hours(tab, faults);
        Map<String, String> env = new LinkedHashMap<>(Map.of("SHELL", CronJob.DEFAULT_SHELL));
        env.put("PATH", CronJob.DEFAULT_PATH);
        int jobsBefore = draft.jobs();
        for (Line line : tab.lines()) {
            String place = file.name() + ":" + line.number();
            try {
                if (faults.containsKey(line.number())) {
                    throw new NotCarried(faults.get(line.number()));
                }
                switch (line.kind()) {
                    case VARIABLE -> set(place, line, env);
                    case JOB -> addJob(place, line, hours, env, path);
                    default -> keep(place, line);
                }
            } catch (NotCarried fault) {
                String reason = Secrets.of(LikelySecrets.all(line.text())).mask(fault.reason());
                faults.put(line.number(), reason);
                draft.notCarried(place, reason, line.text());
                warnOfPasswordInComment(place, line);
            }
        }
        long variables = tab.lines(Kind.VARIABLE).stream()
                .filter(line -> !faults.containsKey(line.number()))
                .count();
        summary.say("  %s: %s, %s, %s, %d continued, %d blank, %d not carried over"
                .formatted(
                        Summary.count(file.lines().size(), "line"),
                        Summary.count(draft.jobs() - jobsBefore, "job"),
                        Summary.count(variables, "variable"),
                        Summary.count(tab.lines(Kind.COMMENT).size(), "comment"),
                        file.lines().size() - tab.lines().size(),
                        tab.lines(Kind.BLANK).size(),
                        faults.size()));
        if (tab.lines(Kind.JOB).isEmpty()) {
            summary.warn(file.name(), "it holds no job");
        }
    }

    /** These two variables hold for the whole file, wherever they stand. */
    private static Hours hours(Crontab tab, Map<Integer, String> faults) {
        Hours range = Hours.ANY;
        Hours preferred = null;
        for (Line line : tab.lines(Kind.VARIABLE)) {
            Crontab.Variable variable = line.variable();
            try {
                switch (variable.name()) {
                    case "START_HOURS_RANGE" -> range = Hours.ofRange(variable.value());
                    case "PREFERRED_HOUR" -> preferred = Hours.ofOne(variable.value());
                    default -> {}
                }
            } catch (NotCarried fault) {
                faults.put(line.number(), fault.reason());
            }
        }
        return preferred == null ? range : preferred;
    }

    private void keep(String place, Line line) {
        draft.append(Summary.printable(line.text()) + "\n");
        warnOfPasswordInComment(place, line);
    }

    private void warnOfPasswordInComment(String place, Line line) {
        for (String advice : Advice.aboutComment(line.text())) {
            summary.warn(place, advice);
            draft.closeToOthers();
        }
    }

    private void set(String place, Line line, Map<String, String> env) {
        String text = asAnacronReads(place, line);
        String name = text.substring(0, text.indexOf('=')).strip();
        String written = text.substring(text.indexOf('=') + 1);
        // Croniq reads these itself, where a stray space would only do harm.
        String value = name.matches("SHELL|PATH|RANDOM_DELAY") ? written.strip() : written;
        env.put(name, value);
        if (LikelySecrets.in(name, value)) {
            draft.warnOfPassword(place, name);
        }
        if (value.matches("(?s)[ \\t\"'].*|.*[ \\t]") && !name.equals("MAILTO")) {
            summary.warn(place, "the quotes and spaces are part of the value of %s, as under anacron".formatted(name));
        }
    }

    private void addJob(String place, Line line, Hours hours, Map<String, String> env, @Nullable Path path) {
        Entry entry = Entry.of(new Line(line.number(), line.kind(), asAnacronReads(place, line)));
        Target target = draft.target();
        Optional<LocalDate> lastRun = lastRun(path, entry.name());
        String schedule = entry.schedule(
                hours.after(entry.delay()),
                lastRun.orElseGet(() -> LocalDate.now(target.timezone()).plusDays(1)));
        String group = target.namespace() + (user.equals("root") ? ":anacron" : ":anacron-" + Syntax.slug(user));
        String groupBlock = "concurrency_group %s { max_concurrent 1 }\n".formatted(value(group));
        Duration spread = CronJob.randomDelay(env.getOrDefault("RANDOM_DELAY", ""));
        JobBlock job = new JobBlock(draft.freeKey(group + ":" + Syntax.slug(entry.name())), "")
                .add(schedule)
                .add("timezone " + value(target.timezone().getId()))
                .addIf(!spread.isZero(), "spread " + Durations.format(spread))
                .addIf(target.paused(), "paused")
                .add("overlap skip")
                .add("concurrency_group " + value(group))
                .attempts(Duration.ZERO, "none")
                .runsLate(Duration.ZERO)
                .on(target)
                .runner(
                        "shell",
                        List.of(
                                "command " + quoted(entry.command()),
                                "user " + value(user),
                                "shell " + value(env.getOrDefault("SHELL", CronJob.DEFAULT_SHELL)),
                                "workdir /"),
                        env);
        draft.add(
                Syntax.comment("Line %d: %s %d".formatted(line.number(), entry.period(), entry.delay())),
                job,
                groupBlock);
        if (!hasGroup) {
            hasGroup = true;
            draft.append(Syntax.comment("Anacron runs one job at a time.") + groupBlock + "\n");
        }
        summary.say("  line %d: %s, %s".formatted(line.number(), job.key(), schedule));
        if (lastRun.isEmpty() && !entry.isDaily()) {
            summary.warn(place, "var/spool/anacron does not tell its last run, so its period is counted from tomorrow");
        }
        if (LikelySecrets.in(entry.command())) {
            draft.warnOfPassword(place, "the command holds what");
        }
        mails.add(place, Mail.of(env, user, false), job.key());
    }

    private String asAnacronReads(String place, Line line) {
        if (line.isGarbled()) {
            throw new NotCarried(TextFile.NOT_UTF8);
        }
        if (line.text().length() > Crontab.LONGEST_LINE) {
            throw new NotCarried("it is longer than the limit of 10,000 characters");
        }
        if (line.text().contains("\\")) {
            summary.warn(place, "anacron drops every backslash, and so does the import");
        }
        return line.text().replace("\\", "");
    }

    /** From anacron's record, if that was copied along with {@code etc/anacrontab}. */
    private static Optional<LocalDate> lastRun(@Nullable Path tab, String name) {
        if (tab == null || !tab.toAbsolutePath().normalize().endsWith("etc/anacrontab")) {
            return Optional.empty();
        }
        Path record = tab.toAbsolutePath().normalize().resolveSibling("../var/spool/anacron/" + name);
        if (!Files.isRegularFile(record) || !Files.isReadable(record)) {
            return Optional.empty();
        }
        try {
            return Optional.of(LocalDate.parse(TextFile.read(record).text().strip(), DateTimeFormatter.BASIC_ISO_DATE));
        } catch (DateTimeParseException neverRan) {
            return Optional.empty();
        }
    }
}
