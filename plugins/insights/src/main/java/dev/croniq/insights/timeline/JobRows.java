package dev.croniq.insights.timeline;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;

import dev.croniq.feature.reports.Chain;
import dev.croniq.feature.reports.SkipPages;
import dev.croniq.plugin.model.Skip;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.operations.Timelines;
import dev.croniq.plugin.operations.Timelines.Bar;
import dev.croniq.plugin.operations.Timelines.Timeline;
import dev.croniq.plugin.store.Activity.Hour;
import dev.croniq.plugin.store.Activity.Run;
import dev.croniq.plugin.store.Activity.Skipped;
import dev.croniq.plugin.store.Activity.Waiting;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** A row for each job. One that ran too often to be read run by run is drawn from its hourly tallies. */
record JobRows(Scene scene) {
    private static final int LANES = 3;
    private static final int MOST_INCOMPLETE = 200;
    /** Beyond so many days an hour is about a column, and a job with more runs than this loses nothing by its tallies. */
    private static final int FEW_DAYS = 3;

    private static final int MANY = 500;

    Future<Timeline> page(int offset, int limit) {
        return (scene.onlyFailed() ? scene.results() : Future.succeededFuture(Map.<String, Scene.Results>of()))
                .compose(results -> scene.host().offLoop(() -> scene.chosen(results)))
                .compose(all -> read(all.stream().skip(offset).limit(limit).toList(), all.size()));
    }

    private Future<Timeline> read(List<String> keys, int total) {
        Window window = scene.window();
        // The tallies come first, so that a run that ends meanwhile is not counted twice.
        return scene.activity()
                .hours(keys, window.firstHour(), window.afterLastHour())
                .compose(tallies -> {
                    Map<String, List<Hour>> hours = tallies.stream().collect(groupingBy(Hour::jobKey));
                    var runs =
                            scene.activity().runs(readSingly(keys, hours), window.firstHour(), window.afterLastHour());
                    var skips = skips(keys);
                    var coming = scene.coming(keys, MANY);
                    var missed = scene.missed();
                    var waiting = waiting(keys);
                    return Future.all(runs, skips, coming, missed, waiting)
                            .compose(all -> scene.host().offLoop(() -> {
                                Map<String, List<Run>> byJob =
                                        runs.result().stream().collect(groupingBy(Run::jobKey));
                                List<Timelines.Row> rows = keys.stream()
                                        .map(key -> row(
                                                key,
                                                byJob.getOrDefault(key, List.of()),
                                                hours.getOrDefault(key, List.of()),
                                                coming.result().of(key),
                                                skips.result(),
                                                waiting.result()))
                                        .toList();
                                return scene.answer(total, 0, rows, Outages.ofServer(missed.result(), runs.result()));
                            }));
                });
    }

    private Future<List<Waiting>> waiting(List<String> keys) {
        return scene.host()
                .offLoop(() -> scene.jobs().stream()
                        .filter(job ->
                                job.waiting() > 0 && keys.contains(job.job().key()))
                        .map(job -> job.job().key())
                        .toList())
                .compose(some -> scene.activity().waiting(some, scene.window().now()));
    }

    private List<String> readSingly(List<String> keys, Map<String, List<Hour>> hours) {
        ToLongFunction<String> count = key -> hours.getOrDefault(key, List.of()).stream()
                .mapToLong(hour -> hour.succeeded() + hour.failed())
                .sum();
        boolean close = scene.window().length().toDays() <= FEW_DAYS;
        return Scene.affordable(
                keys.stream()
                        .filter(key -> close || count.applyAsLong(key) <= MANY)
                        .toList(),
                count);
    }

    private Timelines.Row row(
            String key,
            List<Run> runs,
            List<Hour> hours,
            List<Bar> coming,
            List<Skipped> skips,
            List<Waiting> waiting) {
        Window window = scene.window();
        List<Bar> ran = runs.stream().map(run -> Bars.of(run, window.now())).toList();
        return new Timelines.Row(
                key,
                Bars.arrange(
                        Stream.of(ran, Bars.ofRest(hours, runs, window.now()), coming)
                                .flatMap(List::stream)
                                .toList(),
                        window,
                        LANES),
                skips.stream()
                        .filter(skip -> skip.jobKey().equals(key))
                        .sorted(comparing(Skipped::from))
                        .map(skip -> new Timelines.Skipped(skip.from(), skip.to(), skip.count(), skip.reason()))
                        .toList(),
                Waits.of(runs, waiting.stream().filter(some -> some.jobKey().equals(key)), window),
                Bars.peak(ran, window),
                null,
                false);
    }

    private Future<List<Skipped>> skips(List<String> keys) {
        Window window = scene.window();
        return scene.activity()
                .skips(keys, window.from(), window.to(), window.column())
                .compose(stored -> {
                    List<Future<Stream<Skipped>>> steps = stored.stream()
                            .filter(skip -> skip.reason() == Skip.Reason.INCOMPLETE)
                            .map(Skipped::jobKey)
                            .distinct()
                            .map(this::stillIncomplete)
                            .toList();
                    return Future.all(steps)
                            .map(all -> Stream.concat(
                                            stored.stream().filter(skip -> skip.reason() != Skip.Reason.INCOMPLETE),
                                            steps.stream().flatMap(Future::result))
                                    .toList());
                });
    }

    /** A round that was released after all is still stored as a skip. */
    private Future<Stream<Skipped>> stillIncomplete(String key) {
        return new SkipPages(
                        scene.host().store().history(),
                        scene.host()::offLoop,
                        () -> scene.host().read(scheduler -> new Chain(scheduler, key)),
                        new Jobs.Skips(
                                key, scene.window().from(), scene.window().to(), null),
                        MOST_INCOMPLETE)
                .read()
                .map(skips -> skips.stream()
                        .filter(skip -> skip.reason() == Skip.Reason.INCOMPLETE)
                        .map(skip -> new Skipped(key, skip.from(), skip.to(), skip.count(), skip.reason())));
    }
}
