package dev.croniq.store.sql;

import dev.croniq.plugin.model.Execution.Origin;
import dev.croniq.plugin.model.Ids;
import dev.croniq.plugin.store.Statistics.Quarter;
import dev.croniq.plugin.store.Statistics.Start;
import dev.croniq.plugin.store.Statistics.Starts;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** One job's figures over time. Each reads a bounded number of rows, however many jobs and executions there are. */
record JobSeries(Database database, String jobKey) {
    private static final int SLICES = 120;
    private static final int RUNS_PER_SLICE = 100;

    private record Sample(int place, @Nullable Start start) {}

    /** The tallies' key begins with the time, so a range would read every job's. Naming each hour reads only this one's. */
    Future<List<Quarter>> hours(Instant from, Instant before) {
        long first = Tallies.floor(from, Tallies.HOUR);
        List<Long> hours = LongStream.iterate(first, hour -> hour < Values.millis(before), hour -> hour + Tallies.HOUR)
                .boxed()
                .toList();
        String select = "SELECT start_at, " + Tallies.COLUMNS + " FROM ";
        Sql sql = Sql.of(
                        select + "open_tallies WHERE job_key = ? AND start_at >= ? AND start_at < ?",
                        jobKey,
                        first,
                        before)
                .then("UNION ALL " + select + "tallies WHERE span_ms = ? AND job_key = ? AND", Tallies.HOUR, jobKey)
                .then(Sql.in("start_at", hours));
        return database.list(sql, row -> new Quarter(Values.time(row, 0), SqlStatistics.tally(row)));
    }

    Future<Starts> starts(Instant from, Instant before) {
        Duration whole = Duration.between(from, before);
        List<Instant> edges = IntStream.rangeClosed(0, SLICES)
                .mapToObj(edge -> from.plus(whole.multipliedBy(edge).dividedBy(SLICES)))
                .toList();
        Sql sql = IntStream.range(0, SLICES)
                .mapToObj(slice -> newest(slice, edges.get(slice), edges.get(slice + 1)))
                .reduce((some, more) -> some.then("UNION ALL").then(more))
                .orElseThrow();
        return database.list(sql, row -> {
                    Instant claimedAt = Values.timeOrNull(row, 2);
                    boolean counts = claimedAt != null && row.getInteger(1) != ExecutionRows.code(Origin.BACKFILL);
                    return new Sample(
                            row.getInteger(0),
                            counts ? new Start(Values.time(row, 2), Math.max(0, row.getLong(3))) : null);
                })
                .map(samples -> {
                    int[] read = new int[SLICES];
                    samples.forEach(sample -> read[sample.place()]++);
                    return new Starts(
                            samples.stream()
                                    .map(Sample::start)
                                    .filter(Objects::nonNull)
                                    .toList(),
                            IntStream.of(read).anyMatch(count -> count > RUNS_PER_SLICE));
                });
    }

    /** It takes runs that have not started too, since a condition would let it read past any number of them. */
    private Sql newest(int slice, Instant from, Instant before) {
        return Sql.of(
                """
                SELECT * FROM (
                    SELECT %d AS slice, origin, claimed_at, claimed_at - fire_at AS late_ms
                    FROM %s WHERE job_key = ? AND id >= ? AND id < ? ORDER BY id DESC LIMIT %d
                ) AS runs""".formatted(slice, database.executionsVia("executions_by_job"), RUNS_PER_SLICE + 1),
                jobKey,
                Ids.firstAt(from),
                Ids.firstAt(before));
    }
}
