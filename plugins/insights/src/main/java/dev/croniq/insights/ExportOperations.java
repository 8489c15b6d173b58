package dev.croniq.insights;

import dev.croniq.croniqfile.CroniqfileException;
import dev.croniq.croniqfile.CroniqfileLoader;
import dev.croniq.croniqfile.CroniqfileWriter;
import dev.croniq.feature.Host;
import dev.croniq.feature.reports.JobReport;
import dev.croniq.feature.reports.JobViews;
import dev.croniq.feature.reports.MaskedCommands;
import dev.croniq.plugin.model.CalendarDefinition;
import dev.croniq.plugin.model.Command;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Exports;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.runner.common.Glob;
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
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes only what the caller could read job by job. */
record ExportOperations(Host host) implements Exports {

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
                && (choice.managedBy() == null || choice.managedBy() == JobViews.managedBy(job.definition()));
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
            // A placeholder tells of the server's variables and files, and its fallback may be a password.
            if (caller.has(Scope.ADMIN) && report.job().command() != null) {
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
                (key, part) ->
                        Optional.ofNullable(commands.get(key)).map(part::of).flatMap(secrets::placeholderOf));
        notes.addAll(written.notes());
        if (!caller.has(Scope.CALENDARS_READ)
                && schedulesOf(reports).stream().anyMatch(one -> one.calendar() != null)) {
            notes.add("the calendars are left out, since they take the scope calendars:read");
        }
        notes.addAll(faultsOf(written.text()));
        return new Exported(written.text(), jobs.size(), notes);
    }

    /** Such as a step whose earlier job was not chosen. The text has no import, so nothing is read. */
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
