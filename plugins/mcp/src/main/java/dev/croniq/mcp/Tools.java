package dev.croniq.mcp;

import static dev.croniq.mcp.Tool.Effect.ADDS;
import static dev.croniq.mcp.Tool.Effect.DESTROYS;
import static dev.croniq.mcp.Tool.Effect.READS;
import static dev.croniq.mcp.Tool.Effect.RUNS;
import static dev.croniq.mcp.Tool.delete;
import static dev.croniq.mcp.Tool.list;
import static dev.croniq.mcp.Tool.tool;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.operations.Backfills;
import dev.croniq.plugin.operations.Backfills.BackfillView;
import dev.croniq.plugin.operations.Calendars;
import dev.croniq.plugin.operations.Calendars.CalendarView;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Chains;
import dev.croniq.plugin.operations.DeadLetters;
import dev.croniq.plugin.operations.DeadLetters.LetterView;
import dev.croniq.plugin.operations.Executions;
import dev.croniq.plugin.operations.Executions.ExecutionView;
import dev.croniq.plugin.operations.Explanations;
import dev.croniq.plugin.operations.Insights;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.operations.Jobs.JobView;
import dev.croniq.plugin.operations.Language;
import dev.croniq.plugin.operations.Operation.None;
import dev.croniq.plugin.operations.Operations;
import dev.croniq.plugin.operations.Runners;
import dev.croniq.plugin.operations.Runners.RunnerView;
import dev.croniq.plugin.operations.Schedules;
import dev.croniq.plugin.operations.Schedules.ScheduleView;
import dev.croniq.plugin.operations.Server;
import dev.croniq.plugin.operations.Triggers;
import dev.croniq.plugin.operations.Triggers.Trigger;
import dev.croniq.plugin.operations.Triggers.Triggered;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every tool. Its schemas come from the records of its operation. */
record Tools(Operations operations) {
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

    List<Tool<?>> all() {
        return Stream.of(jobs(), schedules(), calendars(), runs(), pastRuns(), deadLetters(), runners())
                .flatMap(List::stream)
                .toList();
    }

    private List<Tool<?>> jobs() {
        Jobs jobs = operations.jobs();
        return List.of(
                list("list_jobs", None.class, Jobs.Standing.class, jobs::states)
                        .paged()
                        .about("Every job, with its status and its last and next fire."),
                tool("get_job", READS, Jobs.Key.class, JobView.class, jobs::get)
                        .about("One job's settings and schedules, and how many of its executions wait or run."),
                tool("create_job", ADDS, Jobs.Save.class, JobView.class, jobs::create)
                        .without("command")
                        .about(
                                "Creates a job for runners that have a handler for its key. It cannot define a command. Add a schedule with create_schedule."),
                tool("update_job", DESTROYS, Jobs.Save.class, JobView.class, jobs::update)
                        .without("command")
                        .about(
                                "Changes the given settings; null restores a default. A job of the Croniqfile can only be changed there."),
                delete("delete_job", Jobs.Key.class, jobs::delete)
                        .about("Deletes a job and its schedules. Its history stays."),
                tool("activate_job", ADDS, Jobs.Activate.class, JobView.class, jobs::activate)
                        .about(
                                "Resumes a paused job, now or at the given time. Fires missed meanwhile are not made up."),
                tool("deactivate_job", DESTROYS, Jobs.Key.class, JobView.class, jobs::deactivate)
                        .about("Pauses a job: its schedules stop firing."),
                tool(
                                "validate_croniqfile",
                                READS,
                                Language.Text.class,
                                Language.Validation.class,
                                operations.language()::validate)
                        .about(
                                "Checks the text of a Croniqfile, and gives each error with its line and a suggestion. It applies nothing, and reads no import or variable."));
    }

