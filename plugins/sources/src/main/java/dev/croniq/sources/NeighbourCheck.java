package dev.croniq.sources;

import static dev.croniq.sources.Faults.Kind.CLASH;
import static dev.croniq.sources.Faults.Kind.FORBIDDEN;
import static dev.croniq.sources.Faults.Kind.INVALID;

import dev.croniq.croniqfile.Croniqfile;
import dev.croniq.feature.reports.JobReport;
import dev.croniq.plugin.model.CalendarDefinition;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.JobSources;
import dev.croniq.schedule.ChainGraph;
import dev.croniq.schedule.EventSchedule;
import dev.croniq.schedule.ScheduleException;
import dev.croniq.schedule.Timetables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Keeps a source from touching what is another's, and checks what it names there. */
final class NeighbourCheck {
    private static final String ADOPT = "give --adopt to move it into this source";

    private final Submission submission;
    private final Caller caller;
    private final Scene scene;
    private final Definitions wanted;
    private final Set<String> names;
    private final Faults faults;
    private final List<String> warnings = new ArrayList<>();

    /** The sources of all names but this source's own. */
    private final Map<String, String> owners = new HashMap<>();

    private final Definitions had;

    NeighbourCheck(Submission submission, Scene scene, Croniqfile server, Croniqfile file, Faults faults) {
        this.submission = submission;
        this.caller = submission.caller();
        this.scene = scene;
        this.wanted = file.definitions();
        this.names = Names.in(file);
        this.faults = faults;
        AppliedSources.Entry current = scene.sources().get(submission.name());
        had = current == null ? Definitions.NONE : current.live().file().definitions();
        scene.sources().forEach((source, entry) -> {
            if (!source.equals(submission.name())) {
                entry.stored().names().forEach(name -> owners.put(name, source));
            }
        });
        Names.in(server).forEach(name -> owners.put(name, JobSources.SERVER));
    }

    /** What the check has let pass, and the caller should know. */
    Stream<String> warnings() {
        return warnings.stream();
    }

    private void checkRenames() {
        for (Job job : wanted.jobs()) {
            String old = job.renamedFrom();
            if (old == null || scene.jobs().containsKey(job.key()) || !caller.mayUse(job.key())) {
                continue;
            }
            String name = Names.job(job.key());
            String owner = owners.get(Names.job(old));
            if (!caller.mayUse(old)) {
                String message = "'%s' would take over a job that %s may not touch".formatted(job.key(), caller.name());
                faults.add(FORBIDDEN, name, message, "remove renamed_from, or choose another key");
            } else if (owner != null) {
                faults.add(CLASH, name, Names.belongs(Names.job(old), owner), "remove it there first");
            } else if (scene.isMadeThroughApi(old) && !submission.adopts()) {
                faults.add(CLASH, name, "the job '%s' was made through the API".formatted(old), ADOPT);
            }
        }
    }

    /** @param renames by new key, the old one */
    void check(Map<String, String> renames) {
        checkRenames();
        Set<String> hidden = new HashSet<>();
        wanted.jobs().stream()
                .filter(job -> !caller.mayUse(job.key()))
                .forEach(job -> hidden.add(Names.job(job.key())));
        for (String name : names) {
            String owner = owners.get(name);
            if (owner != null && !hidden.contains(name)) {
                boolean calendar = name.startsWith(Names.calendar(""));
                String advice =
                        calendar ? "rename it, or remove the block to use that one" : "rename it, or remove it there";
                faults.add(CLASH, name, Names.belongs(name, owner), advice);
            }
        }
        wanted.jobs().stream()
                .filter(job -> !submission.adopts() && caller.mayUse(job.key()) && scene.isMadeThroughApi(job.key()))
                .forEach(job -> faults.add(
                        CLASH,
                        Names.job(job.key()),
                        "the job '%s' was made through the API".formatted(job.key()),
                        ADOPT));
        Set<String> replaced = new HashSet<>(renames.values());
        had.jobs().forEach(job -> replaced.add(job.key()));
        wanted.jobs().forEach(job -> replaced.add(job.key()));
        List<JobReport> others = scene.jobs().values().stream()
                .filter(job -> !replaced.contains(job.job().key()))
                .toList();
        checkCalendars(others);
        checkChains(others);
    }

