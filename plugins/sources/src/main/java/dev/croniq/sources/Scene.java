package dev.croniq.sources;

import dev.croniq.feature.Host;
import dev.croniq.feature.reports.JobReport;
import dev.croniq.feature.reports.RunnerReport;
import dev.croniq.plugin.model.CalendarDefinition;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.operations.Operation;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that a plan is judged by, whoever may see it.
 *
 * @param file what the server's own Croniqfile defines
 */
record Scene(
        Instant now,
        Definitions file,
        Map<String, AppliedSources.Entry> sources,
        List<CalendarDefinition> calendars,
        List<RunnerReport> runners,
        Map<String, JobReport> jobs,
        Map<String, Jobs.Retired> retired) {

    static Future<Scene> of(Host host) {
        return host.read(
                        AppliedSources.class,
                        applied -> new Scene(
                                applied.turn.now(),
                                applied.file(),
                                applied.entries(),
                                applied.turn.scheduler().calendars(),
                                applied.turn.scheduler().runners(),
                                new LinkedHashMap<>(),
                                new HashMap<>()))
                .compose(scene -> host.ownOperations()
                        .jobs()
                        .retired(Caller.SYSTEM, new Operation.None())
                        .compose(retired -> host.withJobs(Caller.SYSTEM, jobs -> {
                            retired.forEach(job -> scene.retired.put(job.jobKey(), job));
                            jobs.forEach(job -> scene.jobs.put(job.job().key(), job));
                            return scene;
                        })));
    }

    @Nullable
    Job job(String key) {
        JobReport report = jobs.get(key);
        return report == null ? null : report.job();
    }

    boolean isMadeThroughApi(String key) {
        JobReport report = jobs.get(key);
        return report != null && !report.definition().inFile();
    }

    static boolean isMadeThroughApi(CalendarDefinition calendar) {
        return !calendar.id().startsWith("dsl:");
    }

    static List<ScheduleDefinition> schedulesOf(JobReport job) {
        return job.schedules().stream()
                .map(schedule -> schedule.definition().value())
                .toList();
    }
}
