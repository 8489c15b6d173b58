package dev.croniq.plugin.model;

import java.util.List;
import java.util.Map;

/**
 * What a Croniqfile defines for the scheduler.
 *
 * @param groups the limit of each concurrency group
 */
public record Definitions(
        List<Job> jobs,
        List<ScheduleDefinition> schedules,
        List<CalendarDefinition> calendars,
        Map<String, Integer> groups,
        List<AlertRule> alertRules) {

    public static final Definitions NONE = new Definitions(List.of(), List.of(), List.of(), Map.of(), List.of());
}
