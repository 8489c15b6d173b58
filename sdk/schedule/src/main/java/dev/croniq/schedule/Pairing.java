package dev.croniq.schedule;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Which planned times of several jobs belong together: one of each, where they lie closest, and none twice. It depends
 * on the schedules alone, so nothing that happens to a run can shift it. A round is known by its last time, and as
 * {@link PlannedTimes} this gives those.
 */
final class Pairing implements PlannedTimes {
    /** Longer spans are measured on the wall clock, or 06:00 and 18:00 would pair the other way when clocks change. */
    private static final Duration SHORT = Duration.ofHours(3);

    /** How many times of the rarest job are tried in search of a round. */
    private static final int MOST_TRIED = 100;

    /**
     * Each job's newest time up to an end.
     *
     * @param last which job has that end; of two sets that are as close, the one that ends later in the list wins
     */
    private record Candidate(Instant end, List<Instant> times, Duration span, int last) {}

    private static final Comparator<Candidate> BEST_FIRST = Comparator.comparing(Candidate::span)
            .thenComparing(Candidate::last, Comparator.reverseOrder())
            .thenComparing(Candidate::end);

    private final List<PlannedTimes> jobs;
    private final ZoneId zone;

    // Without these, each pairing that follows another would multiply the work.
    private final Map<Instant, Optional<Candidate>> candidates = new HashMap<>();
    private final Map<Instant, List<Instant>> following = new HashMap<>();
    private final Map<Instant, Optional<Instant>> endsAfter = new HashMap<>();
    private final Map<Instant, Optional<Instant>> endsBefore = new HashMap<>();

    Pairing(List<PlannedTimes> jobs, ZoneId zone) {
        this.jobs = jobs;
        this.zone = zone;
    }

    /** The end of the round that a planned time of one of the jobs is in. */
    Optional<Instant> roundOf(PlannedTimes job, Instant time) {
        return best(jobs.indexOf(job), time)
                .filter(round -> round.span().isZero()
                        || IntStream.range(0, jobs.size())
                                .allMatch(other ->
                                        best(other, round.times().get(other)).equals(Optional.of(round))))
                .map(Candidate::end);
    }

    @Override
    public Optional<Instant> after(Instant time) {
        return endsAfter.computeIfAbsent(time, same -> {
            PlannedTimes rarest = Collections.max(
                    jobs, Comparator.comparing(job -> job.after(time).orElse(Instant.MAX)));
            Optional<Instant> first = rarest.atOrBefore(time).or(() -> rarest.after(time));
            return search(rarest, first, rarest::after, end -> end.isAfter(time));
        });
    }

    @Override
    public Optional<Instant> atOrBefore(Instant time) {
        return endsBefore.computeIfAbsent(time, same -> {
            PlannedTimes rarest = Collections.min(
                    jobs, Comparator.comparing(job -> job.atOrBefore(time).orElse(Instant.MIN)));
            return search(
                    rarest,
                    rarest.atOrBefore(time),
                    tried -> rarest.atOrBefore(tried.minusMillis(1)),
                    end -> !end.isAfter(time));
        });
    }

    private Optional<Instant> search(
            PlannedTimes job,
            Optional<Instant> first,
            Function<Instant, Optional<Instant>> next,
            Predicate<Instant> wanted) {
        return Stream.iterate(first, Optional::isPresent, tried -> tried.flatMap(next))
                .limit(MOST_TRIED)
                .flatMap(tried -> roundOf(job, tried.orElseThrow()).stream())
                .filter(wanted)
                .findFirst();
    }

    /** The closest set with this time in it ends with that time, or with the next of another job. */
    private Optional<Candidate> best(int job, Instant time) {
        List<Instant> ends = following.computeIfAbsent(
                time,
                same -> Stream.concat(Stream.of(time), jobs.stream().flatMap(other -> other.after(time).stream()))
                        .distinct()
                        .toList());
        return ends.stream()
                .flatMap(end -> candidates.computeIfAbsent(end, this::endingAt).stream())
                .filter(candidate -> candidate.times().get(job).equals(time))
                .min(BEST_FIRST);
    }

    private Optional<Candidate> endingAt(Instant end) {
        List<Instant> times = new ArrayList<>();
        jobs.forEach(job -> job.atOrBefore(end).ifPresent(times::add));
        if (times.size() < jobs.size()) {
            return Optional.empty();
        }
        Instant start = requireNonNull(Collections.min(times));
        Duration span = Duration.between(start, end);
        if (span.compareTo(SHORT) > 0) {
            span = Duration.between(
                    start.atZone(zone).toLocalDateTime(), end.atZone(zone).toLocalDateTime());
        }
        return Optional.of(new Candidate(end, times, span, times.lastIndexOf(end)));
    }
}
