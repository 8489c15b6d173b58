package dev.croniq.bench;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.time.Instant;
import java.util.stream.LongStream;
import org.jobrunr.configuration.JobRunr;
import org.jobrunr.jobs.Job;
import org.jobrunr.jobs.filters.JobServerFilter;
import org.jobrunr.jobs.lambdas.JobRequest;
import org.jobrunr.jobs.lambdas.JobRequestHandler;
import org.jobrunr.jobs.states.ScheduledState;
import org.jobrunr.scheduling.JobRequestScheduler;
import org.jobrunr.server.BackgroundJobServer;
import org.jobrunr.server.BackgroundJobServerConfiguration;
import org.jobrunr.server.carbonaware.CarbonAwareJobProcessingConfiguration;
import org.jobrunr.storage.StorageProviderUtils.DatabaseOptions;
import org.jobrunr.storage.sql.common.SqlStorageProviderFactory;

/** JobRunr's free edition, with the dashboard and the carbon API client off. It keeps history as JSON. */
public final class JobRunrPeer implements Peer {
    private static final long RECURRING = -1;
    private static final int SMALLEST_ALLOWED_POLL_SECONDS = 5;
    private static final ThreadLocal<Instant> DUE = new ThreadLocal<>();

    private final Database db;
    private final JobRequestScheduler scheduler;

    public static final class Request implements JobRequest {
        public long id;

        static Request of(long id) {
            Request request = new Request();
            request.id = id;
            return request;
        }

        @Override
        public Class<NoOp> getJobRequestHandler() {
            return NoOp.class;
        }
    }

    public static final class NoOp implements JobRequestHandler<Request> {
        @Override
        public void run(Request request) {
            if (request.id == RECURRING) Probe.recurring(requireNonNull(DUE.get()));
            else Probe.oneOff(request.id);
        }
    }

    /** A handler is not told its due time, so this hands it over on the worker's thread. */
    public static final class DueTimeFilter implements JobServerFilter {
        @Override
        public void onProcessing(Job job) {
            job.getLastJobStateOfType(ScheduledState.class).ifPresent(state -> DUE.set(state.getScheduledAt()));
        }
    }

    JobRunrPeer(Settings settings, boolean postgres) throws SQLException {
        // Its migrations need two connections, but on SQLite a single one avoids sleeping on the write lock.
        if (!postgres)
            SqlStorageProviderFactory.using(Database.sqlite(2).pool()).close();
        db = postgres
                ? Database.postgres(settings.number("pool", settings.tuned() ? 32 : 10))
                : Database.sqlite(settings.number("pool", 1));
        var server = BackgroundJobServerConfiguration.usingStandardBackgroundJobServerConfiguration()
                .andName("bench")
                .andCarbonAwareJobProcessingConfiguration(
                        CarbonAwareJobProcessingConfiguration.usingDisabledCarbonAwareJobProcessingConfiguration());
        if (settings.tuned()) {
            server.andWorkerCount(settings.number("threads", 256))
                    .andPollIntervalInSeconds(settings.number("pollSeconds", SMALLEST_ALLOWED_POLL_SECONDS));
        }
        scheduler = JobRunr.configure()
                .useStorageProvider(SqlStorageProviderFactory.using(
                        db.pool(), null, postgres ? DatabaseOptions.CREATE : DatabaseOptions.NO_VALIDATE))
                .withJobFilter(new DueTimeFilter())
                .useBackgroundJobServer(server, false)
                .initialize()
                .getJobRequestScheduler();
    }

    @Override
    public void enqueue(long firstId, int count) {
        if (count == 1) scheduler.enqueue(Request.of(firstId));
        else scheduler.enqueue(LongStream.range(firstId, firstId + count).mapToObj(Request::of));
    }

    @Override
    public void addRecurring(int count, String cron) {
        for (int i = 0; i < count; i++) scheduler.scheduleRecurrently("job-" + i, cron, Request.of(RECURRING));
    }

    @Override
    public void analyze() throws SQLException {
        if (db.count("select count(*) from jobrunr_jobs") > 0) db.execute("analyze jobrunr_jobs");
    }

    @Override
    public void start() throws InterruptedException {
        BackgroundJobServer server = JobRunr.getBackgroundJobServer();
        server.start();
        while (!server.isAnnounced()) Thread.sleep(1);
    }

    @Override
    public long unfinished() throws SQLException {
        return db.count(
                "select count(*) from jobrunr_jobs where state in ('ENQUEUED', 'PROCESSING', 'SCHEDULED', 'FAILED')");
    }
}
