package dev.croniq.bench;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerBuilder;
import com.github.kagkarlsson.scheduler.SchedulerClient;
import com.github.kagkarlsson.scheduler.SchedulerName;
import com.github.kagkarlsson.scheduler.task.CompletionHandler.OnCompleteReschedule;
import com.github.kagkarlsson.scheduler.task.ExecutionComplete;
import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import com.github.kagkarlsson.scheduler.task.schedule.Schedule;
import com.github.kagkarlsson.scheduler.task.schedule.Schedules;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** db-scheduler on PostgreSQL. It keeps no history: finishing a one-off execution deletes its row. */
final class DbSchedulerPeer implements Peer {
    private final Database db;
    private final Scheduler scheduler;
    private final Task<String> oneOff = Tasks.oneTime("one-off", String.class)
            .execute((instance, context) -> Probe.oneOff(Long.parseLong(instance.getId())));
    private final @Nullable String padding;
    private static final ThreadLocal<Connection> CALLERS_TRANSACTION = new ThreadLocal<>();
    private final SchedulerClient inTransactions;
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
        int chars = settings.number("metadataChars", 0);
        padding = chars == 0 ? null : "x".repeat(chars);
        inTransactions =
                SchedulerClient.Builder.create(joining(db.pool()), oneOff).build();
    }

    /** As Spring's transaction-aware data source does, it lends the caller's connection, which must stay open. */
    private DataSource joining(DataSource pool) {
        Connection lent = proxy(
                Connection.class,
                (proxy, method, arguments) ->
                        method.getName().equals("close") ? null : method.invoke(CALLERS_TRANSACTION.get(), arguments));
        return proxy(
                DataSource.class,
                (proxy, method, arguments) ->
                        CALLERS_TRANSACTION.get() == null ? method.invoke(pool, arguments) : lent);
    }

    private static <T> T proxy(Class<T> type, InvocationHandler calls) {
        return type.cast(Proxy.newProxyInstance(Peer.class.getClassLoader(), new Class<?>[] {type}, calls));
    }

    @Override
    public void enqueueIn(Connection transaction, long id) {
        CALLERS_TRANSACTION.set(transaction);
        inTransactions.scheduleIfNotExists(oneOff(id), Instant.now());
    }

    private TaskInstance<String> oneOff(long id) {
        return oneOff.instance(Long.toString(id), padding);
    }

    @Override
    public void enqueue(long firstId, int count) {
        if (count == 1) scheduler.scheduleIfNotExists(oneOff(firstId), Instant.now());
        else scheduler.scheduleBatch(instances(this::oneOff, firstId, count), Instant.now());
    }

    @Override
    public void addRecurring(int count, String cron) {
        schedule = Schedules.cron(cron);
        Instant first = schedule.getNextExecutionTime(ExecutionComplete.simulatedSuccess(Instant.now()));
        scheduler.scheduleBatch(instances(id -> recurring.instance(Long.toString(id)), 0, count), first);
    }

    private static List<TaskInstance<?>> instances(LongFunction<TaskInstance<?>> byId, long firstId, int count) {
        return LongStream.range(firstId, firstId + count).mapToObj(byId).toList();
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
