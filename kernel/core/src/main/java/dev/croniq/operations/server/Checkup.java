package dev.croniq.operations.server;

import dev.croniq.croniqfile.Diagnostic;
import dev.croniq.feature.Configuration;
import dev.croniq.feature.reports.JobReport;
import dev.croniq.feature.reports.Needs;
import dev.croniq.feature.reports.RunnerProfile;
import dev.croniq.feature.reports.RunnerReport;
import dev.croniq.plugin.operations.Server;
import dev.croniq.plugin.operations.Server.Finding;
import dev.croniq.plugin.operations.Server.Severity;
import dev.croniq.plugin.store.Unreadable;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Looks over a running server for what keeps jobs from running, or soon will. */
record Checkup(
        Configuration configuration,
        List<JobReport> jobs,
        List<RunnerReport> runners,
        Server.MaintenanceView maintenance,
        boolean memoryFull,
        long deadLetters,
        List<Unreadable> unreadable,

        Optional<String> certificateProblem) {

    List<Finding> findings(List<Optional<Finding>> ofPlugins) {
        List<RunnerProfile> live = runners.stream()
                .filter(runner -> runner.status() != RunnerReport.Status.DEAD)
                .map(RunnerReport::profile)
                .toList();
        Stream<Optional<Finding>> own = Stream.of(
                Finding.of(
                        "unreadable",
                        Severity.CRITICAL,
                        "Stored records cannot be read, and are set aside",
                        "Mend or replace them, as the manual's page on operations says.",
                        unreadable.stream().map(note -> note.place() + ": " + note.cause())),
                Finding.of(
                        "memory_full",
                        Severity.CRITICAL,
                        "Memory is full, so triggers are refused and fires may be skipped",
                        "Start runners, give the job a queue_ttl, delete jobs, or raise the server's -Xmx.",
                        jobs.stream()
                                .filter(job -> memoryFull)
                                .max(Comparator.comparingInt(JobReport::waiting))
                                .map(job -> "the longest queue is that of %s, with %d waiting"
                                        .formatted(job.job().key(), job.waiting()))
                                .stream()),
                Finding.of(
                        "schedule_faults",
                        Severity.CRITICAL,
                        "Schedules cannot fire",
                        "Create the missing calendar, or change the schedule.",
                        jobs.stream()
                                .flatMap(job -> job.schedules().stream()
                                        .filter(schedule -> schedule.fault() != null)
                                        .map(schedule -> job.job().key() + ": " + schedule.fault()))),
                Finding.of(
                        "no_runner",
                        Severity.CRITICAL,
                        "Executions wait, and no live runner can take them",
                        "Start a runner that meets the need, or change the job's routing.",
                        jobs.stream()
                                .filter(job ->
                                        job.waiting() > 0 && live.stream().noneMatch(job::suits))
                                .map(job -> job.job().key() + " needs "
                                        + Needs.of(job.job()).inWords())),
                Finding.of(
                        "certificate",
                        Severity.WARNING,
                        "The server's certificate needs attention",
                        "Put a valid certificate and its key in place. They are loaded within seconds.",
                        certificateProblem.stream()),
                Finding.of(
                        "reload_failed",
                        Severity.WARNING,
                        "The Croniqfile was not reloaded",
                        "Mend the file and reload it. Until then the earlier one stays in force.",
                        configuration.failedReload().stream().map(Configuration.FailedReload::message)),
                Finding.of(
                        "maintenance",
                        Severity.WARNING,
                        "Maintenance is on, so nothing runs",
                        maintenance.held()
                                ? "Work is held, as after a restore. See croniq maintenance before you end it."
                                : "End it with croniq maintenance off.",
                        Stream.ofNullable(maintenance.activeSince())
                                .map(since -> "since %s, set by %s".formatted(since, maintenance.updatedBy())
                                        + (maintenance.note() == null ? "" : ": " + maintenance.note()))),
                Finding.of(
                        "dead_letters",
                        Severity.WARNING,
                        "Dead letters await a decision",
                        "Read them with croniq dead-letters, then replay or delete them.",
                        Stream.of(deadLetters).filter(count -> count > 0).map(count -> count + " in all")),
                Finding.of(
                        "dead_runners",
                        Severity.INFO,
                        "Runners have gone silent",
                        "Start them again, or delete those that are gone for good.",
                        runners.stream()
                                .filter(runner -> runner.status() == RunnerReport.Status.DEAD)
                                .map(runner -> runner.profile().id())),
                Finding.of(
                        "croniqfile_warnings",
                        Severity.INFO,
                        "The Croniqfile may not say what was meant",
                        "Run croniq validate for the details.",
                        configuration.current().warnings().stream().map(Diagnostic::summary)));
        return Stream.concat(own, ofPlugins.stream())
                .flatMap(Optional::stream)
                .sorted(Comparator.comparing(Finding::severity))
                .toList();
    }
}
