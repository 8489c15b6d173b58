package dev.croniq.croniqfile;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.croniq.plugin.model.CalendarDefinition;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.ScheduleDefinition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How the jobs of two Croniqfiles differ. Each list holds job keys, sorted.
 *
 * @param changed jobs whose settings, schedules, calendars or group limit differ
 * @param total the number of jobs afterwards
 */
public record Changes(List<String> added, List<String> removed, List<String> changed, int total) {

    /**
     * A job with everything that decides when and how it runs.
     *
     * @param calendars those that its schedules name
     */
    public record Entry(
            Job job,
            List<ScheduleDefinition> schedules,
            List<CalendarDefinition> calendars,
            @Nullable Integer groupLimit) {}

    public static Changes between(Definitions before, Definitions after) {
        Map<String, Entry> old = entries(before);
        Map<String, Entry> current = entries(after);
        return new Changes(
                keys(current, key -> !old.containsKey(key)),
                keys(old, key -> !current.containsKey(key)),
                keys(current, key -> old.containsKey(key) && !old.get(key).equals(current.get(key))),
                current.size());
    }

    /** By job key. */
    public static Map<String, Entry> entries(Definitions definitions) {
        Map<String, List<ScheduleDefinition>> schedules =
                definitions.schedules().stream().collect(Collectors.groupingBy(ScheduleDefinition::jobKey));
        Map<String, CalendarDefinition> calendars = new HashMap<>();
        definitions.calendars().forEach(calendar -> calendars.put(calendar.name(), calendar));
        Map<String, Entry> entries = new HashMap<>();
        for (Job job : definitions.jobs()) {
            List<ScheduleDefinition> own = schedules.getOrDefault(job.key(), List.of());
            List<CalendarDefinition> named = own.stream()
                    .map(schedule -> calendars.get(schedule.calendar()))
                    .filter(Objects::nonNull)
                    .distinct()
                    .toList();
            Integer limit = job.group() == null ? null : definitions.groups().get(job.group());
            // To spell out a default changes nothing.
            entries.put(job.key(), new Entry(job.withStated(List.of()), own, named, limit));
        }
        return entries;
    }

    @JsonIgnore
    public boolean isEmpty() {
        return added.isEmpty() && removed.isEmpty() && changed.isEmpty();
    }

    private static List<String> keys(Map<String, Entry> entries, Predicate<String> wanted) {
        return entries.keySet().stream().filter(wanted).sorted().toList();
    }
}
