package dev.croniq.schedule;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Execution.State;
import dev.croniq.schedule.EventSchedule.After;
import dev.croniq.schedule.EventSchedule.Condition;
import dev.croniq.schedule.Round.Part;
import dev.croniq.schedule.Round.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rounds of one step that follows several jobs. It sorts each result into its round, and says what came of each. */
public final class FanIn {
    private static final int MOST_ROUNDS = 1000;

    /** So that a long outage is recorded over several sweeps, and holds up no fire. */
    private static final int MOST_CHECKED = 200;

    /** How soon a changed schedule is noticed in the search for rounds that nothing came for. */
    private static final Duration RECHECK = Duration.ofMinutes(1);

    /** How long rounds outlast their step, whose file may only be away for a moment. */
    private static final Duration WITHOUT_STEP = Duration.ofDays(7);

    /** What it needs of the scheduler. */
    public interface Surroundings {
        Instant now();

        List<Inputs.Planned> schedules(String job);

        /** The runs of the job that the scheduler holds. */
        Stream<Execution> runs(String job);

        void save(Round round);

        void remove(Round round);

        /** @param previous the planned round before this one, which a stretch of skips must end with to take it in */
        void recordSkip(String scheduleId, Instant at, @Nullable Instant previous, String reason);
    }

    /** The results that the history holds, for a round that is run again. */
    public interface Standing {
        Standing NONE = job -> List.of();

        List<Part> of(String job);

        default @Nullable State of(String job, Instant planned) {
            return of(job).stream()
                    .filter(part -> planned.equals(part.at()))
                    .findFirst()
                    .map(Part::result)
                    .orElse(null);
        }

        default @Nullable Instant timeOf(String job) {
            return of(job).stream().findFirst().map(Part::at).orElse(null);
        }
    }

    private final String scheduleId;
    private final Surroundings around;
    private final NavigableMap<Instant, Round> rounds = new TreeMap<>();

    private final FanIns all;

    /** Each planned round before this time has had a result, or has been recorded. Null until the first sweep. */
    private @Nullable Instant checked;

    FanIn(String scheduleId, Surroundings around, FanIns all) {
        this.all = all;
        this.scheduleId = scheduleId;
        this.around = around;
    }

    void restore(Round round) {
        rounds.put(round.at(), round);
    }

    Stream<Round> rounds() {
        return rounds.values().stream();
    }

    boolean isEmpty() {
        return rounds.isEmpty();
    }

    /** The times of the rounds that may yet release the step unaided. */
    Stream<Instant> waiting() {
        return rounds.values().stream()
                .filter(round -> round.status() == Status.WAITING)
                .map(Round::at);
    }

    /** The jobs that the newest round lacks, or all if it was released. */
    List<String> missing(After after) {
        Round newest = rounds.isEmpty() ? null : rounds.lastEntry().getValue();
        return after.jobs().stream()
                .filter(job -> newest == null
                        || newest.status() == Status.RELEASED
                        || !after.on().isMetBy(newest.part(job).result()))
                .toList();
    }

    /** Answers the step's planned time, if this result releases it. */
    Optional<Instant> hear(After after, String job, Instant time, State result, boolean replay, Standing standing) {
        Round round = find(after, job, time, replay, standing).orElse(null);
        if (round == null) {
            return Optional.empty();
        }
        Instant own = round.part(job).at();
        boolean standsIn = own != null && (round.planned() || sharesTime(round, job));
        round = round.with(job, new Part(standsIn ? own : time, result));
        for (String other : after.jobs()) {
            Instant at = round.part(other).at() == null
                    ? standing.timeOf(other)
                    : round.part(other).at();
            // A job that runs again for this round has yet to give its result.
            if (!other.equals(job) && at != null && all.underWay(other).contains(at)) {
                round = round.with(other, new Part(at, null));
            } else if (at != null && round.part(other).result() == null) {
                round = round.with(other, new Part(at, standing.of(other, at)));
            }
        }
        boolean met =
                round.parts().values().stream().allMatch(part -> after.on().isMetBy(part.result()));
        save(
                met
                        ? round.with(Status.RELEASED)
                        : round.status() == Status.RELEASED ? round.with(Status.SKIPPED) : round);
        judge(after, rounds.getOrDefault(round.at(), round));
        trim();
        return met ? Optional.of(plannedTime(round)) : Optional.empty();
    }

