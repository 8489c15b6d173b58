package dev.croniq.mcp;

import static dev.croniq.mcp.Tool.Effect.ADDS;
import static dev.croniq.mcp.Tool.Effect.RUNS;
import static java.util.Objects.requireNonNull;

import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Executions;
import dev.croniq.plugin.operations.Executions.ExecutionView;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.operations.Operation.None;
import dev.croniq.plugin.operations.Operations;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.plugin.operations.Server;
import dev.croniq.runner.common.Glob;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The operations that are offered as tools. A ping URL is a credential, so none of them shows one. */
final class Tools {
    /** A line has a tool's name, its operation, and what the model reads. */
    private static final String OFFERED = """
            needs_attention      Attention.list        All that is wrong now, the gravest first, with since when and what to do: failing jobs, missing runners, dropped fires and more. Ask this first about health.
            list_jobs            Jobs.states           The jobs, with their status and their last and next fire. Each filter narrows the list; job_key may be a glob.
            get_job              Jobs.get              One job's settings and schedules, and how many of its executions wait or run.
            create_job           Jobs.create           Creates a job for runners that have a handler for its key. It cannot define a command. It is made with all its schedules, or not at all.
            update_job           Jobs.update           Changes the given settings; null restores a default. Give schedules only to replace them all, with the trigger_id of each that stays. A job of the Croniqfile can only be changed there.
            list_job_revisions   JobRevisions.list     Who changed a job and when, newest first, each with the job as Croniqfile text before and after. Ask this when a job has begun to fail.
            rename_job           Jobs.rename           Gives a job another key, with its history, state and runs. Runners and triggers must then use the new key. A job of the Croniqfile is renamed there, with renamed_from.
            delete_job           Jobs.delete           Deletes a job, a retired one too, with its schedules and waiting runs. Its history stays. It takes force if other jobs run after it.
            list_retired_jobs    Jobs.retired          Jobs that vanished from their file or code. Their waiting runs are held for a week, in case they return.
            activate_job         Jobs.activate         Resumes a paused job, now or at the given time. Fires missed meanwhile are not made up.
            deactivate_job       Jobs.deactivate       Pauses a job: its schedules stop firing. Give a reason, for whoever finds it paused.
            validate_croniqfile  Language.validate     Checks the text of a Croniqfile, and gives each error with its line and a suggestion. It applies nothing, and reads no import or variable.
            list_sources         JobSources.list       The Croniqfiles that were applied to the server, each with its latest version and any problem.
            plan_source          JobSources.plan       What applying files as a source would change, field by field, and how fires would move. It applies nothing. Commands and placeholders take the key's own grant.
            export_croniqfile    Exports.export        The jobs as the text of a Croniqfile; job_key may be a glob. Placeholders stand for hidden values.
            list_schedules       Schedules.list        The schedules of one job, or of all.
            get_schedule         Schedules.get         One schedule, in words and with its next fire.
            create_schedule      Schedules.create      Adds a schedule to a job. Try it with preview_schedule first.
            update_schedule      Schedules.update      Changes the given fields of a schedule; an empty text clears one.
            delete_schedule      Schedules.delete      Deletes a schedule. Its job stays.
            preview_schedule     Language.preview      Says what a schedule means and when it would fire next. It saves nothing.
            dashboard_forecast   Insights.forecast     Which jobs fire in the time ahead: by default the next 60 minutes, in buckets of 5.
            list_calendars       Calendars.list        The calendars, which say on which days schedules may fire.
            get_calendar         Calendars.get         One calendar and its rules.
            create_calendar      Calendars.create      Creates a calendar, which schedules can then name.
            update_calendar      Calendars.update      Changes a calendar. The schedules that use it follow at once.
            delete_calendar      Calendars.delete      Deletes a calendar. It takes force if schedules use it, and they then stop firing.
            queue_status         Executions.list       How much waits and runs, how many runners there are, and the newest waiting executions.
            list_executions      Executions.list       Executions, newest first, with their results. The state claimed means running.
            get_execution        Executions.get        One execution. It can wait for the result.
            get_execution_logs   Executions.logs       What an execution wrote, oldest line first. With search, only the lines that hold that text, in any case.
            get_log_status       Executions.logStatus  How long an execution's log is, what it lacks, and its current progress. To read its end, start a little before last_seq.
            job_trigger          Triggers.trigger      Runs a job once, apart from its schedule. get_execution gives the result.
            enqueue_job          Triggers.trigger      Like job_trigger. Repeating an execution_id runs nothing more; use the id in the result for other tools.
            cancel_execution     Executions.cancel     Cancels an execution that waits, or tells its runner to stop it.
            put_task             Tasks.put             Runs a job once under an id of your own, or changes the task that waits under it; what is left out stays. One that runs or has ended gets a new run, unless move_only is set.
            get_task             Tasks.get             The newest attempt of a task, by its job and id.
            cancel_task          Tasks.cancel          Cancels a task that waits or runs.
            list_notes           Notes.list            What people wrote about jobs and runs, newest first. Read a job's notes before you look into its failures.
            add_note             Notes.create          Leaves a note on a job or, with execution_id, on one of its runs. The kind ack says that it was looked at, and needs no body.
            delete_note          Notes.delete          Deletes a note of your own.
            get_job_trend        Trends.ofJob          How many of a job's attempts succeeded and how late they started, by the hour or the day. The default is 30 days.
            explain_job          Explanations.explain  Why a job did or did not run, at the given time or at its last planned one, and what to do next. Ask this first when a run is missing.
            get_chain            Chains.steps          The steps of the chain that a job is in, and what each waits for. create_schedule adds one: 'after JOB { on success }'.
            get_round            Rounds.get            What came of each step of a job's chain in one round, and why a step did not run. at is the job's planned time; the newest round unless given.
            rerun_from           Backfills.rerun       Runs a step, and the steps that follow it, again for one round. Try it with dry_run first: on_failure has the steps that run only if another fails, and left_out those that will not run, and why.
            start_backfill       Backfills.start       Runs a job for its planned times in a past range, ends included, leaving out those that succeeded. Try it with dry_run first. force runs them all.
            list_backfills       Backfills.list        A job's backfills and their progress, newest first.
            cancel_backfill      Backfills.cancel      Stops a backfill and the slots that it has started.
            list_dead_letters    DeadLetters.list      Executions that failed for the last time and await a person, newest first.
            get_dead_letter      DeadLetters.get       One dead letter, with its error.
            dlq_retry            DeadLetters.replay    Gives a dead letter one more attempt. force also takes one older than its job allows.
            dlq_retry_bulk       DeadLetters.bulkReplay Gives dead letters one more attempt each: the given ids, or with all every one, or every one of job_key. Call again while some remain.
            delete_dead_letter   DeadLetters.delete    Discards a dead letter without running it.
            list_alerts          Alerts.deliveries     Alerts that were sent, held back or are waiting, newest first.
            get_alert            Alerts.delivery       One alert, and how its delivery went.
            get_alert_settings   Alerts.config         The alert channels with their problems, the rules, and what overrides them.
            resend_alert         Alerts.resend         Sends an alert whose delivery failed again.
            list_alert_acks      Alerts.acknowledgements The jobs whose trouble somebody has acknowledged.
            ack_alerts           Alerts.acknowledge    Says that somebody is on a job's trouble, which holds its alerts back: by default for three days.
            unack_alerts         Alerts.removeAcknowledgement Takes an acknowledgement back.
            list_snoozes         Alerts.mutes          The times in which alerts are held back, now and later.
            snooze_alerts        Alerts.mute           Holds alerts back until a time: all of them, unless a rule or jobs are given.
            end_snooze           Alerts.unmute         Ends a snooze, or calls it off.
            list_runners         Runners.list          The runners, with their status, capabilities and load.
            get_runner           Runners.get           One runner.
            drain_runner         Runners.drain         Gives a runner no more work until it is resumed. What it runs goes on.
            resume_runner        Runners.resume        Lets a drained runner take work again.
            delete_runner        Runners.delete        Forgets a runner. The attempts that it holds fail as lost.
            """;

