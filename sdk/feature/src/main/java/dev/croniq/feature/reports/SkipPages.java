package dev.croniq.feature.reports;

import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Skip;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.store.History;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lists a job's skips. An incomplete round that was released after all is no skip any more, and is left out. */
public record SkipPages(History history, Worker worker, Supplier<Future<Chain>> chains, Jobs.Skips filter, int limit) {
    private static final int MOST_READ = 10_000;

    /** Newest first. */
    public Future<List<Skip>> read() {
        return read(limit);
    }

    private Future<List<Skip>> read(int rows) {
        return history.skips(filter.jobKey(), filter.since(), filter.until(), rows)
                .compose(stored -> {
                    if (stored.stream().noneMatch(skip -> skip.reason() == Skip.Reason.INCOMPLETE)) {
                        return Future.succeededFuture(stored);
                    }
                    return chains.get()
                            .compose(chain -> withoutReleased(stored, chain))
                            .compose(page -> page.size() < limit && stored.size() == rows
                                    ? read(2 * rows)
                                    : Future.succeededFuture(page));
                });
    }

    private Future<List<Skip>> withoutReleased(List<Skip> stored, Chain chain) {
        List<Skip> left = new ArrayList<>();
        Future<?> done = Future.succeededFuture();
        for (Skip skip : stored) {
            if (skip.reason() == Skip.Reason.INCOMPLETE) {
                done = done.compose(next -> history.plannedFor(filter.jobKey(), skip.from(), skip.to(), MOST_READ))
                        .compose(runs -> runs.isEmpty()
                                ? Future.succeededFuture(List.of(skip))
                                : worker.offLoop(() -> rest(skip, runs, chain)))
                        .map(left::addAll);
            }
        }
        return done.map(all -> Stream.concat(
                        left.stream(), stored.stream().filter(skip -> skip.reason() != Skip.Reason.INCOMPLETE))
                .filter(skip -> filter.since() == null || !skip.to().isBefore(filter.since()))
                .filter(skip -> filter.until() == null || !skip.from().isAfter(filter.until()))
                .sorted(Comparator.comparing(Skip::from).thenComparing(Skip::to).reversed())
                .limit(limit)
                .toList());
    }

    /** The stretches that remain. If the present schedules do not give its rounds, only its count can be corrected. */
    private static List<Skip> rest(Skip skip, List<Execution> runs, Chain chain) {
        Set<Instant> ran = runs.stream().map(Execution::scheduledFor).collect(Collectors.toSet());
        chain.forgetTimes();
        List<Instant> rounds = Stream.iterate(
                        chain.timeFrom(skip.jobKey(), skip.from()),
                        round -> round.filter(at -> !at.isAfter(skip.to())).isPresent(),
                        round -> round.flatMap(at -> chain.timeFrom(skip.jobKey(), at.plusMillis(1))))
                .limit(MOST_READ)
                .map(Optional::orElseThrow)
                .toList();
        if (rounds.size() != skip.count()) {
            long count = skip.from().equals(skip.to()) ? 0 : skip.count() - ran.size();
            return count > 0 ? List.of(part(skip, 0, skip.from(), skip.to(), count)) : List.of();
        }
        List<Skip> parts = new ArrayList<>();
        int first = 0;
        for (int index = 0; index <= rounds.size(); index++) {
            if (index == rounds.size() || ran.contains(rounds.get(index))) {
                if (index > first) {
                    parts.add(part(skip, first, rounds.get(first), rounds.get(index - 1), index - first));
                }
                first = index + 1;
            }
        }
        return parts;
    }

    /** @param offset of its first round, which gives it an id of its own */
    private static Skip part(Skip skip, long offset, Instant from, Instant to, long count) {
        UUID id = new UUID(skip.id().getMostSignificantBits(), skip.id().getLeastSignificantBits() ^ (offset << 32));
        return new Skip(id, skip.jobKey(), skip.scheduleId(), from, to, count, skip.reason(), skip.detail());
    }
}