    /**
     * Records the rounds that nothing will complete.
     *
     * @param after null while the step is not defined
     */
    void sweep(@Nullable After after) {
        for (Round round : List.copyOf(rounds.values())) {
            if (after == null) {
                if (round.at().plus(WITHOUT_STEP).isBefore(around.now())) {
                    remove(round);
                }
            } else if (!fits(round, after)) {
                drop(round, "the jobs that it follows were changed");
            } else {
                judge(after, round);
            }
        }
        if (after == null || after.on() == Condition.FAILURE) {
            checked = null;
        } else {
            recordEmptyRounds(after);
        }
    }

    /** The step runs for this round by other means, so what the round holds must not release it again. */
    void close(Instant at) {
        Round round = rounds.get(at);
        if (round != null) {
            save(round.with(Status.RELEASED));
        }
    }

    /** A round begins with its first result, so one whose jobs were all skipped would leave no trace. */
    private void recordEmptyRounds(After after) {
        Instant now = around.now();
        Instant from = checked;
        if (from != null && from.isAfter(now)) {
            return;
        }
        Instant until = Stream.concat(
                        Stream.of(now.plus(RECHECK)),
                        after.jobs().stream().map(job -> from == null ? all.nextSlot(job) : all.earliest(job)))
                .min(Comparator.naturalOrder())
                .orElseThrow();
        if (from == null) {
            // Rounds lie ahead only if the clock has stepped back, and the times before them do not fire again.
            checked = rounds.isEmpty() || rounds.lastKey().isBefore(until) ? until : rounds.lastKey();
            return;
        }
        if (!until.isAfter(from)) {
            return;
        }
        Inputs inputs = new Inputs(after.jobs(), around::schedules, from);
        Instant at = inputs.roundFrom(from).orElse(until);
        for (int count = 0; at.isBefore(until) && !at.isAfter(now) && count < MOST_CHECKED; count++) {
            Instant round = at;
            if (!rounds.containsKey(round)
                    && after.jobs().stream()
                            .noneMatch(job -> all.mayCome(job, requireNonNullElse(inputs.timeIn(round, job), round)))) {
                around.recordSkip(
                        scheduleId,
                        round,
                        inputs.roundBefore(round).orElse(null),
                        "no result came from any of the jobs before it");
            }
            at = inputs.roundFrom(round.plusMillis(1)).orElse(until);
        }
        checked = at.isBefore(until) ? at : until;
    }

    private Optional<Round> find(After after, String job, Instant time, boolean replay, Standing standing) {
        rounds.values().stream()
                .filter(round -> !fits(round, after))
                .toList()
                .forEach(round -> drop(round, "the jobs that it follows were changed"));
        Round own = withRun(job, time).orElse(null);
        if (own != null && (own.status() != Status.RELEASED || replay)) {
            // A replay releases a round again only if it changes what the step would find.
            boolean stale = own.status() == Status.RELEASED && own.part(job).result() == State.COMPLETED;
            return stale ? Optional.empty() : Optional.of(own);
        }
        if (own != null) {
            remove(own);
        }
        Inputs inputs = new Inputs(after.jobs(), around::schedules, time);
        if (inputs.isPlanned(job, time)) {
            return inputs.roundOf(job, time).map(at -> planned(after, inputs, at, job));
        }
        if (after.jobs().stream().anyMatch(other -> standing.timeOf(other) != null)) {
            return Optional.of(again(after, job, time, standing));
        }
        Optional<Round> planned = inputs.roundNear(job, time)
                .map(rounds::get)
                .filter(round -> round.planned() && lacks(round, after, job));
        if (planned.isPresent() && !isShared(after, job, time)) {
            return planned;
        }
        return Optional.of(unplanned(after, job, time));
    }

