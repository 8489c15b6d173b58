package dev.croniq.bench;

import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.quartz.CronScheduleBuilder;
import org.quartz.CronTrigger;
import org.quartz.Job;
import org.quartz.JobBuilder;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;
import org.quartz.impl.StdSchedulerFactory;
import org.quartz.impl.matchers.GroupMatcher;
import org.quartz.utils.ConnectionProvider;
import org.quartz.utils.DBConnectionManager;

/** Quartz on PostgreSQL (JobStoreTX, not clustered, which is its faster mode) or in memory. It keeps no history. */
public final class QuartzPeer implements Peer {
    /** Null for the in-memory store. */
    private final @Nullable Database db;

    private final Scheduler scheduler;
    private final JobDetail sharedJob =
            JobBuilder.newJob(NoOp.class).withIdentity("no-op").storeDurably().build();

    public static final class NoOp implements Job {
        @Override
        public void execute(JobExecutionContext context) {
            Trigger trigger = context.getTrigger();
            if (trigger instanceof CronTrigger)
                Probe.recurring(context.getScheduledFireTime().toInstant());
            else Probe.oneOff(Long.parseLong(trigger.getKey().getName()));
        }
    }

    QuartzPeer(Settings settings, boolean durable) throws Exception {
        Properties p = new Properties();
        int threads = settings.number("threads", settings.tuned() && durable ? 50 : 10);
        p.setProperty("org.quartz.threadPool.threadCount", String.valueOf(threads));
        p.setProperty("org.quartz.jobStore.misfireThreshold", "60000");
        if (settings.tuned()) {
            p.setProperty(
                    "org.quartz.scheduler.batchTriggerAcquisitionMaxCount",
                    String.valueOf(settings.number("acquire", threads)));
        }
        db = durable ? Database.postgres(settings.number("pool", settings.tuned() ? 16 : 10)) : null;
        if (db != null) {
            createTables(db);
            DataSource pool = db.pool();
            DBConnectionManager.getInstance().addConnectionProvider("bench", new ConnectionProvider() {
                @Override
                public Connection getConnection() throws SQLException {
                    return pool.getConnection();
                }

                @Override
                public void initialize() {}

                @Override
                public void shutdown() {}
            });
            p.setProperty("org.quartz.jobStore.class", "org.quartz.impl.jdbcjobstore.JobStoreTX");
            p.setProperty("org.quartz.jobStore.driverDelegateClass", "org.quartz.impl.jdbcjobstore.PostgreSQLDelegate");
            p.setProperty("org.quartz.jobStore.dataSource", "bench");
            p.setProperty("org.quartz.jobStore.acquireTriggersWithinLock", String.valueOf(settings.tuned()));
        }
        scheduler = new StdSchedulerFactory(p).getScheduler();
        scheduler.addJob(sharedJob, true);
    }

    private static void createTables(Database db) throws Exception {
        if (db.count("select count(to_regclass('qrtz_triggers'))") > 0) return;
        try (InputStream ddl = Scheduler.class.getResourceAsStream("impl/jdbcjobstore/tables_postgres.sql")) {
            db.execute(new String(ddl.readAllBytes(), StandardCharsets.UTF_8));
        }
    }

    @Override
    public void enqueue(long firstId, int count) throws SchedulerException {
        store(firstId, count, TriggerBuilder::newTrigger);
    }

    @Override
    public void addRecurring(int count, String cron) throws SchedulerException {
        String quartzCron = cron.substring(0, cron.length() - 1) + "?";
        store(0, count, () -> TriggerBuilder.newTrigger().withSchedule(CronScheduleBuilder.cronSchedule(quartzCron)));
    }

    /** JDBC gets one shared job (fewest rows); memory gets a job per trigger (it scans a job's triggers on removal). */
    private void store(long firstId, int count, Supplier<TriggerBuilder<?>> triggers) throws SchedulerException {
        if (db != null && count == 1) {
            scheduler.scheduleJob(triggers.get()
                    .withIdentity(Long.toString(firstId))
                    .forJob(sharedJob)
                    .build());
            return;
        }
        Map<JobDetail, Set<Trigger>> jobs = new HashMap<>();
        for (long id = firstId; id < firstId + count; id++) {
            String name = Long.toString(id);
            JobDetail job = db != null
                    ? sharedJob
                    : JobBuilder.newJob(NoOp.class).withIdentity(name).build();
            jobs.computeIfAbsent(job, key -> new HashSet<>())
                    .add(triggers.get().withIdentity(name).forJob(job).build());
        }
        scheduler.scheduleJobs(new HashMap<>(jobs), true);
    }

    @Override
    public void analyze() throws SQLException {
        if (db != null) db.execute("analyze qrtz_triggers, qrtz_simple_triggers, qrtz_cron_triggers");
    }

    @Override
    public void start() throws SchedulerException {
        scheduler.start();
    }

    @Override
    public long unfinished() throws Exception {
        if (db != null) return db.count("select count(*) from qrtz_triggers");
        return scheduler.getTriggerKeys(GroupMatcher.anyTriggerGroup()).size();
    }
}
