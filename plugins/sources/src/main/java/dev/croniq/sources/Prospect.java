package dev.croniq.sources;

import dev.croniq.croniqfile.Croniqfile;
import dev.croniq.feature.reports.Fleet;
import dev.croniq.feature.reports.JobReport;
import dev.croniq.feature.reports.Needs;
import dev.croniq.feature.reports.RunnerReport;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.Texts;
import dev.croniq.plugin.model.CalendarDefinition;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Plan;
import dev.croniq.plugin.operations.Plan.Change;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * One source going from one state to another on a running server, from which the plan follows.
 *
 * @param renames by new key, the old one
 */
record Prospect(
        Caller caller, Scene scene, Croniqfile before, Croniqfile after, Map<String, String> renames, Hidden hidden) {

    private static final int ID_LENGTH = 12;

    /**
     * @param standing tells both the state that the source is in and the text that it gets from any other
     * @param more changes that are not about definitions
     */
    Plan plan(String source, int version, String standing, List<Change> more, List<String> warnings) {
        List<Change> changes = new Comparison(caller, hidden).between(before, takenOver(), after, renames);
        changes.addAll(more);
        // What the clock and the runners decide is no part of the id, or no plan would last a minute.
        String id = Texts.sha256(Json.write(List.of(source, standing, changes, calendarsNamed())))
                .substring(0, ID_LENGTH);
        return new Plan(
                id,
                source,
                false,
                version,
                after.definitions().jobs().size(),
                hidden.in(new Consequences(this).addTo(changes)),
                unserved(),
                warnings);
    }

    private Definitions takenOver() {
        Set<String> keys = new HashSet<>(renames.values());
        after.definitions().jobs().forEach(job -> keys.add(job.key()));
        List<JobReport> jobs = scene.jobs().values().stream()
                .filter(job ->
                        !job.definition().inFile() && keys.contains(job.job().key()))
                .toList();
        Set<String> calendars = after.definitions().calendars().stream()
                .map(CalendarDefinition::name)
                .collect(Collectors.toSet());
        return new Definitions(
                jobs.stream().map(JobReport::job).toList(),
                jobs.stream().flatMap(job -> Scene.schedulesOf(job).stream()).toList(),
                scene.calendars().stream()
                        .filter(one -> Scene.isMadeThroughApi(one) && calendars.contains(one.name()))
                        .toList(),
                Map.of(),
                List.of());
    }

    private List<CalendarDefinition> calendarsNamed() {
        Set<String> named = after.definitions().schedules().stream()
                .map(ScheduleDefinition::calendar)
                .collect(Collectors.toSet());
        return scene.calendars().stream()
                .filter(calendar -> named.contains(calendar.name()))
                .toList();
    }

    private List<Plan.Unserved> unserved() {
        Fleet fleet = new Fleet(scene.runners().stream()
                .filter(runner -> runner.status() != RunnerReport.Status.DEAD)
                .map(RunnerReport::profile)
                .toList());
        Map<String, List<String>> byReason = new TreeMap<>();
        for (Job job : after.definitions().jobs()) {
            if (job.external() == null) {
                fleet.lack(job.key(), Needs.of(job))
                        .ifPresent(lack -> byReason.computeIfAbsent(lack.sentence(), first -> new ArrayList<>())
                                .add(job.key()));
            }
        }
        return byReason.entrySet().stream()
                .map(one -> hidden.in(new Plan.Unserved(one.getKey(), one.getValue())))
                .toList();
    }
}
