package dev.croniq.sources;

import dev.croniq.feature.Configuration;
import dev.croniq.feature.reports.JobReport;
import dev.croniq.feature.reports.ScheduleReport;
import dev.croniq.plugin.operations.JobSources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Why a part of a source is not in force, or soon will not be. Blocks. */
final class SourceProblems {

    private final Restorer restorer;
    private final Set<String> ofServer;
    private final Map<String, List<String>> stopped = new HashMap<>();

    SourceProblems(Configuration configuration, List<JobReport> jobs) {
        restorer = new Restorer(configuration);
        ofServer = Names.in(configuration.file());
        for (JobReport job : jobs) {
            String source = job.job().source();
            for (ScheduleReport schedule : job.schedules()) {
                // Whoever paused a job has seen to it.
                if (source != null && schedule.fault() != null && job.pause() == null) {
                    stopped.computeIfAbsent(source, first -> new ArrayList<>())
                            .add("'%s' cannot fire: %s".formatted(job.job().key(), schedule.fault()));
                }
            }
        }
    }

    @Nullable
    String of(AppliedSources.Entry entry) {
        LiveSource live = entry.live();
        List<String> problems = new ArrayList<>();
        if (live.lack() != null) {
            problems.add(live.lack() + ", so the runs and alerts that need it wait");
        }
        addFirst(
                problems,
                entry.stored().names().stream()
                        .filter(ofServer::contains)
                        .map(name -> Names.belongs(name, JobSources.SERVER))
                        .toList());
        addFirst(problems, stopped.getOrDefault(live.name(), List.of()));
        restorer.lacking(live.secrets().keySet().stream().sorted().toList())
                .ifPresent(gone -> problems.add(
                        gone + " can no longer be read; its last value is used until a restart or a failover"));
        return problems.isEmpty() ? null : String.join("; ", problems);
    }

    private static void addFirst(List<String> problems, List<String> alike) {
        if (!alike.isEmpty()) {
            problems.add(alike.get(0) + (alike.size() > 1 ? " (and %d more)".formatted(alike.size() - 1) : ""));
        }
    }
}
