package dev.croniq.engine.firing;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.engine.state.Fingerprint;
import dev.croniq.engine.state.Journal;
import dev.croniq.engine.state.Kind;
import dev.croniq.engine.state.Plan;
import dev.croniq.engine.state.Stored;
import dev.croniq.engine.state.Time;
import dev.croniq.feature.reports.Defined;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.CalendarDefinition;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.schedule.Calendar;
import dev.croniq.schedule.EventSchedule;
import dev.croniq.schedule.Schedule;
import dev.croniq.schedule.ScheduleException;
import dev.croniq.schedule.Timetable;
import dev.croniq.schedule.Timetables;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The calendars of the Croniqfile and the API, and the plans that schedules become under them. */
public final class SchedulePlans {
    private static final Timetable NEVER = Timetables.of(after -> Optional.empty());

    private final Time time;
    private final Journal journal;
    private final CustomSchedules custom;
    /** By id. */
    private final Map<String, Defined<CalendarDefinition>> stored = new TreeMap<>();
    /** By name. A calendar of the Croniqfile hides a stored one of its name. */
    private final Map<String, Defined<CalendarDefinition>> inFile = new TreeMap<>();

    private final Map<CalendarDefinition, Calendar> compiled = new HashMap<>();

    public SchedulePlans(Time time, Journal journal, CustomSchedules custom, Stored documents) {
        this.time = time;
        this.journal = journal;
        this.custom = custom;
        documents.eachDefined(Kind.CALENDAR, CalendarDefinition.class, stored::put);
    }

    public List<Defined<CalendarDefinition>> all() {
        return Stream.concat(
                        inFile.values().stream(),
                        stored.values().stream()
                                .filter(calendar ->
                                        !inFile.containsKey(calendar.value().name())))
                .toList();
    }

    public Defined<CalendarDefinition> byId(String id) {
        return all().stream()
                .filter(calendar -> calendar.value().id().equals(id))
                .findFirst()
                .orElseThrow(() -> OperationException.notFound("calendar", id));
    }

    @Nullable
    Defined<CalendarDefinition> byName(String name) {
        Defined<CalendarDefinition> found = inFile.get(name);
        return found != null
                ? found
                : stored.values().stream()
                        .filter(calendar -> calendar.value().name().equals(name))
                        .findFirst()
                        .orElse(null);
    }

    public void applyFile(List<CalendarDefinition> calendars) {
        Map<String, Defined<CalendarDefinition>> old = Map.copyOf(inFile);
        inFile.clear();
        compiled.clear();
        calendars.forEach(calendar ->
                inFile.put(calendar.name(), Defined.after(old.get(calendar.name()), calendar, true, time.wall())));
    }

    public Defined<CalendarDefinition> save(CalendarDefinition calendar) {
        Defined<CalendarDefinition> namesake = byName(calendar.name());
        if (namesake != null) {
            namesake.requireNotInFile("calendar", calendar.name());
            if (!namesake.value().id().equals(calendar.id())) {
                throw OperationException.conflict(
                        "name_taken", "there is a calendar '%s' already".formatted(calendar.name()));
            }
        }
        try {
            Calendar checked = Calendar.of(calendar);
            compiled.clear();
            compiled.put(calendar, checked);
        } catch (ScheduleException e) {
            throw OperationException.invalid(e.code(), "rules", String.valueOf(e.getMessage()));
        }
        Defined<CalendarDefinition> saved = Defined.after(stored.get(calendar.id()), calendar, false, time.wall());
        stored.put(calendar.id(), saved);
        journal.save(Kind.CALENDAR, calendar.id(), saved);
        return saved;
    }

    public void remove(String id) {
        Defined<CalendarDefinition> calendar = byId(id);
        calendar.requireNotInFile("calendar", calendar.value().name());
        stored.remove(id);
        journal.remove(Kind.CALENDAR, id);
    }

    /** For a schedule that somebody is saving or trying out: a fault is an error. */
    public Timetable check(ScheduleDefinition schedule) {
        CalendarDefinition calendar = calendarOf(schedule);
        if (schedule.calendar() != null && calendar == null) {
            throw OperationException.invalid("unknown_calendar", "calendar", missing(schedule));
        }
        try {
            return timetable(schedule, calendar);
        } catch (ScheduleException e) {
            throw new OperationException(400, e.code(), String.valueOf(e.getMessage()));
        } catch (RuntimeException bug) {
            // Checking changes nothing, so its fault need not end the term.
            throw OperationException.from(bug);
        }
    }

    /** For a schedule that exists: a fault, such as a deleted calendar, stops it and is reported. */
    public Plan plan(ScheduleDefinition schedule) {
        CalendarDefinition calendar = calendarOf(schedule);
        long fingerprint = Fingerprint.of(schedule.underFirstKey(), calendar);
        String fault = schedule.calendar() != null && calendar == null ? missing(schedule) : null;
        try {
            return new Plan(schedule.enabled() ? timetable(schedule, calendar) : NEVER, fingerprint, fault);
        } catch (ScheduleException e) {
            return new Plan(NEVER, fingerprint, requireNonNullElse(fault, String.valueOf(e.getMessage())));
        }
    }

    /** Now, or else the first second at which the schedule's bounds, window and calendar let a run start. */
    public Optional<Instant> firstOpen(ScheduleDefinition schedule) {
        return gates(schedule).next(time.wall().minusSeconds(1));
    }

    /** A slot for each second within the schedule's bounds, closed where its window or calendar is. */
    Timetable gates(ScheduleDefinition schedule) {
        return plan(EventSchedule.gates(schedule)).timetable();
    }

    private Timetable timetable(ScheduleDefinition schedule, @Nullable CalendarDefinition calendar) {
        Schedule own = schedule.expression().equals(ScheduleDefinition.CUSTOM) ? custom.of(schedule.jobKey()) : null;
        if (own != null) {
            return Timetables.of(own);
        }
        return Timetables.of(schedule, calendar == null ? null : compiled(calendar));
    }

    Calendar compiled(CalendarDefinition calendar) {
        return compiled.computeIfAbsent(calendar, Calendar::of);
    }

    @Nullable
    public CalendarDefinition calendarOf(ScheduleDefinition schedule) {
        Defined<CalendarDefinition> calendar = schedule.calendar() == null ? null : byName(schedule.calendar());
        return calendar == null ? null : calendar.value();
    }

    private String missing(ScheduleDefinition schedule) {
        return "there is no calendar '%s'".formatted(schedule.calendar());
    }
}
