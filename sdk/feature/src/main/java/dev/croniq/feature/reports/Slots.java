package dev.croniq.feature.reports;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Renames;
import dev.croniq.schedule.FanIn;
import dev.croniq.schedule.Round;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Planned times in order, kept as evenly spaced stretches: a year of an hourly job is one entry. */
public final class Slots {
    record Stride(long firstMillis, long stepMillis) {}

    /** By the index of their first time. */
    @JsonProperty
    private final TreeMap<Integer, Stride> strides = new TreeMap<>();

    @JsonProperty
    private int size;

    /**
     * Another run of a slot's chain. Its time counts from the slot, so that most slots have the same ones.
     *
     * @param result what it came to before the backfill; null for a step that the slot starts with
     */
    record Related(String job, long afterMillis, Execution.@Nullable State result) {
        static Related of(PlannedRun run, Instant slot, Execution.@Nullable State result) {
            return new Related(run.job(), run.at().toEpochMilli() - slot.toEpochMilli(), result);
        }
    }

    /** The dead letter of a run that the slot repeats. */
    record Letter(UUID id, String job, Instant at, @Nullable String runnerId) {
        /** A trigger with metadata of its own did other work, which a backfill does not repeat. */
        static List<Letter> of(Stream<Execution> repeated) {
            return repeated.filter(run -> run.state() == Execution.State.DEAD
                            && !run.overrides().metadata())
                    .map(run -> new Letter(
                            run.id(),
                            run.jobKey(),
                            run.scheduledFor(),
                            run.overrides().runnerId()))
                    .toList();
        }
    }

    /** Those of the slots from an index on. */
    @JsonProperty
    private final TreeMap<Integer, List<Related>> related = new TreeMap<>();

    /** By the index of their slot. */
    @JsonProperty
    private final TreeMap<Integer, List<Letter>> letters = new TreeMap<>();

    void add(Instant slot, List<Related> others, List<Letter> dead) {
        if (!others.equals(relatedTo(size))) {
            related.put(size, others);
        }
        if (!dead.isEmpty()) {
            letters.put(size, dead);
        }
        add(slot);
    }

    /** The runs that a slot starts with: those of some steps, or else that of the backfill's own job. */
    public List<PlannedRun> startsOf(int index, String jobKey) {
        List<PlannedRun> steps = relatedTo(index).stream()
                .filter(run -> run.result() == null)
                .map(run -> new PlannedRun(run.job(), get(index).plusMillis(run.afterMillis())))
                .toList();
        return steps.isEmpty() ? List.of(new PlannedRun(jobKey, get(index))) : steps;
    }

    /** Refuses if both start the same step themselves. Neither knows of the other's runs, so both would run it. */
    public void requireNoStepOf(UUID backfill, Slots other) {
        Set<String> theirs = other.startedSteps().collect(Collectors.toSet());
        startedSteps().filter(theirs::contains).findFirst().ifPresent(step -> {
            throw OperationException.conflict(
                    "backfill_running",
                    "the backfill %s already makes up for the step '%s'; wait for it, or cancel it"
                            .formatted(backfill, step));
        });
    }

    /** What the other jobs that the slot's steps follow had come to. */
    public FanIn.Standing standing(Instant slot) {
        return job -> relatedTo(indexOf(slot)).stream()
                .filter(run -> run.job().equals(job) && run.result() != null)
                .map(run -> new Round.Part(slot.plusMillis(run.afterMillis()), run.result()))
                .toList();
    }

    /** The dead letters that this run of a slot has made needless, by its success or by a letter of its own. */
    public List<UUID> settledBy(Execution ended, Instant slot) {
        boolean settles = ended.state() == Execution.State.COMPLETED || ended.state() == Execution.State.DEAD;
        return letters.getOrDefault(indexOf(slot), List.of()).stream()
                .filter(letter -> settles
                        && letter.job().equals(ended.jobKey())
                        && letter.at().equals(ended.scheduledFor())
                        && Objects.equals(letter.runnerId(), ended.overrides().runnerId()))
                .map(Letter::id)
                .toList();
    }

    /** Negative if it is none of them. */
    int indexOf(Instant slot) {
        int low = 0;
        int high = size;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (get(middle).isBefore(slot)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low < size && get(low).equals(slot) ? low : -1;
    }

    /** Answers whether that changed anything. */
    public boolean rename(Renames renames) {
        List<Object> before = List.of(Map.copyOf(related), Map.copyOf(letters));
        related.replaceAll((index, runs) -> runs.stream()
                .map(run -> new Related(renames.key(run.job()), run.afterMillis(), run.result()))
                .toList());
        letters.replaceAll((index, dead) -> dead.stream()
                .map(letter -> new Letter(letter.id(), renames.key(letter.job()), letter.at(), letter.runnerId()))
                .toList());
        return !before.equals(List.of(related, letters));
    }

    private Stream<String> startedSteps() {
        return related.values().stream()
                .flatMap(List::stream)
                .filter(run -> run.result() == null)
                .map(Related::job);
    }

    private List<Related> relatedTo(int index) {
        Map.Entry<Integer, List<Related>> stretch = related.floorEntry(index);
        return stretch == null ? List.of() : stretch.getValue();
    }

    public void add(Instant slot) {
        Map.Entry<Integer, Stride> last = strides.lastEntry();
        if (last != null && last.getKey() == size - 1) {
            long first = last.getValue().firstMillis();
            strides.put(last.getKey(), new Stride(first, slot.toEpochMilli() - first));
        } else if (last == null || !get(size).equals(slot)) {
            strides.put(size, new Stride(slot.toEpochMilli(), 0));
        }
        size++;
    }

    public Instant get(int index) {
        Map.Entry<Integer, Stride> stride = requireNonNull(strides.floorEntry(index));
        return Instant.ofEpochMilli(stride.getValue().firstMillis()
                + (index - stride.getKey()) * stride.getValue().stepMillis());
    }

    public int size() {
        return size;
    }
}
