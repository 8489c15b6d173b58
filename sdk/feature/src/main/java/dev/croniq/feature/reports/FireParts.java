package dev.croniq.feature.reports;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Execution.State;
import dev.croniq.plugin.model.Renames;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a step of a chain has heard of fires that run on several runners. Such a fire ends with the last of them, and has
 * succeeded only if all did. It is stored.
 *
 * @param heard the parts of fires that are still unfinished on other runners
 * @param failed the parts that did not succeed, of fires that have ended; each waits for its replay
 * @param forgotten set once some of those were dropped for lack of room
 */
public record FireParts(
        List<Part> heard,
        @JsonSetter(nulls = Nulls.AS_EMPTY) List<Part> failed,
        @Nullable Boolean forgotten) {
    public static final FireParts NONE = new FireParts(List.of(), List.of(), null);

    private static final int MOST_FAILED = 200;

    /**
     * @param slot set if the result is a backfill's
     * @param partOf the fire's planned time; null for a whole result that schema 2 stored, which is given to its round
     * @param runnerId null for a success, which stands for all the others
     */
    public record Part(
            String jobKey,
            @Nullable BackfillSlot slot,
            @Nullable Instant partOf,
            State state,
            @Nullable String runnerId) {
        boolean sameFire(Part other) {
            return jobKey.equals(other.jobKey) && Objects.equals(partOf, other.partOf);
        }
    }

    /** @param result of the whole fire; null if there is nothing new to tell */
    public record Told(FireParts parts, @Nullable State result) {}

    /** @param runs those of its job that the scheduler holds */
    public Told with(Execution ended, Stream<Execution> runs) {
        State state = ended.state() == State.DEAD ? State.FAILED : ended.state();
        String runner = ended.overrides().runnerId();
        if (runner == null) {
            return new Told(this, state);
        }
        BackfillSlot slot = BackfillSlot.of(ended);
        Part own =
                new Part(ended.jobKey(), slot, ended.scheduledFor(), state, state == State.COMPLETED ? null : runner);
        Predicate<Part> replaced = part -> part.sameFire(own) && runner.equals(part.runnerId());
        List<Part> open = new ArrayList<>(Stream.concat(heard.stream().filter(replaced.negate()), Stream.of(own))
                .distinct()
                .toList());
        List<Part> earlier = new ArrayList<>(failed);
        boolean known = earlier.removeIf(replaced);
        if (runs.anyMatch(other -> other.overrides().runnerId() != null
                && !other.state().finished()
                && other.scheduledFor().equals(ended.scheduledFor())
                && Objects.equals(BackfillSlot.of(other), slot))) {
            return new Told(new FireParts(open, earlier, forgotten), null);
        }
        List<Part> fire = open.stream()
                .filter(part -> part.sameFire(own) && Objects.equals(part.slot(), slot))
                .toList();
        open.removeAll(fire);
        if (slot != null) {
            // A backfill runs the whole fire anew, on the runners that there are now.
            earlier.removeIf(own::sameFire);
        }
        boolean othersFailed = earlier.stream().anyMatch(own::sameFire)
                || (ended.origin() == Execution.Origin.REPLAY && !known && forgotten != null);
        fire.stream()
                .filter(part -> part.state() != State.COMPLETED)
                .forEach(part ->
                        earlier.add(new Part(part.jobKey(), null, part.partOf(), part.state(), part.runnerId())));
        State result = fire.stream().allMatch(part -> part.state() == state) ? state : State.FAILED;
        return new Told(bounded(open, earlier, own), othersFailed && result == State.COMPLETED ? null : result);
    }

    public FireParts without(Predicate<Part> which) {
        return new FireParts(
                heard.stream().filter(which.negate()).toList(),
                failed.stream().filter(which.negate()).toList(),
                forgotten);
    }

    public FireParts renamed(Renames renames) {
        UnaryOperator<Part> moved =
                part -> new Part(renames.key(part.jobKey()), part.slot(), part.partOf(), part.state(), part.runnerId());
        return new FireParts(
                heard.stream().map(moved).toList(), failed.stream().map(moved).toList(), forgotten);
    }

    /** Drops the oldest fires, each as a whole. */
    private FireParts bounded(List<Part> open, List<Part> earlier, Part newest) {
        boolean dropped = false;
        while (earlier.size() > MOST_FAILED && !earlier.get(0).sameFire(newest)) {
            dropped |= earlier.removeIf(earlier.get(0)::sameFire);
        }
        return new FireParts(open, earlier, dropped ? Boolean.TRUE : forgotten);
    }
}
