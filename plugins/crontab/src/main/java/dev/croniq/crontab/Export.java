package dev.croniq.crontab;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.crontab.Crontab.Format;
import dev.croniq.crontab.draft.NotCarried;
import dev.croniq.crontab.draft.Summary;
import dev.croniq.crontab.draft.Syntax;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.cli.Croniqfiles;
import dev.croniq.plugin.cli.Hosts;
import dev.croniq.plugin.model.Command;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.ScheduleDefinition;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes the jobs of one host as a crontab. */
final class Export {
    private final Croniqfiles language;
    private final Croniqfiles.Compiled file;
    private final Format format;
    private final ZoneId zone;
    private final Summary summary;
    private final StringBuilder text = new StringBuilder();
    private Variables variables = new Variables();

    Export(Croniqfiles language, Croniqfiles.Compiled file, Format format, ZoneId zone, Summary summary) {
        this.language = language;
        this.file = file;
        this.format = format;
        this.zone = zone;
        this.summary = summary;
    }

    /** A user that is still a placeholder may be the chosen one. */
    static Predicate<Job> chosen(@Nullable String host, @Nullable String user) {
        return job -> (host == null || hostOf(job).equals(host))
                && (user == null || userOf(job).equals(user) || userOf(job).startsWith("{"));
    }

    /** Each filter may be null. */
    String write(@Nullable String host, @Nullable String user) {
        List<Job> all = file.definitions().jobs();
        // A crontab cannot take HOME back, so the jobs that set it come last.
        List<Job> jobs = all.stream()
                .filter(chosen(host, user))
                .sorted(Comparator.comparing(job -> env(job).containsKey("HOME")))
                .toList();
        requireOne(jobs, Export::hostOf, "the jobs run on several hosts (%s); choose one with --host");
        if (format == Format.USER) {
            requireOne(jobs, Export::userOf, "the jobs run as several users (%s); choose one with --user");
        }
        if (jobs.isEmpty()) {
            throw new SetupException("no job is left to export; the hosts are [%s], and the users [%s]"
                    .formatted(distinct(all, Export::hostOf), distinct(all, Export::userOf)));
        }
        String heading =
                "%s format, for a host in the zone %s".formatted(format.name().toLowerCase(Locale.ROOT), zone.getId());
        text.append(Syntax.comment("Exported by croniq in the %s.".formatted(heading)));
        Map<String, List<ScheduleDefinition>> schedules = file.definitions().schedules().stream()
                .filter(schedule -> schedule.enabled() && !schedule.expression().equalsIgnoreCase("disabled"))
                .collect(Collectors.groupingBy(ScheduleDefinition::jobKey));
        for (Job job : jobs) {
            text.append('\n');
            try {
                write(job, schedules.getOrDefault(job.key(), List.of()));
            } catch (NotCarried fault) {
                summary.fail(job.key(), fault.reason());
                text.append(Syntax.comment("NOT CARRIED OVER: %s: %s".formatted(job.key(), fault.reason())));
            }
        }
        summary.say("Exported %d of the file's %s in the %s."
                .formatted(jobs.size() - summary.failures(), Summary.count(all.size(), "job"), heading));
        return text.toString();
    }

