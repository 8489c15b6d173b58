package dev.croniq.croniqfile;

import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.Suggestions;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.schedule.Calendar;
import dev.croniq.schedule.ChainGraph;
import dev.croniq.schedule.EventSchedule;
import dev.croniq.schedule.Timetable;
import dev.croniq.schedule.Timetables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Compiles {@code job} blocks, once every calendar and concurrency group is known. */
final class JobCompiler {
    private static final Pattern BARE_CRON = Pattern.compile("[\\d*@]");

    private final Report report;
    private final Map<String, Optional<Calendar>> calendars;
    private final Set<String> groups;
    private final boolean inSource;
    private final List<Job> jobs = new ArrayList<>();
    private final List<ScheduleDefinition> schedules = new ArrayList<>();
    private final Map<Job, Directive> renames = new LinkedHashMap<>();
    private final Map<ScheduleDefinition, Directive> chainSteps = new LinkedHashMap<>();

    /**
     * @param calendars by name; a faulty one is empty
     * @param inSource whether calendars and earlier jobs may be defined elsewhere on the server
     */
    JobCompiler(Map<String, Optional<Calendar>> calendars, Set<String> groups, boolean inSource, Report report) {
        this.inSource = inSource;
        this.calendars = calendars;
        this.groups = groups;
        this.report = report;
    }

    List<Job> jobs() {
        return List.copyOf(jobs);
    }

    List<ScheduleDefinition> schedules() {
        return List.copyOf(schedules);
    }

    /** @param faultsBefore the count of faults before the block's placeholders were resolved */
    void add(String key, Directive block, JobDraft defaults, int faultsBefore) {
        List<Directive> runners =
                block.children().stream().filter(RunnerDirectives::isTyped).toList();
        runners.forEach(runner -> runner.children().stream()
                .filter(RunnerDirectives::holdsSecrets)
                .forEach(report::hideValuesOf));
        JobDraft draft = JobDirectives.JOB.read(
                withoutBareCron(block), defaults.withJob(defaults.job().withKey(key)), report);
        // What seems to be missing may only be faulty, and has then been reported.
        if (report.faults() == faultsBefore) {
            runners.forEach(runner -> report.attempt(() -> RunnerDirectives.checkComplete(runner)));
            if (draft.schedules().isEmpty()) {
                report.error(
                        block.position(),
                        "job '%s' has no schedule".formatted(key),
                        "add one, such as 'every day at 06:00', or 'disabled' for a job that is only triggered");
            }
        }
        Map<Directive, ScheduleLine> lines = readSchedules(draft);
        Job job = draft.job().withMode(mode(draft.job().mode(), lines.values(), block));
        Set<ScheduleDefinition> forms = new HashSet<>();
        lines.forEach((directive, line) -> {
            if (forms.add(line.definition().form())) {
                report.attempt(() -> addSchedule(line.definition(), job, directive));
            } else {
                report.warning(
                        directive.position(),
                        "the job has this schedule already, so it counts once",
                        "remove this line");
            }
        });
        checkLimits(job, block);
        find(block, "renamed_from").filter(line -> job.renamedFrom() != null).ifPresent(line -> renames.put(job, line));
        jobs.add(draft.retryNone() ? job.withRetry(job.retry().withMaxAttempts(1)) : job);
    }

    /** Called after the last job, since a step may come before the jobs that it follows. */
    void checkChains() {
        checkRenames();
        Set<String> keys = jobs.stream().map(Job::key).collect(Collectors.toCollection(TreeSet::new));
        ChainGraph graph = new ChainGraph();
        chainSteps.forEach((step, directive) -> {
            List<String> unknown = EventSchedule.jobsBefore(step).stream()
                    .filter(key -> !inSource && !keys.contains(key))
                    .toList();
            unknown.forEach(key -> report.error(
                    directive.position(), "unknown job '%s'".formatted(key), Suggestions.among(key, keys)));
            graph.cycleWith(step)
                    .ifPresentOrElse(
                            cycle -> report.error(directive.position(), cycle, "remove one of these steps"),
                            () -> graph.add(step));
        });
    }

    /** With the old key still in the file, nobody could tell a swap from its rollback, or from its second reload. */
    private void checkRenames() {
        Set<String> keys = jobs.stream().map(Job::key).collect(Collectors.toSet());
        Map<String, String> heirs = new HashMap<>();
        renames.forEach((job, line) -> report.attempt(() -> {
            String old = Values.at(line.position(), () -> JobKeys.check(String.valueOf(job.renamedFrom())));
            if (keys.contains(old)) {
                throw line.error(
                        "the job '%s' is still defined, so no job can be renamed from it".formatted(old),
                        "apply the rename first; then remove this line, and use the old key again");
            }
            String other = heirs.putIfAbsent(old, job.key());
            if (other != null) {
                throw line.error("'%s' is renamed from '%s' too".formatted(other, old), "remove one of the two lines");
            }
        }));
    }

