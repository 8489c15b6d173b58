package dev.croniq.feature.reports;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.croniq.plugin.model.Renames;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Planned times in order, kept as evenly spaced stretches: a year of an hourly job is one entry. */
public final class Slots {
    record Stride(long firstMillis, long stepMillis) {}

    /** By the index of their first time. */
    @JsonProperty
    private final TreeMap<Integer, Stride> strides = new TreeMap<>();

    @JsonProperty
    private int size;

    /** The steps that the slots from an index on start with. None means the backfill's own job. */
    @JsonProperty
    private final TreeMap<Integer, List<String>> steps = new TreeMap<>();

    void add(Instant slot, List<String> startWith) {
        if (!startWith.equals(stepsOf(size))) {
            steps.put(size, startWith);
        }
        add(slot);
    }

    /** Answers whether that changed a step. */
    public boolean rename(Renames renames) {
        boolean changes = steps.values().stream().flatMap(List::stream).anyMatch(renames::moves);
        steps.replaceAll((index, keys) -> keys.stream().map(renames::key).toList());
        return changes;
    }

    public List<String> stepsOf(int index) {
        Map.Entry<Integer, List<String>> stretch = steps.floorEntry(index);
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