    private List<Tool<?>> schedules() {
        Schedules schedules = operations.schedules();
        return List.of(
                list("list_schedules", Schedules.Filter.class, ScheduleView.class, schedules::list)
                        .paged()
                        .about("The schedules of one job, or of all."),
                tool("get_schedule", READS, Schedules.Id.class, ScheduleView.class, schedules::get)
                        .idAs("trigger_id")
                        .about("One schedule, in words and with its next fire."),
                tool("create_schedule", RUNS, Schedules.Create.class, ScheduleView.class, schedules::create)
                        .about("Adds a schedule to a job. Try it with preview_schedule first."),
                tool("update_schedule", RUNS, Schedules.Update.class, ScheduleView.class, schedules::update)
                        .idAs("trigger_id")
                        .about("Changes the given fields of a schedule; an empty text clears one."),
                delete("delete_schedule", Schedules.Id.class, schedules::delete)
                        .idAs("trigger_id")
                        .about("Deletes a schedule. Its job stays."),
                tool(
                                "preview_schedule",
                                READS,
                                Language.PreviewQuery.class,
                                Language.Previewed.class,
                                operations.language()::preview)
                        .about("Says what a schedule means and when it would fire next. It saves nothing."),
                tool(
                                "dashboard_forecast",
                                READS,
                                Insights.ForecastQuery.class,
                                Insights.Forecast.class,
                                operations.insights()::forecast)
                        .about("Which jobs fire in the time ahead: by default the next 60 minutes, in buckets of 5."));
    }

    private List<Tool<?>> calendars() {
        Calendars calendars = operations.calendars();
        return List.of(
                list("list_calendars", None.class, CalendarView.class, calendars::list)
                        .paged()
                        .about("The calendars, which say on which days schedules may fire."),
                tool("get_calendar", READS, Calendars.Id.class, CalendarView.class, calendars::get)
                        .idAs("calendar_id")
                        .about("One calendar and its rules."),
                tool("create_calendar", ADDS, Calendars.Create.class, CalendarView.class, calendars::create)
                        .about("Creates a calendar, which schedules can then name."),
                tool("update_calendar", DESTROYS, Calendars.Update.class, CalendarView.class, calendars::update)
                        .idAs("calendar_id")
                        .about("Changes a calendar. The schedules that use it follow at once."),
                delete("delete_calendar", Calendars.Id.class, calendars::delete)
                        .idAs("calendar_id")
                        .about("Deletes a calendar. The schedules that use it stop firing."));
    }

    private List<Tool<?>> runs() {
        Executions executions = operations.executions();
        Triggers triggers = operations.triggers();
        return List.of(
                tool("queue_status", READS, Peek.class, QueueStatus.class, this::queue)
                        .range("peek_limit", 1, 10, 50)
                        .about(
                                "How much waits and runs, how many runners there are, and the newest waiting executions."),
                list("list_executions", Executions.Filter.class, ExecutionView.class, executions::list)
                        .range("limit", 1, 20, 100)
                        .about("Executions, newest first, with their results. The state claimed means running."),
                tool("get_execution", READS, Executions.Get.class, ExecutionView.class, executions::get)
                        .idAs("execution_id")
                        .range("wait_ms", 0, 0, 30_000)
                        .about("One execution. It can wait for the result."),
                list("get_execution_logs", Executions.LogPage.class, Line.class, this::lines)
                        .idAs("execution_id")
                        .range("limit", 1, 1000, 1000)
                        .about("What an execution wrote, oldest line first."),
                tool("job_trigger", RUNS, Trigger.class, Triggered.class, triggers::trigger)
                        .about("Runs a job once, apart from its schedule. get_execution gives the result."),
                tool("enqueue_job", RUNS, Trigger.class, Triggered.class, triggers::trigger)
                        .rename("idempotency_key", "execution_id")
                        .about(
                                "Like job_trigger. Repeating an execution_id runs nothing more; use the id in the result for other tools."),
                tool("cancel_execution", DESTROYS, Executions.Id.class, Executions.Cancelled.class, executions::cancel)
                        .idAs("execution_id")
                        .about("Cancels an execution that waits, or tells its runner to stop it."));
    }

