package dev.croniq.insights.timeline;

import static java.util.Comparator.comparing;

import dev.croniq.plugin.operations.Timelines.Due;
import dev.croniq.plugin.operations.Timelines.Wait;
import dev.croniq.plugin.store.Activity.Run;
import dev.croniq.plugin.store.Activity.Waiting;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The stretches in which a job's runs were due and had not started. */
final class Waits {
    private Waits() {}

    /** A past wait counts if it is longer than a column, since every run waits for a moment. */
    static List<Wait> of(List<Run> runs, Stream<Waiting> waiting, Window window) {
        List<Wait> waits = new ArrayList<>();
        Instant until = Instant.MIN;
        for (Run run : runs.stream()
                .filter(one -> Duration.between(one.due(), one.start()).compareTo(window.column()) > 0)
                .sorted(comparing(Run::due))
                .toList()) {
            Due due = new Due(run.due(), run.due());
            boolean joins = !run.due().isAfter(until);
            until = Bars.later(until, run.start());
            if (joins) {
                Wait last = waits.remove(waits.size() - 1);
                waits.add(new Wait(last.due().and(due), until, last.count() + 1));
            } else {
                waits.add(new Wait(due, until, 1));
            }
        }
        waiting.forEach(still -> waits.add(new Wait(new Due(still.firstDue(), still.lastDue()), null, still.count())));
        waits.removeIf(
                wait -> !window.touches(wait.due().first(), Objects.requireNonNullElse(wait.until(), window.now())));
        return waits;
    }
}
