package dev.croniq.operations.server;

import dev.croniq.croniqfile.Diagnostic;
import dev.croniq.feature.Configuration;
import dev.croniq.feature.reports.JobReport;
import dev.croniq.feature.reports.Needs;
import dev.croniq.feature.reports.RunnerProfile;
import dev.croniq.feature.reports.RunnerReport;
import dev.croniq.plugin.operations.Alerts;
import dev.croniq.plugin.operations.Server;
import dev.croniq.plugin.operations.Server.Finding;
import dev.croniq.plugin.operations.Server.Severity;
import dev.croniq.plugin.store.Unreadable;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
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
        List<Alerts.ChannelView> alertChannels,
        Optional<String> certificateProblem) {
    private static final int MOST_NAMED = 10;

    List<Finding> findings() {
        List<RunnerProfile> live = runners.stream()
                .filter(runner -> runner.status() != RunnerReport.Status.DEAD)
                .map(RunnerReport::profile)
                .toList();
        return Stream.of(
                        finding(
                                "unreadable",
                                Severity.CRITICAL,
                                "Stored records cannot be read, and are set aside",
                                "Mend or replace them, as the manual's page on operations says.",
                                unreadable.stream().map(note -> note.place() + ": " + note.cause())),
                        finding(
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
                        finding(
                                "schedule_faults",
                                Severity.CRITICAL,
                                "Schedules cannot fire",
                                "Create the missing calendar, or change the schedule.",
                                jobs.stream()
                                        .flatMap(job -> job.schedules().stream()
                                                .filter(schedule -> schedule.fault() != null)
                                                .map(schedule -> job.job().key() + ": " + schedule.fault()))),
                        finding(
                                "no_runner",
                                Severity.CRITICAL,
                                "Executions wait, and no live runner can take them",
                                "Start a runner that meets the need, or change the job's routing.",
                                jobs.stream()
                                        .filter(job -> job.waiting() > 0
                                                && live.stream().noneMatch(job::suits))
                                        .map(job -> job.job().key() + " needs "
                                                + Needs.of(job.job()).inWords())),
                        finding(
                                "alert_channels",
                                Severity.WARNING,
                                "Alerts do not reach their channel",
                                "Mend the channel, then try it with croniq alerts test CHANNEL.",
                                alertChannels.stream()
                                        .filter(channel -> channel.problem() != null)
                                        .map(channel -> channel.name() + ": " + channel.problem())),
                        finding(
                                "certificate",
                                Severity.WARNING,
                                "The server's certificate needs attention",
                                "Put a valid certificate and its key in place. They are loaded within seconds.",
                                certificateProblem.stream()),
                        finding(
                                "reload_failed",
                                Severity.WARNING,
                                "The Croniqfile was not reloaded",
                                "Mend the file and reload it. Until then the earlier one stays in force.",
                                configuration.failedReload().stream().map(Configuration.FailedReload::message)),
                        finding(
                                "maintenance",
                                Severity.WARNING,
                                "Maintenance is on, so nothing runs",
                                maintenance.held()
                                        ? "Work is held, as after a restore. See croniq maintenance before you end it."
                                        : "End it with croniq maintenance off.",
                                Stream.ofNullable(maintenance.activeSince())
                                        .map(since -> "since %s, set by %s".formatted(since, maintenance.updatedBy())
                                                + (maintenance.note() == null ? "" : ": " + maintenance.note()))),
                        finding(
                                "dead_letters",
                                Severity.WARNING,
                                "Dead letters await a decision",
                                "Read them with croniq dead-letters, then replay or delete them.",
                                Stream.of(deadLetters)
                                        .filter(count -> count > 0)
                                        .map(count -> count + " in all")),
                        finding(
                                "dead_runners",
                                Severity.INFO,
                                "Runners have gone silent",
                                "Start them again, or delete those that are gone for good.",
                                runners.stream()
                                        .filter(runner -> runner.status() == RunnerReport.Status.DEAD)
                                        .map(runner -> runner.profile().id())),
                        finding(
                                "croniqfile_warnings",
                                Severity.INFO,
                                "The Croniqfile may not say what was meant",
                                "Run croniq validate for the details.",
                                configuration.current().warnings().stream().map(Diagnostic::summary)))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<Finding> finding(
            String id, Severity severity, String title, String remedy, Stream<String> cases) {
        List<String> all = cases.sorted().toList();
        String detail = all.stream().limit(MOST_NAMED).collect(Collectors.joining("; "))
                + (all.size() > MOST_NAMED ? "; and %d more".formatted(all.size() - MOST_NAMED) : "");
        return all.isEmpty() ? Optional.empty() : Optional.of(new Finding(id, severity, title, detail, remedy));
    }
}