    /** A run that is repeated brings its partners from the history, and must not join the round of any other. */
    private Round again(After after, String job, Instant time, Standing standing) {
        for (String other : after.jobs()) {
            Instant at = standing.timeOf(other);
            if (at != null) {
                Inputs inputs = new Inputs(after.jobs(), around::schedules, at);
                Optional<Instant> round = inputs.isPlanned(other, at) ? inputs.roundOf(other, at) : Optional.empty();
                if (round.isPresent()) {
                    return planned(after, inputs, round.get(), job);
                }
            }
        }
        return begunBy(after, time);
    }

    /** Makes a planned round, with the results that came before it did. */
    private Round planned(After after, Inputs inputs, Instant at, String arriving) {
        Map<String, Part> parts = new LinkedHashMap<>();
        for (String job : after.jobs()) {
            Instant time = inputs.timeIn(at, job);
            // It is in another round if a schedule was edited in between.
            Part part = withRun(job, time)
                    .filter(round -> round.status() != Status.RELEASED)
                    .map(round -> round.part(job))
                    .orElse(new Part(time, null));
            boolean open = part.result() == null && !job.equals(arriving) && (time == null || !all.mayCome(job, time));
            parts.put(job, open ? adopt(inputs, at, job, part) : part);
        }
        return new Round(scheduleId, at, true, parts, Status.WAITING);
    }

    /** Takes the newest unplanned run of the job that serves this round out of its own. */
    private Part adopt(Inputs inputs, Instant at, String job, Part wanted) {
        for (Round round : rounds.descendingMap().values()) {
            Part run = round.part(job);
            if (!round.planned() && round.status() != Status.RELEASED && run.at() != null && run.result() != null) {
                if (inputs.roundNear(job, run.at()).equals(Optional.of(at))) {
                    Round rest = round.with(job, Part.ANY);
                    if (rest.parts().values().stream().allMatch(Part.ANY::equals)) {
                        remove(round);
                    } else {
                        save(rest);
                    }
                    return new Part(requireNonNullElse(wanted.at(), run.at()), run.result());
                }
                if (run.at().isBefore(at)) {
                    break;
                }
            }
        }
        return wanted;
    }

    /** The round beside this run that it belongs to, or else a new one. */
    private Round unplanned(After after, String job, Instant time) {
        Optional<Round> beside = Stream.of(rounds.floorEntry(time), rounds.higherEntry(time))
                .filter(Objects::nonNull)
                .map(Map.Entry::getValue)
                .min(Comparator.comparing((Round round) -> !joins(round, after, job, time))
                        .thenComparing(round -> distance(round.at(), time)))
                .filter(round -> joins(round, after, job, time));
        return beside.orElseGet(() -> begunBy(after, time));
    }

    private Round begunBy(After after, Instant time) {
        Map<String, Part> parts = new LinkedHashMap<>();
        after.jobs()
                .forEach(other ->
                        parts.put(other, all.underWay(other).contains(time) ? new Part(time, null) : Part.ANY));
        Instant free = time;
        while (rounds.containsKey(free)) {
            free = free.plusMillis(1);
        }
        return new Round(scheduleId, free, false, parts, Status.WAITING);
    }

    /**
     * A run that failed keeps its place, so that the next does not pair with what is left over. Only the last of a
     * round can be made good, since otherwise a second try looks just like the start of the next round.
     */
    private boolean joins(Round round, After after, String job, Instant time) {
        if (round.planned() || !lacks(round, after, job)) {
            return false;
        }
        Instant own = round.part(job).at();
        for (String other : after.jobs()) {
            Instant at = round.part(other).at();
            if (!other.equals(job)
                    && at != null
                    && ((own != null && at.isAfter(own))
                            || all.underWay(other).stream()
                                    .anyMatch(newer -> distance(newer, time).compareTo(distance(at, time)) < 0))) {
                return false;
            }
        }
        return true;
    }

    /** Whether another of the jobs runs for this very time, as when a job before both was triggered. */
    private boolean isShared(After after, String job, Instant time) {
        return after.jobs().stream()
                .anyMatch(other -> !other.equals(job) && all.underWay(other).contains(time));
    }

