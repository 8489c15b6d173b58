package dev.croniq.sources;

import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.operations.Plan;
import dev.croniq.sources.Comparison.Scheduled;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Pairs a job that is added with one that is retired, where nothing else is as like either. */
final class LikelyRenames {
    /** The surest first. */
    private static final List<Function<Scheduled, Object>> LIKENESSES = List.of(
            one -> List.of(one.job().withKey(""), times(one)),
            one -> Optional.<Object>ofNullable(one.job().command())
                    .orElse(one.job().key()),
            one -> one.job().command() == null ? times(one) : one.job().key());

    private LikelyRenames() {}

    /** By new key, the old one. */
    static Map<String, String> among(
            List<Plan.Change> changes, Map<String, Scheduled> before, Map<String, Scheduled> after) {
        Map<String, Scheduled> added = those(changes, Plan.Action.ADD, after);
        Map<String, Scheduled> gone = those(changes, Plan.Action.REMOVE, before);
        Map<String, String> pairs = new HashMap<>();
        for (Function<Scheduled, Object> likeness :
                gone.isEmpty() ? List.<Function<Scheduled, Object>>of() : LIKENESSES) {
            Map<Object, List<Scheduled>> old = gone.values().stream().collect(Collectors.groupingBy(likeness));
            added.values().stream().collect(Collectors.groupingBy(likeness)).forEach((like, fresh) -> {
                List<Scheduled> same = old.getOrDefault(like, List.of());
                if (fresh.size() == 1 && same.size() == 1) {
                    pairs.put(fresh.get(0).job().key(), same.get(0).job().key());
                }
            });
            pairs.keySet().forEach(added::remove);
            pairs.values().forEach(gone::remove);
        }
        return pairs;
    }

    private static Map<String, Scheduled> those(
            List<Plan.Change> changes, Plan.Action action, Map<String, Scheduled> jobs) {
        return changes.stream()
                .filter(change -> change.subject() == Plan.Subject.JOB && change.action() == action)
                .collect(Collectors.toMap(
                        Plan.Change::name,
                        change -> Objects.requireNonNull(jobs.get(change.name())),
                        (a, b) -> a,
                        HashMap::new));
    }

    private static List<String> times(Scheduled job) {
        return job.schedules().stream().map(ScheduleDefinition::expression).toList();
    }
}
