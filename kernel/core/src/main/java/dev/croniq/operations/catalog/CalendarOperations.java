package dev.croniq.operations.catalog;

import dev.croniq.croniqfile.ScheduleEdits;
import dev.croniq.engine.Engine;
import dev.croniq.feature.Auditor;
import dev.croniq.feature.Configuration;
import dev.croniq.feature.Diff;
import dev.croniq.feature.reports.CalendarViews;
import dev.croniq.feature.reports.Defined;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.input.Checks;
import dev.croniq.plugin.model.CalendarDefinition;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.operations.Calendars;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.operations.Versions;
import dev.croniq.runtime.commits.Scheduler;
import io.vertx.core.Future;
import java.time.InstantSource;
import java.time.Month;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

public record CalendarOperations(Scheduler scheduler, InstantSource clock, Auditor auditor, Configuration configuration)
        implements Calendars {

    @Override
    public Future<List<CalendarView>> list(Caller caller, Operation.None request) {
        return scheduler
                .read(engine -> engine.catalog().calendars())
                .compose(all -> scheduler.offLoop(() -> all.stream()
                        .filter(one -> configuration
                                .owners()
                                .showsCalendar(caller, one.value().name()))
                        .map(CalendarViews::of)
                        .sorted(Comparator.comparing(CalendarView::name))
                        .toList()));
    }

    @Override
    public Future<CalendarView> get(Caller caller, Id request) {
        return scheduler.read(engine -> find(engine, caller, request.id())).compose(this::view);
    }

    @Override
    public Future<List<Day>> days(Caller caller, Month request) {
        YearMonth month = request.month() == null
                ? YearMonth.from(clock.instant().atOffset(ZoneOffset.UTC))
                : CalendarViews.month(request.month());
        return scheduler
                .read(engine -> find(engine, caller, request.id()).value())
                // The first look at a country's holidays loads them.
                .compose(definition -> scheduler.offLoop(() -> CalendarViews.days(definition, month)));
    }

    @Override
    public Future<CalendarView> create(Caller caller, Create request) {
        String name = Checks.name("name", request.name());
        ZoneId zone = ScheduleEdits.zone("timezone", request.timezone());
        String rules = rules(request.rules());
        return scheduler
                .ask(engine -> {
                    CalendarDefinition calendar =
                            new CalendarDefinition(engine.newId().toString(), name, zone, rules);
                    requireAllUsers(engine, caller, name);
                    Defined<CalendarDefinition> saved = engine.catalog().saveCalendar(calendar);
                    audit(engine, caller, "calendar.create", calendar, calendar);
                    return saved;
                })
                .compose(this::view);
    }

    @Override
    public Future<CalendarView> update(Caller caller, Update request) {
        return scheduler
                .ask(engine -> {
                    Defined<CalendarDefinition> found = find(engine, caller, request.id());
                    CalendarDefinition old = found.value();
                    found.requireNotInFile("calendar", old.name());
                    Versions.require(request.ifMatch(), found.version(), "calendar", old.name());
                    CalendarDefinition calendar = new CalendarDefinition(
                            old.id(),
                            request.name() == null ? old.name() : Checks.name("name", request.name()),
                            request.timezone() == null
                                    ? old.timezone()
                                    : ScheduleEdits.zone("timezone", request.timezone()),
                            request.rules() == null ? old.rules() : rules(request.rules()));
                    requireAllUsers(engine, caller, old.name());
                    requireAllUsers(engine, caller, calendar.name());
                    Defined<CalendarDefinition> saved = engine.catalog().saveCalendar(calendar);
                    audit(engine, caller, "calendar.update", calendar, Diff.between(old, calendar));
                    return saved;
                })
                .compose(this::view);
    }

    @Override
    public Future<Void> delete(Caller caller, Delete request) {
        return scheduler.tell(engine -> {
            Defined<CalendarDefinition> found = find(engine, caller, request.id());
            CalendarDefinition old = found.value();
            found.requireNotInFile("calendar", old.name());
            Checks.unused("calendar", old.name(), requireAllUsers(engine, caller, old.name()), request.force());
            engine.catalog().removeCalendar(old.id());
            audit(engine, caller, "calendar.delete", old, old);
        });
    }

    private Defined<CalendarDefinition> find(Engine engine, Caller caller, String id) {
        return Optional.of(engine.catalog().calendar(id))
                .filter(found -> configuration
                        .owners()
                        .showsCalendar(caller, found.value().name()))
                .orElseThrow(() -> OperationException.notFound("calendar", id));
    }

    /** The keys of the jobs that use it. Whoever changes a calendar changes when they run. */
    private List<String> requireAllUsers(Engine engine, Caller caller, String name) {
        List<String> users = engine.catalog()
                .jobs()
                .flatMap(job -> job.schedules().stream())
                .map(schedule -> schedule.definition().value())
                .filter(schedule -> name.equals(schedule.calendar()))
                .map(ScheduleDefinition::jobKey)
                .sorted()
                .toList();
        return configuration.owners().requireCalendar(caller, name, users);
    }

    private static String rules(String text) {
        Checks.small("rules", Map.of("", text));
        return text;
    }

    private void audit(Engine engine, Caller caller, String action, CalendarDefinition calendar, Object diff) {
        engine.audit(auditor.event(caller, action, "calendar", calendar.id(), diff)
                .withTargetName(calendar.name())
                .withTeam(configuration.owners().of(calendar.name()).orElse(null)));
    }

    private Future<CalendarView> view(Defined<CalendarDefinition> calendar) {
        return scheduler.offLoop(() -> CalendarViews.of(calendar));
    }
}