    private static boolean sharesTime(Round round, String job) {
        return round.parts().entrySet().stream()
                .anyMatch(other -> !other.getKey().equals(job)
                        && Objects.equals(other.getValue().at(), round.part(job).at()));
    }

    private boolean lacks(Round round, After after, String job) {
        Part part = round.part(job);
        return round.status() != Status.RELEASED
                && !after.on().isMetBy(part.result())
                && (part.at() == null || part.result() != null || !all.mayCome(job, part.at()));
    }

    private void judge(After after, Round round) {
        if (round.status() != Status.WAITING) {
            return;
        }
        if (after.on() == Condition.FAILURE
                && round.parts().values().stream().anyMatch(part -> part.result() == State.COMPLETED)) {
            // This is the usual case for such a step, and no news.
            save(round.with(Status.SKIPPED));
            return;
        }
        after.jobs().stream()
                .map(job -> obstacle(round, after, job))
                .filter(Objects::nonNull)
                .findFirst()
                .ifPresent(reason -> {
                    save(round.with(Status.SKIPPED));
                    Instant previous = round.planned()
                            ? new Inputs(after.jobs(), around::schedules, round.at())
                                    .roundBefore(round.at())
                                    .orElse(Instant.EPOCH)
                            : null;
                    around.recordSkip(scheduleId, round.at(), previous, reason);
                });
    }

    private @Nullable String obstacle(Round round, After after, String job) {
        Part part = round.part(job);
        if (part.result() != null) {
            return after.on().isMetBy(part.result())
                    ? null
                    : job + (part.result() == State.CANCELLED ? " was cancelled" : " failed");
        }
        Instant next = rounds.higherKey(round.at());
        boolean mayCome = part.at() != null
                ? all.mayCome(job, part.at())
                : next == null
                        || next.isAfter(around.now())
                        || all.underWay(job).stream().anyMatch(next::isAfter);
        return mayCome ? null : "no result came from " + job;
    }

    /** A round in which all succeeded has nothing to replay, so only the newest of those is of any use. */
    private void trim() {
        rounds.headMap(rounds.lastKey()).values().stream()
                .filter(round ->
                        !round.planned() || checked == null || round.at().isBefore(checked))
                .filter(round -> round.status() != Status.WAITING
                        && round.parts().values().stream().allMatch(part -> part.result() == State.COMPLETED))
                .toList()
                .forEach(this::remove);
        if (rounds.size() > MOST_ROUNDS) {
            drop(
                    rounds.values().stream()
                            .filter(round -> round.status() != Status.WAITING)
                            .findFirst()
                            .orElse(rounds.firstEntry().getValue()),
                    "more than %d rounds were waiting".formatted(MOST_ROUNDS));
        }
    }

    private Optional<Round> withRun(String job, @Nullable Instant time) {
        return rounds.descendingMap().values().stream()
                .filter(round -> time != null && time.equals(round.part(job).at()))
                .findFirst();
    }

    private static boolean fits(Round round, After after) {
        return round.parts().size() == after.jobs().size()
                && round.parts().keySet().containsAll(after.jobs());
    }

    private static Instant plannedTime(Round round) {
        return round.planned()
                ? round.at()
                : round.parts().values().stream()
                        .map(part -> requireNonNullElse(part.at(), Instant.MIN))
                        .max(Comparator.naturalOrder())
                        .orElseThrow();
    }

    private static Duration distance(Instant one, Instant other) {
        return Duration.between(one, other).abs();
    }

    private void drop(Round round, String reason) {
        if (round.status() == Status.WAITING) {
            around.recordSkip(scheduleId, round.at(), null, reason);
        }
        if (checked != null && !checked.isAfter(round.at())) {
            checked = round.at().plusMillis(1);
        }
        remove(round);
    }

    private void save(Round round) {
        rounds.put(round.at(), round);
        around.save(round);
    }

    private void remove(Round round) {
        rounds.remove(round.at());
        around.remove(round);
    }
}