    /**
     * A calendar decides when its jobs fire, so nobody may take over one that strangers use. But whoever uses another's
     * calendar follows it, or any team could keep another from deploying.
     */
    private void checkCalendars(List<JobReport> others) {
        Set<String> ofStrangers = new HashSet<>();
        others.stream()
                .filter(job -> !caller.mayUse(job.job().key()))
                .forEach(job -> Scene.schedulesOf(job).forEach(schedule -> ofStrangers.add(schedule.calendar())));
        for (String calendar : Calendars.changed(had, wanted)) {
            String name = Names.calendar(calendar);
            boolean ofApi = scene.calendars().stream()
                    .anyMatch(one -> one.name().equals(calendar) && Scene.isMadeThroughApi(one));
            if (owners.containsKey(name)) {
                continue;
            }
            boolean itsOwn = caller.mayUse(calendar)
                    || had.calendars().stream().anyMatch(one -> one.name().equals(calendar))
                    || (submission.restored() != null && !ofApi);
            if (ofStrangers.contains(calendar) && itsOwn) {
                warnings.add("jobs of others use the calendar '%s' too, and %s"
                        .formatted(calendar, names.contains(name) ? "will follow it" : "will stop firing"));
            }
            if (ofStrangers.contains(calendar) && !itsOwn) {
                faults.add(
                        FORBIDDEN,
                        name,
                        "jobs that %s may not touch use the calendar '%s'".formatted(caller.name(), calendar),
                        ofApi
                                ? "remove the block, to use that calendar as it is"
                                : "choose another name, or ask an admin to apply this");
            } else if (ofApi && !submission.adopts()) {
                faults.add(
                        CLASH,
                        name,
                        "the calendar '%s' was made through the API".formatted(calendar),
                        ADOPT + ", or remove the block to use that one");
            }
        }
        Calendars calendars = Calendars.after(scene, had, wanted);
        Set<String> own = new HashSet<>(
                wanted.calendars().stream().map(CalendarDefinition::name).toList());
        for (ScheduleDefinition schedule : wanted.schedules()) {
            try {
                if (schedule.calendar() != null && !own.contains(schedule.calendar())) {
                    Timetables.onAnotherDay(calendars.timetable(schedule), scene.now())
                            .ifPresent(warning -> warnings.add("job '%s': %s".formatted(schedule.jobKey(), warning)));
                }
            } catch (ScheduleException e) {
                faults.add(INVALID, Names.job(schedule.jobKey()), String.valueOf(e.getMessage()), null);
            }
        }
    }

    private void checkChains(List<JobReport> others) {
        Map<ScheduleDefinition, List<String>> steps = new HashMap<>();
        for (ScheduleDefinition schedule : wanted.schedules()) {
            List<String> before = EventSchedule.jobsBefore(schedule);
            if (!before.stream().allMatch(key -> names.contains(Names.job(key)))) {
                steps.put(schedule, before);
            }
        }
        if (steps.isEmpty()) {
            return;
        }
        Set<String> there = new HashSet<>();
        ChainGraph graph = new ChainGraph();
        for (JobReport job : others) {
            there.add(job.job().key());
            Scene.schedulesOf(job).forEach(graph::add);
        }
        wanted.schedules().forEach(graph::add);
        steps.forEach((step, before) -> {
            String name = Names.job(step.jobKey());
            for (String key : before) {
                if (!caller.mayUse(key)) {
                    faults.add(
                            FORBIDDEN,
                            name,
                            "%s may not use the job '%s', so nothing can follow it".formatted(caller.name(), key),
                            null);
                } else if (!there.contains(key) && !names.contains(Names.job(key))) {
                    faults.add(INVALID, name, "unknown job '%s'".formatted(key), null);
                }
            }
            // The cycle may lead through jobs that the caller cannot see.
            graph.cycleWith(step)
                    .ifPresent(cycle -> faults.add(
                            INVALID,
                            name,
                            caller.jobKeys().isEmpty() ? cycle : "this chain is a cycle",
                            "remove one of its steps"));
        });
    }
}