    private void write(Job job, List<ScheduleDefinition> schedules) {
        Command command = job.command();
        if (command == null) {
            throw new NotCarried("it has no command");
        }
        if (command.kind() == Command.Kind.HTTP) {
            throw new NotCarried("it calls a URL, and has no command");
        }
        if (schedules.isEmpty()) {
            throw new NotCarried("it has no schedule");
        }

        if (!Detection.USER_NAME.matcher(userOf(job)).matches() && format == Format.SYSTEM) {
            throw new NotCarried("cron takes a user by name only");
        }
        List<String> lost = new ArrayList<>(Losses.of(job));
        Variables changed = variables.copy();
        StringBuilder lines = new StringBuilder();
        for (ScheduleDefinition schedule : schedules) {
            Croniqfiles.CronFields times = times(schedule);
            Map<String, String> wanted = new LinkedHashMap<>(env(job));
            wanted.put("SHELL", requireNonNullElse(command.shell(), CronJob.DEFAULT_SHELL));
            if (!times.zone().getRules().equals(zone.getRules())) {
                wanted.put("CRON_TZ", times.zone().getId());
                lost.add("its zone, unless it is cronie: Debian's cron ignores CRON_TZ");
            } else if (wanted.containsKey("CRON_TZ") && !wanted.get("CRON_TZ").isEmpty()) {
                wanted.put("CRON_TZ", zone.getId());
            }
            if (schedule.spread() != null) {
                wanted.put("RANDOM_DELAY", String.valueOf(schedule.spread().toMinutes()));
                lost.add("its spread, unless it is cronie: Debian's cron ignores RANDOM_DELAY");
            }
            Variables.Change change = changed.become(wanted, userOf(job), file.secrets());
            lines.append(change.lines());
            if (job.description() != null) {
                lines.append(Syntax.comment(job.description()));
            }
            lines.append(times.fields())
                    .append(format == Format.SYSTEM ? " " + userOf(job) + " " : " ")
                    .append(new CommandText(change.prefix() + shellText(command), command.stdin())
                            .written()
                            .orElseThrow(() -> new NotCarried(
                                    "a crontab line can hold no line break, and no backslash before a %")))
                    .append('\n');
        }
        variables = changed;
        text.append(lines);
        Command masked = file.secrets().mask(command);
        if (!masked.equals(command)) {
            boolean inLine = !shellText(masked).equals(shellText(command));
            summary.warn(
                    job.key(),
                    "its secrets stand in the crontab in clear, so let nobody else read that"
                            + (inLine ? "; cron will also log the one in its command" : ""));
        }
        if (!lost.isEmpty()) {
            summary.warn(job.key(), "cron cannot express " + String.join("; ", new LinkedHashSet<>(lost)));
        }
    }

    private Croniqfiles.CronFields times(ScheduleDefinition schedule) {
        try {
            return language.toCron(schedule, zone);
        } catch (OperationException inexpressible) {
            throw new NotCarried(String.valueOf(inexpressible.getMessage()));
        }
    }

    private static String shellText(Command command) {
        String run = command.argv() == null
                ? requireNonNullElse(command.command(), "")
                : command.argv().stream().map(Syntax::shellWord).collect(Collectors.joining(" "));
        String home = command.env() == null ? null : command.env().get("HOME");
        return command.workdir() == null || command.workdir().equals(home)
                ? run
                : "cd %s || exit; %s".formatted(Syntax.shellWord(command.workdir()), run);
    }

    private static void requireOne(List<Job> jobs, Function<Job, String> property, String refusal) {
        List<Job> runnable = jobs.stream().filter(job -> job.command() != null).toList();
        if (runnable.stream().map(property).distinct().count() > 1) {
            throw new SetupException(refusal.replace("%s", distinct(runnable, property)));
        }
    }

    private static String distinct(List<Job> jobs, Function<Job, String> property) {
        return jobs.stream().map(property).distinct().sorted().collect(Collectors.joining(", "));
    }

    private static String hostOf(Job job) {
        return job.routing().require().stream()
                .filter(capability -> capability.startsWith(Hosts.CAPABILITY_PREFIX))
                .map(capability -> capability.substring(Hosts.CAPABILITY_PREFIX.length()))
                .findFirst()
                .orElse(Hosts.ANY);
    }

    /** A job with no user runs as the runner does, and an enrolled runner runs as root. */
    private static String userOf(Job job) {
        return Optional.ofNullable(job.command()).map(Command::user).orElse("root");
    }

    private static Map<String, String> env(Job job) {
        return Optional.ofNullable(job.command()).map(Command::env).orElse(Map.of());
    }
}
