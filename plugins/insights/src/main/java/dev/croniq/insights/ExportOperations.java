package dev.croniq.insights;

import dev.croniq.croniqfile.CroniqfileException;
import dev.croniq.croniqfile.CroniqfileLoader;
import dev.croniq.croniqfile.CroniqfileWriter;
import dev.croniq.feature.Host;
import dev.croniq.feature.reports.JobReport;
import dev.croniq.feature.reports.MaskedCommands;
import dev.croniq.plugin.model.CalendarDefinition;
import dev.croniq.plugin.model.Command;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Exports;
import dev.croniq.plugin.operations.Grant;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.runner.common.Glob;
import dev.croniq.schedule.EventSchedule;
import io.vertx.core.Future;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes only what the caller could read job by job. */
record ExportOperations(Host host) implements Exports {

    private static final Pattern WITHOUT_FALLBACK =
            Pattern.compile("\\{(?:(?:env\\.|\\$)(?<variable>\\w+)|file\\.(?<file>[^:}]+))}");

    @Override
    public Future<Exported> export(Caller caller, Choice choice) {

        return host.withJobs(
                        caller,
                        all -> all.stream().filter(job -> isChosen(job, choice)).toList())
                .compose(jobs -> calendarsOf(jobs, caller)
                        .compose(calendars -> host.offLoop(() -> write(jobs, calendars, caller))));
    }

    private static boolean isChosen(JobReport job, Choice choice) {
        return (choice.jobKey() == null
                        || Glob.matches(choice.jobKey(), job.job().key()))
                && (choice.managedBy() == null || choice.managedBy() == job.managedBy());
    }

    private Future<List<CalendarDefinition>> calendarsOf(List<JobReport> jobs, Caller caller) {
        Set<String> used = schedulesOf(jobs).stream()
                .map(ScheduleDefinition::calendar)
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
        if (used.isEmpty() || !caller.has(Scope.CALENDARS_READ)) {
            return Future.succeededFuture(List.of());
        }
        return host.operations()
                .calendars()
                .list(caller, new Operation.None())
                .map(all -> all.stream()
                        .filter(one -> used.contains(one.name()))
                        .map(one -> new CalendarDefinition(one.calendarId(), one.name(), one.timezone(), one.rules()))
                        .toList());
    }

    private Exported write(List<JobReport> reports, List<CalendarDefinition> calendars, Caller caller) {
        Secrets secrets = host.configuration().secrets();
        MaskedCommands masks = new MaskedCommands(secrets);
        Map<String, Command> commands = new HashMap<>();
        List<Job> jobs = new ArrayList<>();
        Set<String> masked = new HashSet<>();
        List<String> notes = new ArrayList<>();
        for (JobReport report : reports) {
            Job shown = masks.shownTo(caller, report.job());
            jobs.add(shown);
            if (report.job().command() != null) {
                commands.put(shown.key(), report.job().command());
            }
            Set<String> real = textsOf(report.job()).collect(Collectors.toSet());
            textsOf(shown)
                    .filter(text -> !real.contains(text) || text.equals(Secrets.MASK))
                    .forEach(masked::add);
            if (report.pause() != null && !shown.startsPaused()) {
                notes.add(shown.key() + ": its pause is no part of its definition, so on another server it would fire");
            }
        }
        Map<String, Integer> groups =
                new TreeMap<>(host.configuration().current().definitions().groups());
        groups.keySet().retainAll(jobs.stream().map(Job::group).collect(Collectors.toSet()));
        CroniqfileWriter.Written written = CroniqfileWriter.write(
                new Definitions(jobs, schedulesOf(reports), calendars, groups, List.of()),
                masked,
                (key, part) -> Optional.ofNullable(commands.get(key))
                        .map(part::of)
                        .flatMap(secrets::placeholderOf)
                        .filter(placeholder -> mayRead(caller, placeholder)));
        notes.addAll(written.notes());
        List<ScheduleDefinition> schedules = schedulesOf(reports);
        Set<String> otherCalendars = schedules.stream()
                .map(ScheduleDefinition::calendar)
                .filter(Objects::nonNull)
                .collect(Collectors.toCollection(TreeSet::new));
        calendars.forEach(one -> otherCalendars.remove(one.name()));
        Set<String> otherJobs = schedules.stream()
                .flatMap(schedule -> EventSchedule.jobsBefore(schedule).stream())
                .collect(Collectors.toCollection(TreeSet::new));
        jobs.forEach(job -> otherJobs.remove(job.key()));
        String why = caller.has(Scope.CALENDARS_READ)
                ? "you can see none of that name"
                : "it takes the scope calendars:read";
        otherCalendars.forEach(name -> notes.add("the calendar '%s' is left out, since %s".formatted(name, why)));
        otherJobs.forEach(key -> notes.add("the job '%s' is followed, and is no part of this text".formatted(key)));
        notes.addAll(faultsOf(written.text() + standIns(otherJobs, otherCalendars)));
        return new Exported(written.text(), jobs.size(), notes);
    }

    /** A source may use what is defined elsewhere, so that is no fault of the text. */
    private static String standIns(Set<String> jobs, Set<String> calendars) {
        Definitions blank = new Definitions(
                jobs.stream().map(Job::named).toList(),
                List.of(),
                calendars.stream()
                        .map(name -> new CalendarDefinition(name, name, null, ""))
                        .toList(),
                Map.of(),
                List.of());
        return CroniqfileWriter.write(blank);
    }

    /** A placeholder tells of the server's variables and files, and its fallback may be a password. */
    private static boolean mayRead(Caller caller, String placeholder) {
        Matcher plain = WITHOUT_FALLBACK.matcher(placeholder);
        return caller.has(Scope.ADMIN)
                || (plain.matches()
                        && caller.grants().stream()
                                .map(Grant.For::grant)
                                .anyMatch(grant -> plain.group("file") != null
                                        ? grant.hasFile(plain.group("file"))
                                        : grant.hasVariable(plain.group("variable"))));
    }

    /** The text has no import, so nothing is read. */
    private List<String> faultsOf(String text) {
        Path file = Path.of(CroniqfileLoader.DEFAULT_NAME);
        try {
            host.configuration()
                    .loader()
                    .with(CroniqfileLoader.Outside.UNREAD)
                    .load(file, Map.of(file.toAbsolutePath().normalize().toString(), text));
            return List.of();
        } catch (CroniqfileException e) {
            return e.errors().stream()
                    .map(error -> "line %d does not apply as it is: %s".formatted(error.line(), error.message()))
                    .toList();
        }
    }

    private static Stream<String> textsOf(Job job) {
        return Stream.concat(
                job.metadata().values().stream(),
                Stream.ofNullable(job.command()).map(Command::texts).flatMap(List::stream));
    }

    private static List<ScheduleDefinition> schedulesOf(List<JobReport> jobs) {
        return jobs.stream()
                .flatMap(job -> job.schedules().stream())
                .map(schedule -> schedule.definition().value())
                .toList();
    }
}
