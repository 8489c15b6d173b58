package dev.croniq.insights;

import static dev.croniq.plugin.operations.Attention.Severity.CRITICAL;
import static dev.croniq.plugin.operations.Attention.Severity.INFO;
import static dev.croniq.plugin.operations.Attention.Severity.WARNING;
import static java.util.stream.Collectors.joining;

import dev.croniq.plugin.operations.Attention;
import dev.croniq.plugin.operations.Attention.Case;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** The kinds of trouble, the gravest first. Their names, in lower case, are the ids that scripts see. */
enum Concern {
    UNREADABLE(
            CRITICAL,
            "Stored records cannot be read, and are set aside",
            "Mend or replace them, as the manual's page on operations says."),
    HELD(
            CRITICAL,
            "Work is held, as after a restore, so nothing runs",
            "See what would run with croniq maintenance, then end the hold."),
    MEMORY_FULL(
            CRITICAL,
            "Memory is full, so triggers are refused and fires may be skipped",
            "Start runners, give the job a queue_ttl, delete jobs, or raise the server's -Xmx."),
    SCHEDULE_FAULTS(CRITICAL, "Schedules cannot fire", "Create what is missing, or change the schedule."),
    MISSING_SECRETS(
            CRITICAL,
            "Jobs wait for a secret that the server lacks",
            "Give every node the value that croniq sources names. A file is read within seconds, and a variable takes a restart."),
    NO_RUNNER(
            CRITICAL,
            "No live runner can take these jobs",
            "Start a runner that meets the need, or change the job's routing. Delete a runner that is gone for good."),
    OVERDUE(CRITICAL, "Fires are overdue", "Check the server's log and load, and any schedule that is given as code."),
    FAILING(
            CRITICAL,
            "Jobs are failing",
            "Read the output with croniq logs JOB, mend the cause, and run the job again. Or pause it."),
    HOSTS_LEFT_OUT(
            CRITICAL,
            "Jobs for each host leave some hosts out",
            "Add the job to the job keys of those runners' API clients, or narrow it with require or exclude."),
    DROPPED_FIRES(
            CRITICAL,
            "Fires were dropped, and the job has not succeeded since",
            "Make them up with croniq backfill or croniq trigger, or wait for the next run."),
    OVERLONG_RUNS(
            WARNING,
            "Runs last far longer than usual",
            "Read the output with croniq logs JOB. If the run hangs, stop it with croniq cancel."),
    RETIRED_JOBS(
            WARNING,
            "Jobs have vanished from their file or code",
            "Bring them back, or delete them with croniq delete-job."),
    ALERT_CHANNELS(
            WARNING,
            "Alerts do not reach their channel",
            "Mend the channel, then try it with croniq alerts test CHANNEL."),
    RELOAD_FAILED(
            WARNING,
            "The Croniqfile was not reloaded",
            "Mend the file and reload it. Until then the earlier one stays in force."),
    SOURCE_PROBLEMS(
            WARNING, "Sources have a problem", "Mend the cause on the server, or change the source and apply it."),
    UNKNOWN_TEAMS(
            WARNING,
            "Groups of single sign-on lead to no team",
            "Mend the name in the oidc block, or create the team."),
    NODES(WARNING, "Nodes could not take over", "Mend that on each of them."),
    CERTIFICATE(
            WARNING,
            "The server's certificate needs attention",
            "Put a valid certificate and its key in place. They are loaded within seconds."),
    MAINTENANCE(WARNING, "Maintenance is on, so nothing runs", "End it with croniq maintenance off."),
    DEAD_LETTERS(
            WARNING,
            "Dead letters await a decision",
            "Read them with croniq dead-letters, then replay or delete them."),
    UNHEARD_FAILURES(
            INFO,
            "A failure of these jobs would reach nobody",
            "Add a channel to the Croniqfile's alerts block, or a rule for job_failed that covers them."),
    DEAD_RUNNERS(INFO, "Runners have gone silent", "Start them again, or delete those that are gone for good."),
    CRONIQFILE_WARNINGS(INFO, "The Croniqfile may not say what was meant", "Run croniq validate for the details.");

    private static final int MOST_IN_DETAIL = 10;

    private final Attention.Severity severity;
    private final String title;
    final String remedy;

    Concern(Attention.Severity severity, String title, String remedy) {
        this.severity = severity;
        this.title = title;
        this.remedy = remedy;
    }

    /** One case, with its kind. */
    record Found(Concern concern, Case what) {}

    Found of(Case what) {
        return new Found(this, what);
    }

    Attention.Finding finding(List<Case> cases, int limit) {
        List<Case> oldestFirst = cases.stream()
                .sorted(Comparator.comparing(Case::since, Comparator.nullsLast(Comparator.<Instant>naturalOrder())))
                .toList();
        int more = cases.size() - MOST_IN_DETAIL;
        String detail = oldestFirst.stream()
                .limit(MOST_IN_DETAIL)
                .map(one -> one.jobKey() == null ? one.detail() : one.jobKey() + ": " + one.detail())
                .collect(joining("; ", "", more > 0 ? "; and %d more".formatted(more) : ""));
        return new Attention.Finding(
                name().toLowerCase(Locale.ROOT),
                severity,
                title,
                detail,
                remedy,
                cases.size(),
                List.copyOf(oldestFirst.subList(0, Math.min(limit, cases.size()))));
    }
}