    /** A ping URL is a credential, so no tool shows one. */
    private List<Tool<?>> pastRuns() {
        Backfills backfills = operations.backfills();
        return List.of(
                tool(
                                "explain_job",
                                READS,
                                Explanations.Question.class,
                                Explanations.Explanation.class,
                                operations.explanations()::explain)
                        .about(
                                "Why a job did or did not run, at the given time or at its last planned one, and what to do next. Ask this first when a run is missing."),
                list("get_chain", Jobs.Key.class, Chains.Step.class, operations.chains()::steps)
                        .about(
                                "The steps of the chain that a job is in, and what each waits for. create_schedule adds one: 'after JOB { on success }'."),
                tool("start_backfill", RUNS, Backfills.Start.class, BackfillView.class, backfills::start)
                        .about(
                                "Runs a job for its planned times in a past range, ends included, leaving out those that succeeded. Try it with dry_run first. force runs them all."),
                list("list_backfills", Jobs.Key.class, BackfillView.class, backfills::list)
                        .paged()
                        .about("A job's backfills and their progress, newest first."),
                tool("cancel_backfill", DESTROYS, Backfills.Id.class, BackfillView.class, backfills::cancel)
                        .idAs("backfill_id")
                        .about("Stops a backfill and the slots that it has started."));
    }

    private List<Tool<?>> deadLetters() {
        DeadLetters letters = operations.deadLetters();
        return List.of(
                list("list_dead_letters", DeadLetters.Filter.class, LetterView.class, letters::list)
                        .range("limit", 1, 50, 500)
                        .about("Executions that failed for the last time and await a person, newest first."),
                tool("get_dead_letter", READS, DeadLetters.Id.class, LetterView.class, letters::get)
                        .idAs("dead_letter_id")
                        .about("One dead letter, with its error."),
                tool("dlq_retry", RUNS, DeadLetters.Replay.class, DeadLetters.Replayed.class, letters::replay)
                        .idAs("dead_letter_id")
                        .about("Gives a dead letter one more attempt. force also takes one older than its job allows."),
                delete("delete_dead_letter", DeadLetters.Id.class, letters::delete)
                        .idAs("dead_letter_id")
                        .about("Discards a dead letter without running it."));
    }

    private List<Tool<?>> runners() {
        Runners runners = operations.runners();
        return List.of(
                list("list_runners", None.class, RunnerView.class, runners::list)
                        .paged()
                        .about("The runners, with their status, capabilities and load."),
                tool("get_runner", READS, Runners.Id.class, RunnerView.class, this::runner)
                        .idAs("runner_id")
                        .about("One runner."),
                delete("delete_runner", Runners.Id.class, runners::delete)
                        .idAs("runner_id")
                        .about("Forgets a runner. The attempts that it holds fail as lost."));
    }

    private Future<QueueStatus> queue(Caller caller, Peek peek) {
        var waiting = new Executions.Filter(
                null, null, Set.of(Execution.State.QUEUED), null, null, null, null, peek.peekLimit());
        Future<Server.Health> counts = operations.server().health(caller, new None());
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

    private Future<List<Line>> lines(Caller caller, Executions.LogPage page) {
        return operations
                .executions()
                .logs(caller, page)
                .map(lines -> lines.stream()
                        .map(line ->
                                new Line(line.seq(), line.timestamp(), line.level(), line.message(), line.fields()))
                        .toList());
    }

    private Future<RunnerView> runner(Caller caller, Runners.Id wanted) {
        return operations
                .runners()
                .list(caller, new None())
                .map(runners -> runners.stream()
                        .filter(runner -> runner.runnerId().equals(wanted.id()))
                        .findFirst()
                        .orElseThrow(() -> OperationException.notFound("runner", wanted.id())));
    }
}
