package dev.croniq.insights.timeline;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toMap;

import dev.croniq.feature.reports.JobReport;
import dev.croniq.feature.reports.Needs;
import dev.croniq.feature.reports.RunnerProfile;
import dev.croniq.feature.reports.RunnerReport;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.operations.Timelines;
import dev.croniq.plugin.operations.Timelines.Bar;
import dev.croniq.plugin.operations.Timelines.Timeline;
import dev.croniq.plugin.store.Activity;
import dev.croniq.plugin.store.Activity.Run;
import dev.croniq.runner.common.Glob;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A row for each runner. Tallies name no runner, so the jobs that run too often to be read are left out, and counted. */
record RunnerRows(Scene scene) {
    private static final int LANES = 12;
    /** The rows of an answer share these. A browser is slow to draw more. */
    private static final int MOST_BARS = 2400;

    private static final int MOST_BARS_IN_A_ROW = 600;
    /** For the fires whose runner cannot be told. */
    private static final String ANY = "";

    Future<Timeline> page(int offset, int limit) {
        Window window = scene.window();
        return scene.results()
                .compose(results -> scene.host().offLoop(() -> wanted(results)).compose(wanted -> {
                    List<String> keys = Scene.affordable(
                            wanted,
                            key -> results.getOrDefault(key, Scene.Results.NONE).all());
                    var runs = scene.activity().runs(keys, window.from(), window.to());
                    var coming = scene.coming(keys, Scene.MOST_RUNS / Math.max(1, keys.size()));
                    var missed = scene.missed();
                    return Future.all(runs, coming, missed)
                            .compose(all -> scene.host().offLoop(() -> {
                                Map<String, List<Bar>> bars = past(runs.result());
                                int leftOut = wanted.size() - keys.size() + addComing(bars, keys, coming.result());
                                return scene.answer(
                                        bars.size(),
                                        leftOut,
                                        rows(bars, offset, limit),
                                        outages(missed.result(), runs.result()));
                            }));
                }));
    }

    /** A job that is gone has kept its host busy too. */
    private List<String> wanted(Map<String, Scene.Results> results) {
        boolean all = scene.query().search() == null && !scene.onlyFailed();
        return Stream.concat(
                        scene.chosen(results).stream(),
                        all ? results.keySet().stream().sorted() : Stream.empty())
                .distinct()
                .toList();
    }

    private Map<String, List<Bar>> past(List<Run> runs) {
        Map<String, List<Bar>> bars =
                new TreeMap<>(comparing((String id) -> id.equals(ANY)).thenComparing(id -> id));
        scene.runners().forEach(runner -> bars.put(runner.profile().id(), new ArrayList<>()));
        for (Run run : runs) {
            if (run.runnerId() != null) {
                bars.computeIfAbsent(run.runnerId(), none -> new ArrayList<>())
                        .add(Bars.of(run, scene.window().now()));
            }
        }
        return bars;
    }

    /** Answers how many jobs fire too often for their fires to be listed. */
    private int addComing(Map<String, List<Bar>> bars, List<String> keys, ComingFires coming) {
        Set<String> wanted = new HashSet<>(keys);
        int leftOut = 0;
        for (JobReport report : scene.jobs()) {
            Job job = report.job();
            if (!wanted.contains(job.key()) || job.external() != null) {
                continue;
            }
            Optional<List<Bar>> fires = coming.singly(job.key());
            leftOut += fires.isEmpty() ? 1 : 0;
            fires.filter(some -> !some.isEmpty())
                    .ifPresent(some -> likelyRunners(job, coming)
                            .forEach(id -> bars.computeIfAbsent(id, none -> new ArrayList<>())
                                    .addAll(some)));
        }
        return leftOut;
    }

    /** The only runner that can take the job or, of several, the one on which it last succeeded. */
    private List<String> likelyRunners(Job job, ComingFires coming) {
        Needs needs = Needs.of(job);
        List<String> able = scene.runners().stream()
                .filter(runner -> !runner.silent() && !runner.profile().drained())
                .map(RunnerReport::profile)
                .filter(runner ->
                        takes(runner, job.key()) && needs.areMetBy(runner.id(), runner.heldBy(), runner.capabilities()))
                .map(runner -> runner.id())
                .toList();
        return able.size() == 1 || (job.routing().each() && !able.isEmpty())
                ? able
                : List.of(coming.lastRunner(job.key()).filter(able::contains).orElse(ANY));
    }

    private static boolean takes(RunnerProfile runner, String key) {
        return (runner.jobKeys() == null || Glob.matchesAny(runner.jobKeys(), key))
                && (runner.allowedJobKeys().isEmpty() || Glob.matchesAny(runner.allowedJobKeys(), key));
    }

    private List<Timelines.Row> rows(Map<String, List<Bar>> bars, int offset, int limit) {
        Map<String, RunnerProfile> runners = scene.runners().stream()
                .map(RunnerReport::profile)
                .collect(toMap(runner -> runner.id(), runner -> runner));
        int mostBars = Math.min(MOST_BARS_IN_A_ROW, MOST_BARS / Math.max(1, Math.min(limit, bars.size())));
        return bars.entrySet().stream()
                .skip(offset)
                .limit(limit)
                .map(row -> {
                    RunnerProfile runner = runners.get(row.getKey());
                    return new Timelines.Row(
                            row.getKey(),
                            Bars.arrange(row.getValue(), scene.window(), LANES, mostBars),
                            List.of(),
                            List.of(),
                            Bars.peak(row.getValue(), scene.window()),
                            runner == null ? null : runner.maxInflight(),
                            runner != null && runner.drained());
                })
                .toList();
    }

    private Stream<Timelines.Outage> outages(List<Activity.Outage> missed, List<Run> runs) {
        return Stream.concat(Outages.ofServer(missed, runs), Outages.ofRunners(scene.runners(), scene.window()));
    }
}
