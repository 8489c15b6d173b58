package dev.croniq.schedule;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.model.ScheduleDefinition;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The jobs that a step follows, with the planned times that each has from a given time on. */
public final class Inputs {
    /** A job that is more steps away from any schedule than this counts as having no planned times. */
    private static final int DEEPEST = 200;

    /**
     * One schedule of a job.
     *
     * @param next the first slot that has not been dealt with
     */
    public record Planned(
            ScheduleDefinition definition,
            Timetable timetable,
            @Nullable EventSchedule cue,
            Timetable.@Nullable Slot next) {
        List<String> followed() {
            return cue instanceof EventSchedule.After after ? after.jobs() : List.of();
        }
    }

    private final Function<String, List<Planned>> schedules;
    private final Instant from;
    private final Map<String, Optional<PlannedTimes>> byJob = new HashMap<>();
    private final Optional<Pairing> pairing;
    private @Nullable ZoneId zone;

    public Inputs(List<String> jobs, Function<String, List<Planned>> schedules, Instant from) {
        this.schedules = schedules;
        this.from = from;
        List<PlannedTimes> times = timesOf(jobs, 0);
        this.pairing = times.isEmpty() ? Optional.empty() : Optional.of(pair(times));
    }

    public boolean isPlanned(String job, Instant time) {
        return timesOf(job).filter(times -> times.has(time)).isPresent();
    }

    /** The round that a planned time of the job is in. An hourly job beside a daily one has many that are in none. */
    public Optional<Instant> roundOf(String job, Instant planned) {
        return pairing.flatMap(all -> all.roundOf(timesOf(job).orElseThrow(), planned));
    }

    /** The first round at this time or later. */
    public Optional<Instant> roundFrom(Instant time) {
        return pairing.flatMap(all -> all.after(time.minusMillis(1)));
    }

    Optional<Instant> roundBefore(Instant time) {
        return pairing.flatMap(all -> all.atOrBefore(time.minusMillis(1)));
    }

    /** Null if the job has no planned times. */
    public @Nullable Instant timeIn(Instant round, String job) {
        return timesOf(job).flatMap(times -> times.atOrBefore(round)).orElse(null);
    }

    /** The round that a run at another time may serve: that of the job's latest time or, if it has none, the nearest. */
    Optional<Instant> roundNear(String job, Instant time) {
        Stream<Instant> around = pairing.stream()
                .flatMap(all -> Stream.of(all.atOrBefore(time), all.after(time)))
                .flatMap(Optional::stream);
        return timesOf(job).isEmpty()
                ? around.min(Comparator.comparing(
                        round -> Duration.between(round, time).abs()))
                : around.filter(round -> !requireNonNull(timeIn(round, job)).isAfter(time))
                        .max(Comparator.naturalOrder());
    }

    private Optional<PlannedTimes> timesOf(String job) {
        return byJob.getOrDefault(job, Optional.empty());
    }

    /** Branches of one chain share their times, which are then given once. */
    private List<PlannedTimes> timesOf(List<String> jobs, int depth) {
        for (String job : jobs) {
            // The empty entry ends a cycle.
            if (depth < DEEPEST && byJob.putIfAbsent(job, Optional.empty()) == null) {
                byJob.put(job, find(job, depth));
            }
        }
        return jobs.stream().flatMap(job -> timesOf(job).stream()).distinct().toList();
    }

    private Optional<PlannedTimes> find(String job, int depth) {
        List<PlannedTimes> all = new ArrayList<>();
        for (Planned schedule : schedules.apply(job)) {
            ScheduleDefinition definition = schedule.definition();
            List<PlannedTimes> followed = timesOf(schedule.followed(), depth + 1);
            if (!followed.isEmpty()) {
                all.add(followed.size() == 1 ? followed.get(0) : pair(followed));
            } else if (hasTimes(schedule)) {
                zone = zone == null ? definition.timezone() : zone;
                all.add(new PlannedTimes.Fires(schedule.timetable()));
            }
        }
        return all.size() > 1
                ? Optional.of(new PlannedTimes.AnyOf(all))
                : all.stream().findFirst();
    }

    /** A program's own schedule may count from whatever time it is given, so it has no times to look back on. */
    private boolean hasTimes(Planned schedule) {
        return !schedule.definition().expression().equals(ScheduleDefinition.CUSTOM)
                && schedule.timetable().next(from.minusMillis(1)).isPresent();
    }

    private Pairing pair(List<PlannedTimes> times) {
        return new Pairing(times, requireNonNullElse(zone, ZoneOffset.UTC));
    }
}
