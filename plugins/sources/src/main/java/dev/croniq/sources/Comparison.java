package dev.croniq.sources;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.croniqfile.Croniqfile;
import dev.croniq.croniqfile.Settings;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.AlertRule;
import dev.croniq.plugin.model.CalendarDefinition;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.JobSettings;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Plan;
import dev.croniq.plugin.operations.Plan.Action;
import dev.croniq.plugin.operations.Plan.Change;
import dev.croniq.plugin.operations.Plan.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How two states of a source differ, field by field. It knows nothing of what runs. */
record Comparison(Caller caller, Hidden hidden) {

    record Scheduled(Job job, List<ScheduleDefinition> schedules) {
        static Map<String, Scheduled> in(Definitions all) {
            Map<String, Scheduled> jobs = new TreeMap<>();
            all.jobs().forEach(job -> jobs.put(job.key(), new Scheduled(job, new ArrayList<>(1))));
            all.schedules()
                    .forEach(one -> jobs.computeIfPresent(one.jobKey(), (key, job) -> {
                        job.schedules().add(one);
                        return job;
                    }));
            return jobs;
        }
    }

    /**
     * @param outside what the API has made, and the source takes over
     * @param renames by new key, the old one
     */
    List<Change> between(Croniqfile before, Definitions outside, Croniqfile after, Map<String, String> renames) {
        List<Change> changes = jobs(
                Scheduled.in(before.definitions()), Scheduled.in(outside), Scheduled.in(after.definitions()), renames);
        Set<String> adopted =
                outside.calendars().stream().map(CalendarDefinition::name).collect(Collectors.toSet());
        Function<Definitions, Map<String, Fields>> calendars =
                all -> all.calendars().stream().collect(Collectors.toMap(CalendarDefinition::name, Fields::of));
        changes.addAll(among(
                Subject.CALENDAR,
                calendars.apply(before.definitions().and(outside)),
                calendars.apply(after.definitions()),
                adopted));
        changes.addAll(among(Subject.GROUP, groups(before), groups(after), Set.of()));
        changes.addAll(among(Subject.CHANNEL, channels(before), channels(after), Set.of()));
        changes.addAll(among(Subject.ALERT_RULE, rules(before), rules(after), Set.of()));
        changes.addAll(among(Subject.SETTINGS, blocks(before), blocks(after), Set.of()));
        return changes;
    }

    /** None, or one change that waits for a restart. */
    List<Change> between(Settings startedWith, Settings wanted) {
        List<Plan.Field> fields = settings(startedWith).to(settings(wanted), hidden, true);
        var restart = new Plan.Effect(Plan.Effect.Kind.NEEDS_RESTART, "these take effect at the next start");
        return fields.isEmpty()
                ? List.of()
                : List.of(new Change(Subject.SETTINGS, "server", Action.CHANGE, null, fields, null, List.of(restart)));
    }

    private List<Change> jobs(
            Map<String, Scheduled> before,
            Map<String, Scheduled> outside,
            Map<String, Scheduled> after,
            Map<String, String> renames) {
        List<Change> changes = new ArrayList<>();
        after.forEach((key, wanted) -> {
            String renamedFrom = renames.get(key);
            String oldKey = renamedFrom == null ? key : renamedFrom;
            Scheduled old = before.getOrDefault(oldKey, outside.get(oldKey));
            Action action = renamedFrom != null
                    ? Action.RENAME
                    : old == null ? Action.ADD : before.containsKey(key) ? Action.CHANGE : Action.ADOPT;
            List<Plan.Field> fields = wanted.equals(old) ? List.of() : fields(old, wanted);
            if (action != Action.CHANGE || !fields.isEmpty()) {
                changes.add(change(Subject.JOB, key, action, renamedFrom, fields));
            }
        });
        Set<String> renamed = Set.copyOf(renames.values());
        before.keySet().stream()
                .filter(key -> !after.containsKey(key) && !renamed.contains(key))
                .forEach(key -> changes.add(change(Subject.JOB, key, Action.REMOVE, null, List.of())));
        return changes;
    }

    /** A new job shows what it does not leave at its default. */
    private List<Plan.Field> fields(@Nullable Scheduled old, Scheduled wanted) {
        Job job = wanted.job();
        Fields from = old == null
                ? Fields.of(
                        JobSettings.withCommand(Job.named(job.key()), job.command())
                                .withCommand(null),
                        List.of(),
                        hidden)
                : Fields.of(old.job(), old.schedules(), hidden);
        return from.to(Fields.of(job, wanted.schedules(), hidden), hidden, old == null || mayEdit(caller, old.job()));
    }

    static boolean mayEdit(Caller caller, Job job) {
        try {
            return job.command() == null || caller.confine(job, job).command() != null;
        } catch (OperationException beyondItsGrant) {
            return false;
        }
    }

    private List<Change> among(
            Subject subject, Map<String, Fields> before, Map<String, Fields> after, Set<String> adopted) {
        List<Change> changes = new ArrayList<>();
        Set<String> names = new TreeSet<>(before.keySet());
        names.addAll(after.keySet());
        for (String name : names) {
            Fields wanted = after.get(name);
            List<Plan.Field> fields = wanted == null
                    ? List.of()
                    : before.getOrDefault(name, new Fields()).to(wanted, hidden, true);
            Action action = wanted == null
                    ? Action.REMOVE
                    : !before.containsKey(name) ? Action.ADD : adopted.contains(name) ? Action.ADOPT : Action.CHANGE;
            if (action != Action.CHANGE || !fields.isEmpty()) {
                changes.add(change(subject, name, action, null, fields));
            }
        }
        return changes;
    }

    private static Change change(
            Subject subject, String name, Action action, @Nullable String from, List<Plan.Field> fields) {
        return new Change(subject, name, action, from, fields, null, List.of());
    }

    private static Map<String, Fields> groups(Croniqfile file) {
        return file.definitions().groups().entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, group -> new Fields().put("max_concurrent", group.getValue())));
    }

    private static Map<String, Fields> channels(Croniqfile file) {
        return file.channels().stream()
                .collect(Collectors.toMap(
                        channel -> channel.name(),
                        channel -> Fields.ofDirectives(
                                Stream.concat(Stream.of(channel.target()), channel.options().stream())
                                        .toList())));
    }

    private static Map<String, Fields> rules(Croniqfile file) {
        return file.definitions().alertRules().stream()
                .collect(Collectors.groupingBy(
                        AlertRule::name, Collectors.collectingAndThen(Collectors.toList(), Fields::of)));
    }

    private static Map<String, Fields> blocks(Croniqfile file) {
        return file.blocks().stream()
                .collect(Collectors.groupingBy(
                        block -> block.keyword(),
                        Collectors.collectingAndThen(Collectors.toList(), Fields::ofDirectives)));
    }

    private static Fields settings(Settings settings) {
        JsonNode shown = Json.MAPPER.valueToTree(settings.masked());
        return new Fields().add("", shown, shown);
    }
}