    /** A line pasted from a crontab deserves better advice than a list of directives. */
    private List<Directive> withoutBareCron(Directive block) {
        List<Directive> directives = new ArrayList<>();
        for (Directive directive : block.children()) {
            if (BARE_CRON.matcher(directive.name()).lookingAt()) {
                report.error(
                        directive.position(),
                        "a schedule starts with a keyword",
                        "write cron \"30 6 * * *\", or every 5m");
            } else {
                directives.add(directive);
            }
        }
        return directives;
    }

    private Map<Directive, ScheduleLine> readSchedules(JobDraft draft) {
        String key = draft.job().key();
        Map<Directive, ScheduleLine> lines = new LinkedHashMap<>();
        for (Directive directive : draft.schedules()) {
            String id = "dsl:" + key + (lines.isEmpty() ? "" : "#" + (lines.size() + 1));
            ScheduleDefinition base = ScheduleDefinition.of(id, key, "")
                    .withTimezone(draft.timezone())
                    .withWindow(draft.window())
                    .withSpread(draft.spread());
            report.attempt(() -> lines.put(directive, ScheduleLine.read(directive, base, report)));
        }
        return lines;
    }

    /** The job's own {@code execution_mode} wins over the prefix of a schedule, and that over the defaults. */
    private Job.Mode mode(Job.Mode mode, Collection<ScheduleLine> lines, Directive block) {
        List<Job.Mode> prefixes = lines.stream()
                .map(ScheduleLine::mode)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        if (prefixes.size() > 1) {
            error(block, "ephemeral", "a job is either queued or ephemeral", "remove one of the prefixes");
        }
        Optional<Directive> stated = find(block, "execution_mode");
        if (stated.isPresent() && !prefixes.isEmpty() && !prefixes.contains(mode)) {
            report.warning(
                    stated.get().position(),
                    "'execution_mode' overrides the schedule's prefix",
                    "remove one of the two");
        }
        return stated.isPresent() ? mode : prefixes.stream().findFirst().orElse(mode);
    }

    private void addSchedule(ScheduleDefinition schedule, Job job, Directive directive) {
        schedules.add(schedule);
        String name = schedule.calendar();
        Optional<Calendar> calendar =
                name == null || (inSource && !calendars.containsKey(name)) ? Optional.empty() : calendars.get(name);
        if (calendar == null) {
            throw find(directive, "calendar")
                    .orElse(directive)
                    .error(
                            "unknown calendar '%s'".formatted(name),
                            Suggestions.among(String.valueOf(name), calendars.keySet()));
        }
        if (name != null && calendar.isEmpty()) {
            return;
        }
        Timetable timetable = Values.at(directive.position(), () -> Timetables.of(schedule, calendar.orElse(null)));
        if (calendar.isPresent()) {
            Timetables.closedForGood(timetable, Instant.now())
                    .ifPresent(warning -> report.warning(directive.position(), warning, null));
            Timetables.onAnotherDay(timetable, Instant.now())
                    .ifPresent(warning -> report.warning(directive.position(), warning, null));
        }
        if (EventSchedule.of(schedule) instanceof EventSchedule.After) {
            chainSteps.put(schedule, directive);
        }
        boolean keepsHistory = job.mode() == Job.Mode.QUEUED && job.keepLast() == 0;
        Timetables.warnings(schedule, keepsHistory)
                .forEach(warning -> report.warning(directive.position(), warning, null));
        ScheduleEdits.passed(schedule, Instant.now())
                .ifPresent(warning -> report.warning(directive.position(), warning, "remove it, or give a later time"));
        if (schedule.timezone() == null && Timetables.followsWallClock(schedule)) {
            report.warning(
                    directive.position(),
                    "this schedule has no time zone, so it runs in UTC",
                    "say which is meant: defaults { timezone UTC }");
        }
    }

    private void checkLimits(Job job, Directive block) {
        String group = job.group();
        if (group != null && !groups.contains(group)) {
            error(
                    block,
                    "concurrency_group",
                    "unknown concurrency group '%s'".formatted(group),
                    Suggestions.among(group, groups));
        }
        Set<String> reported = new HashSet<>();
        for (Conflicts.Conflict conflict :
                Conflicts.in(job, part -> find(block, part.directive()).isPresent())) {
            String name = conflict.part().directive();
            String problem = conflict.problem().formatted(name);
            if (reported.add(problem)) {
                error(block, name, problem, conflict.advice());
            }
        }
    }

    private void error(Directive block, String child, String message, String suggestion) {
        report.error(find(block, child).orElse(block).position(), message, suggestion);
    }

    /** The last such directive, which is the one that counts. */
    private static Optional<Directive> find(Directive block, String keyword) {
        return block.children().stream()
                .filter(child -> child.keyword().equals(keyword))
                .reduce((first, last) -> last);
    }
}
