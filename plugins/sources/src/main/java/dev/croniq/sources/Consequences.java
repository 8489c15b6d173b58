package dev.croniq.sources;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.feature.reports.JobReport;
import dev.croniq.plugin.Texts;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.operations.Plan;
import dev.croniq.plugin.operations.Plan.Action;
import dev.croniq.plugin.operations.Plan.Change;
import dev.croniq.plugin.operations.Plan.Effect;
import dev.croniq.plugin.operations.Plan.Effect.Kind;
import dev.croniq.plugin.operations.Plan.Subject;
import dev.croniq.schedule.EventSchedule;
import dev.croniq.schedule.ScheduleException;
import dev.croniq.schedule.Timetable;
import dev.croniq.sources.Comparison.Scheduled;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the changes of a plan do to fires and runs. */
final class Consequences {
    private static final int FIRES_SHOWN = 3;

    /** These make no job run again that has {@code run_on_register}. */
    private static final Set<String> NO_BEHAVIOUR = Set.of("description", "tags", "granted_runners");

    private final Prospect prospect;
    private final Scene scene;
    private final Map<String, Scheduled> before;
    private final Map<String, Scheduled> after;
    private final Calendars calendars;
    private final Set<String> changedCalendars;
    private @Nullable Map<String, List<String>> followers;

    Consequences(Prospect prospect) {
        this.prospect = prospect;
        scene = prospect.scene();
        Definitions had = prospect.before().definitions();
        Definitions wanted = prospect.after().definitions();
        before = Scheduled.in(had);
        after = Scheduled.in(wanted);
        calendars = Calendars.after(scene, had, wanted);
        changedCalendars = Calendars.changed(had, wanted);
    }

    List<Change> addTo(List<Change> changes) {
        Map<String, String> likely = LikelyRenames.among(changes, before, after);
        Set<String> told = new HashSet<>(prospect.renames().values());
        List<Change> all = new ArrayList<>();
        for (Change change : changes) {
            if (change.subject() == Subject.JOB) {
                told.add(change.name());
                all.add(explained(change, likely.get(change.name())));
            }
        }
        for (JobReport job :
                changedCalendars.isEmpty() ? List.<JobReport>of() : scene.jobs().values()) {
            String key = job.job().key();
            if (!told.contains(key) && prospect.caller().mayUse(key)) {
                all.addAll(throughCalendar(job));
            }
        }
        changes.stream().filter(change -> change.subject() != Subject.JOB).forEach(all::add);
        return all;
    }

    /** A job that stays as it is, in this source or outside, fires otherwise if its calendar changes. */
    private List<Change> throughCalendar(JobReport job) {
        List<ScheduleDefinition> schedules = Scene.schedulesOf(job);
        List<Effect> effects = schedules.stream()
                .map(ScheduleDefinition::calendar)
                .filter(name -> name != null && changedCalendars.contains(name))
                .distinct()
                .map(name -> new Effect(Kind.CALENDAR, "it uses the calendar '%s'".formatted(name)))
                .toList();
        return effects.isEmpty()
                ? List.of()
                : List.of(new Change(
                        Subject.JOB, job.job().key(), Action.CHANGE, null, List.of(), fires(job, schedules), effects));
    }

    private Change explained(Change change, @Nullable String likelyFrom) {
        String oldKey = requireNonNullElse(change.renamedFrom(), change.name());
        JobReport live = scene.jobs().get(oldKey);
        Scheduled wanted = after.get(change.name());
        List<Effect> effects = new ArrayList<>();
        if (wanted == null) {
            Optional.ofNullable(live).ifPresent(job -> retiring(job, effects));
        } else {
            installing(change, wanted.job(), live, scene.retired().get(oldKey), effects);
        }
        if (change.renamedFrom() != null) {
            // The scheduler rewrites only the steps that were made through the API.
            tellOfFollowers(oldKey, key -> !scene.isMadeThroughApi(key), effects);
        }
        if (likelyFrom != null) {
            String text =
                    "this looks like '%1$s' under a new key; write renamed_from %1$s in it to keep its history, state and pause";
            effects.add(new Effect(Kind.LIKELY_RENAME, text.formatted(likelyFrom)));
        }
        return new Change(
                change.subject(),
                change.name(),
                change.action(),
                change.renamedFrom(),
                change.fields(),
                fires(live, wanted == null ? List.of() : wanted.schedules()),
                effects);
    }

