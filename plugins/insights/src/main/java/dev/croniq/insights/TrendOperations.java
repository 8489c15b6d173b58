package dev.croniq.insights;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.croniqfile.ScheduleEdits;
import dev.croniq.feature.Host;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Insights.Period;
import dev.croniq.plugin.operations.Trends;
import dev.croniq.plugin.store.Statistics;
import dev.croniq.plugin.store.Statistics.Quarter;
import dev.croniq.plugin.store.Statistics.Start;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.IntStream;

record TrendOperations(Host host) implements Trends {

    @Override
    public Future<JobTrend> ofJob(Caller caller, TrendQuery request) {
        String key = request.jobKey();
        ZoneId zone = requireNonNullElse(ScheduleEdits.zone("tz", request.tz()), ZoneId.of("UTC"));
        List<Instant> edges = edges(requireNonNullElse(request.window(), Period.MONTH), zone);
        Instant from = edges.get(0);
        Instant to = edges.get(edges.size() - 1);
        Statistics statistics = host.store().statistics();
        return statistics
                .hoursOf(key, from, to)
                .compose(hours -> statistics.starts(key, from, to).compose(starts -> {
                    JobTrend trend = new JobTrend(
                            span(from, to, hours, starts.runs()),
                            IntStream.range(1, edges.size())
                                    .mapToObj(at -> span(edges.get(at - 1), edges.get(at), hours, starts.runs()))
                                    .toList(),
                            starts.sampled());
                    // A job that was deleted still has its history, but a mistyped key must not pass for an idle job.
                    return hours.isEmpty()
                            ? host.read(scheduler -> scheduler.job(key)).map(trend)
                            : Future.succeededFuture(trend);
                }));
    }

    /** Where each bucket starts, and then where the present one ends. */
    private List<Instant> edges(Period window, ZoneId zone) {
        Instant now = host.clock().instant();
        if (window == Period.DAY) {
            Instant hour = now.truncatedTo(ChronoUnit.HOURS);
            return IntStream.rangeClosed(-23, 1)
                    .mapToObj(hours -> hour.plus(Duration.ofHours(hours)))
                    .toList();
        }
        LocalDate today = LocalDate.ofInstant(now, zone);
        return today.minusDays(window.length().toDays() - 1)
                .datesUntil(today.plusDays(2))
                .map(day -> day.atStartOfDay(zone).toInstant())
                .toList();
    }

    private static TrendSpan span(Instant from, Instant to, List<Quarter> hours, List<Start> starts) {
        var tallies = hours.stream()
                .filter(hour -> isWithin(hour.start(), from, to))
                .map(Quarter::tally)
                .toList();
        long[] late = starts.stream()
                .filter(start -> isWithin(start.at(), from, to))
                .mapToLong(Start::lateMs)
                .sorted()
                .toArray();
        return new TrendSpan(
                from,
                to,
                tallies.stream().mapToLong(Statistics.Tally::completed).sum(),
                tallies.stream()
                        .mapToLong(tally -> tally.failed() + tally.dead())
                        .sum(),
                late.length == 0 ? null : late[(late.length - 1) / 2],
                late.length == 0 ? null : late[late.length - 1]);
    }

    private static boolean isWithin(Instant time, Instant from, Instant to) {
        return !time.isBefore(from) && time.isBefore(to);
    }
}
