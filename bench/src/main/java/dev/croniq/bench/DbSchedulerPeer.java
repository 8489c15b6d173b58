package dev.croniq.bench;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerBuilder;
import com.github.kagkarlsson.scheduler.SchedulerName;
import com.github.kagkarlsson.scheduler.task.CompletionHandler.OnCompleteReschedule;
import com.github.kagkarlsson.scheduler.task.ExecutionComplete;
import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import com.github.kagkarlsson.scheduler.task.schedule.Schedule;
import com.github.kagkarlsson.scheduler.task.schedule.Schedules;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;

/** db-scheduler on PostgreSQL. It keeps no history: finishing a one-off execution deletes its row. */
final class DbSchedulerPeer implements Peer {
    private final Database db;
    private final Scheduler scheduler;
    private final Task<Void> oneOff =
            Tasks.oneTime("one-off").execute((instance, context) -> Probe.oneOff(Long.parseLong(instance.getId())));
    private final Task<Void> recurring;
    private volatile Schedule schedule = Schedules.cron("0 0 0 * * *");

    DbSchedulerPeer(Settings settings) throws SQLException {
        db = Database.postgres(settings.number("pool", settings.tuned() ? 12 : 10));
        db.execute(
                """
                create table if not exists scheduled_tasks (
                  task_name text, task_instance text, version bigint not null, picked boolean not null,
                  execution_time timestamptz not null, last_heartbeat timestamptz, last_success timestamptz,
                  last_failure timestamptz, consecutive_failures integer, priority smallint, picked_by text,
                  task_data bytea, primary key (task_name, task_instance))""",
                "create index if not exists by_due on scheduled_tasks (execution_time)",
                "create index if not exists by_heartbeat on scheduled_tasks (last_heartbeat)");
        recurring = Tasks.custom("recurring", Void.class).execute((instance, context) -> {
            Probe.recurring(context.getExecution().executionTime);
            return new OnCompleteReschedule<>(schedule);
        });
        SchedulerBuilder builder =
                Scheduler.create(db.pool(), oneOff, recurring).schedulerName(new SchedulerName.Fixed("bench"));
        if (settings.tuned()) {
            builder.threads(settings.number("threads", 10))
                    .pollUsingLockAndFetch(settings.number("lower", 20), settings.number("upper", 100))
                    .pollingInterval(Duration.ofMillis(settings.number("pollMs", 20)))
                    .enableImmediateExecution();
        }
        scheduler = builder.build();
    }

    @Override
    public void enqueue(long firstId, int count) {
        if (count == 1) scheduler.scheduleIfNotExists(oneOff.instance(Long.toString(firstId)), Instant.now());
        else scheduler.scheduleBatch(instances(oneOff, firstId, count), Instant.now());
    }

    @Override
    public void addRecurring(int count, String cron) {
        schedule = Schedules.cron(cron);
        Instant first = schedule.getNextExecutionTime(ExecutionComplete.simulatedSuccess(Instant.now()));
        scheduler.scheduleBatch(instances(recurring, 0, count), first);
    }

    private static List<TaskInstance<?>> instances(Task<Void> task, long firstId, int count) {
        return LongStream.range(firstId, firstId + count)
                .<TaskInstance<?>>mapToObj(id -> task.instance(Long.toString(id)))
                .toList();
    }

    @Override
    public void analyze() throws SQLException {
        db.execute("analyze scheduled_tasks");
    }

    @Override
    public void start() {
        scheduler.start();
    }

    @Override
    public long unfinished() throws SQLException {
        return db.count("select count(*) from scheduled_tasks");
    }
}
