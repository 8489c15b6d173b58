package dev.croniq.schedule;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.model.ScheduleDefinition;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Which jobs follow which, to find a chain that would never end. */
public final class ChainGraph {
    /** By job, then by schedule. */
    private final Map<String, Map<String, List<String>>> before = new HashMap<>();

    /** How many steps wait for each job. */
    private final Map<String, Integer> followers = new HashMap<>();

    public void add(ScheduleDefinition step) {
        remove(step);
        List<String> earlier = EventSchedule.jobsBefore(step);
        before.computeIfAbsent(step.jobKey(), key -> new TreeMap<>()).put(step.id(), earlier);
        earlier.forEach(job -> followers.merge(job, 1, Integer::sum));
    }

    public void remove(ScheduleDefinition step) {
        before.computeIfPresent(step.jobKey(), (key, steps) -> {
            for (String job : requireNonNullElse(steps.remove(step.id()), List.<String>of())) {
                followers.computeIfPresent(job, (same, count) -> count == 1 ? null : count - 1);
            }
            return steps.isEmpty() ? null : steps;
        });
    }

    /** Describes the shortest cycle that this step is on, or would be if it were added. */
    public Optional<String> cycleWith(ScheduleDefinition step) {
        String start = step.jobKey();
        // Or each step of a long chain would walk all the steps before it.
        if (!followers.containsKey(start) && !EventSchedule.jobsBefore(step).contains(start)) {
            return Optional.empty();
        }
        Map<String, String> reachedFrom = new HashMap<>();
        Deque<String> open = new ArrayDeque<>(List.of(start));
        while (!open.isEmpty() && !reachedFrom.containsKey(start)) {
            String job = open.remove();
            for (List<String> earlier : job.equals(start)
                    ? List.of(EventSchedule.jobsBefore(step))
                    : before.getOrDefault(job, Map.of()).values()) {
                earlier.stream()
                        .filter(key -> reachedFrom.putIfAbsent(key, job) == null)
                        .forEach(open::add);
            }
        }
        if (!reachedFrom.containsKey(start)) {
            return Optional.empty();
        }
        Deque<String> cycle = new ArrayDeque<>(List.of(start));
        do {
            cycle.addFirst(requireNonNull(reachedFrom.get(cycle.getFirst())));
        } while (!cycle.getFirst().equals(start));
        return Optional.of("this chain is a cycle: " + String.join(" after ", cycle));
    }
}