    private void retiring(JobReport job, List<Effect> effects) {
        if (job.waiting() > 0) {
            effects.add(new Effect(
                    Kind.WAITING_RUNS,
                    "its %d waiting run(s) are held for a week, in case it returns".formatted(job.waiting())));
        }
        tellOfFollowers(job.job().key(), any -> true, effects);
    }

    private void tellOfFollowers(String oldKey, Predicate<String> leftBehind, List<Effect> effects) {
        List<String> following = prospect.caller()
                .named(followers().getOrDefault(oldKey, List.of()).stream()
                        .filter(leftBehind)
                        .toList());
        if (!following.isEmpty()) {
            effects.add(new Effect(
                    Kind.FOLLOWERS,
                    "these run after '%s', and will stop: ".formatted(oldKey)
                            + Texts.cut(String.join(", ", following), 300)));
        }
    }

    private void installing(
            Change change, Job job, @Nullable JobReport live, Jobs.@Nullable Retired retired, List<Effect> effects) {
        boolean paused = live != null ? live.pause() != null : retired != null ? retired.paused() : job.startsPaused();
        if (retired != null) {
            effects.add(new Effect(Kind.RETURNS, "it was retired, and returns with its history and state"));
        }
        if (paused) {
            effects.add(new Effect(
                    Kind.PAUSED,
                    "it %s paused, and does not fire until it is resumed"
                            .formatted(live == null && retired == null ? "starts" : "stays")));
        }
        boolean behavesOtherwise = change.action() == Action.ADD
                || change.fields().stream().anyMatch(field -> !NO_BEHAVIOUR.contains(field.name()));
        if (job.runOnRegister() && behavesOtherwise && !paused) {
            effects.add(new Effect(
                    Kind.RUNS_AT_ONCE,
                    "it runs at once, for run_on_register" + (retired == null ? "" : ", unless it is as it was")));
        }
        if (retired != null && retired.held() > 0) {
            effects.add(new Effect(
                    Kind.RUNS_AT_ONCE, "its %d held run(s) start, as far as they are due".formatted(retired.held())));
        }
        if (live != null && live.waiting() > 0) {
            String fate = job.external() != null && live.job().external() == null
                    ? "are cancelled, since it becomes external"
                    : "will run under the new definition";
            effects.add(new Effect(Kind.WAITING_RUNS, "its %d waiting run(s) %s".formatted(live.waiting(), fate)));
        }
    }

    /** By job, those outside the source that run after it. */
    private Map<String, List<String>> followers() {
        if (followers == null) {
            Map<String, List<String>> found = new HashMap<>();
            scene.jobs().forEach((key, job) -> {
                if (!before.containsKey(key) && !after.containsKey(key)) {
                    Scene.schedulesOf(job).stream()
                            .flatMap(schedule -> EventSchedule.jobsBefore(schedule).stream())
                            .forEach(earlier -> found.computeIfAbsent(earlier, first -> new ArrayList<>())
                                    .add(key));
                }
            });
            followers = found;
        }
        return followers;
    }

    private Plan.@Nullable Fires fires(@Nullable JobReport live, List<ScheduleDefinition> wanted) {
        List<Instant> old = live == null
                ? List.of()
                : next(live.schedules().stream()
                        .filter(one -> one.fault() == null)
                        .map(one -> one.timetable()));
        // A renamed job keeps the times that are hashed from its first key.
        String hashed = live == null || live.schedules().isEmpty()
                ? null
                : Scene.schedulesOf(live).get(0).hashed();
        List<Instant> planned = next(wanted.stream()
                .filter(ScheduleDefinition::enabled)
                .flatMap(schedule -> timetable(schedule.withFirstKey(hashed))));
        return old.equals(planned) ? null : new Plan.Fires(old, planned);
    }

    /** A schedule whose calendar goes away fires no more. */
    private Stream<Timetable> timetable(ScheduleDefinition schedule) {
        try {
            return Stream.of(calendars.timetable(schedule));
        } catch (ScheduleException e) {
            return Stream.empty();
        }
    }

    private List<Instant> next(Stream<Timetable> timetables) {
        Set<Instant> fires = new TreeSet<>();
        timetables.forEach(timetable -> {
            Optional<Instant> fire = Optional.of(scene.now());
            for (int i = 0; i < FIRES_SHOWN && fire.isPresent(); i++) {
                fire = timetable.next(fire.get());
                fire.ifPresent(fires::add);
            }
        });
        return fires.stream().limit(FIRES_SHOWN).toList();
    }
}