    record JobFilter(
            @Nullable String jobKey,
            Jobs.Standing.@Nullable Status status,
            @Nullable String tag,
            @Nullable Boolean overdue) {}

    record Peek(@Nullable Integer peekLimit) {}

    record QueueStatus(
            int queued,
            int running,
            long runnersOnline,
            long runnersStale,
            long runnersDead,
            boolean maintenance,
            List<ExecutionView> items) {}

    /** A log line without the two ids that would take most of its room. */
    record Line(long seq, Instant timestamp, String level, String message, Map<String, String> fields) {}

    private final Operations operations;
    private final Map<String, Tool> tools = new LinkedHashMap<>();

    Tools(Operations operations) {
        this.operations = operations;
        OFFERED.lines()
                .map(line -> line.split(" +", 3))
                .forEach(line -> tools.put(line[0], new Tool(line[0], line[2], operations, line[1])));
        tool("create_job").fix("create_only");
        tool("create_job").that(RUNS).alsoWith(Scope.SCHEDULES_WRITE);
        tool("update_job").that(RUNS).alsoWith(Scope.SCHEDULES_WRITE);
        tool("list_job_revisions").range("limit", 1, 5, 100);
        tool("list_job_revisions").alsoWith(Scope.CALENDARS_READ);
        tool("activate_job").that(ADDS);
        // A schedule line may set its job's mode.
        tool("create_schedule").that(RUNS).alsoWith(Scope.JOBS_WRITE);
        tool("update_schedule").that(RUNS).alsoWith(Scope.JOBS_WRITE);
        tool("queue_status").through(Peek.class, QueueStatus.class, this::queue).range("peek_limit", 1, 10, 50);
        tool("needs_attention").range("limit", 0, 10, 100);
        tool("list_executions").range("limit", 1, 20, 100);
        tool("get_execution").range("wait_ms", 0, 0, 30_000);
        tool("get_execution_logs").itemsAs(Line.class).range("limit", 1, 1000, 1000);
        tool("enqueue_job").rename("idempotency_key", "execution_id");
        tool("list_dead_letters").range("limit", 1, 50, 500);
        tool("dlq_retry").that(RUNS);
        tool("dlq_retry_bulk").that(RUNS);
        tool("list_jobs").filtered(JobFilter.class, this::jobs);

        tool("export_croniqfile").alsoWith(Scope.CALENDARS_READ);
        tool("list_notes").range("limit", 1, 20, 100);
        tool("list_alerts").range("limit", 1, 20, 100);
        tool("resend_alert").that(RUNS);
        tool("snooze_alerts").that(Tool.Effect.DESTROYS);
        tool("end_snooze").rename("alert_id", "snooze_id");
    }

