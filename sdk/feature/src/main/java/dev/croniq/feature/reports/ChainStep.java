package dev.croniq.feature.reports;

import dev.croniq.schedule.EventSchedule;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** @param waitingFor those of the jobs that its newest round lacks, or all if that was released */
public record ChainStep(String jobKey, EventSchedule.After after, List<String> waitingFor) {
    /** Those of the steps that are linked to this job, before or after it, by key. */
    public static List<ChainStep> around(String jobKey, List<ChainStep> steps) {
        Map<String, List<ChainStep>> byJob = new HashMap<>();
        steps.forEach(step -> step.keys()
                .forEach(key ->
                        byJob.computeIfAbsent(key, none -> new ArrayList<>()).add(step)));
        Set<ChainStep> linked = new LinkedHashSet<>();
        for (Deque<String> open = new ArrayDeque<>(List.of(jobKey)); !open.isEmpty(); ) {
            byJob.getOrDefault(open.remove(), List.of()).stream()
                    .filter(linked::add)
                    .flatMap(ChainStep::keys)
                    .forEach(open::add);
        }
        return linked.stream().sorted(Comparator.comparing(ChainStep::jobKey)).toList();
    }

    Stream<String> keys() {
        return Stream.concat(Stream.of(jobKey), after.jobs().stream());
    }
}