    List<Tool> all() {
        return List.copyOf(tools.values());
    }

    private Tool tool(String name) {
        return requireNonNull(tools.get(name));
    }

    private Future<List<Jobs.Standing>> jobs(Caller caller, JobFilter filter) {
        return tagged(caller, filter.tag())
                .compose(tagged -> operations
                        .jobs()
                        .states(caller, new None())
                        .map(all -> all.stream()
                                .filter(job -> tagged.test(job.jobKey()))
                                .filter(job -> filter.jobKey() == null || Glob.matches(filter.jobKey(), job.jobKey()))
                                .filter(job -> filter.status() == null || filter.status() == job.status())
                                .filter(job -> filter.overdue() == null || filter.overdue() == job.overdue())
                                .toList()));
    }

    private Future<Predicate<String>> tagged(Caller caller, @Nullable String tag) {
        if (tag == null) {
            return Future.succeededFuture(key -> true);
        }
        return operations.jobs().list(caller, new None()).map(all -> {
            Set<String> keys = all.stream()
                    .filter(job -> job.settings().get("tags") instanceof List<?> tags && tags.contains(tag))
                    .map(Jobs.JobView::jobKey)
                    .collect(Collectors.toSet());
            return keys::contains;
        });
    }

    private Future<QueueStatus> queue(Caller caller, Peek peek) {
        var waiting = new Executions.Filter(
                null, null, Set.of(Execution.State.QUEUED), null, null, null, null, null, null, peek.peekLimit());
        Future<Server.Health> counts = caller.jobKeys().isEmpty()
                ? operations.server().health(caller, new None())
                : operations.dashboard().load(caller, new None());
        return operations
                .executions()
                .list(caller, waiting)
                .compose(items -> counts.map(health -> new QueueStatus(
                        health.queued(),
                        health.running(),
                        health.runnersOnline(),
                        health.runnersStale(),
                        health.runnersDead(),
                        health.maintenance().active(),
                        items)));
    }
}
