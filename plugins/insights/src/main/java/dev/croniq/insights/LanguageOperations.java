package dev.croniq.insights;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.croniqfile.Croniqfile;
import dev.croniq.croniqfile.CroniqfileException;
import dev.croniq.croniqfile.Diagnostic;
import dev.croniq.croniqfile.Formatter;
import dev.croniq.croniqfile.Preview;
import dev.croniq.croniqfile.ScheduleEdits;
import dev.croniq.feature.Host;
import dev.croniq.feature.reports.SchedulerView;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.input.Checks;
import dev.croniq.plugin.model.CalendarDefinition;
import dev.croniq.plugin.model.Command;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.JobSetting;
import dev.croniq.plugin.model.JobSettings;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Language;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.operations.Schedules;
import dev.croniq.runner.common.Text;
import dev.croniq.schedule.CronConversion;
import dev.croniq.schedule.EventSchedule;
import io.vertx.core.Future;
import io.vertx.core.WorkerExecutor;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** Only a preview that names a calendar or follows jobs needs the scheduler. */
record LanguageOperations(Host host) implements Language {

    @Override
    public Future<List<SettingView>> settings(Caller caller, Operation.None request) {
        return Future.succeededFuture(JobSettings.ALL.stream()
                .map(setting -> new SettingView(
                        setting.name(),
                        setting.kind(),
                        setting.choices(),
                        setting.about().byDefault().isEmpty()
                                ? null
                                : setting.about().byDefault(),
                        setting.followsCommand() ? setting.writtenDefault(Command.Kind.SHELL) : null,
                        setting.followsCommand() ? setting.writtenDefault(Command.Kind.HTTP) : null,
                        setting.kind() == JobSetting.Kind.DURATION && setting.takesNone(),
                        setting.about().fileOnly(),
                        setting.about().label(),
                        setting.about().help()))
                .toList());
    }

    @Override
    public Future<Validation> validate(Caller caller, Text request) {
        return inTurn(() -> {
            try {
                Croniqfile file = host.configuration().loader().loadRequest(request.text());
                return validation(
                        file.definitions().jobs().stream().map(Job::key).toList(), file.warnings());
            } catch (CroniqfileException e) {
                return validation(List.of(), e.diagnostics());
            }
        });
    }

    @Override
    public Future<Text> format(Caller caller, Text request) {
        return inTurn(() -> {
            try {
                return new Text(Formatter.formatRequest(request.text()));
            } catch (CroniqfileException e) {
                Diagnostic first = e.errors().get(0);
                throw new OperationException(
                        422,
                        "invalid_croniqfile",
                        e.getMessage(),
                        Map.of("line", first.line(), "column", first.column()));
            }
        });
    }

    @Override
    public Future<Converted> convert(Caller caller, Convert request) {
        String expression = Checks.text("expression", request.expression());
        return host.offLoop(() -> {
            CronConversion converted = ScheduleEdits.reading("expression", () -> CronConversion.convert(expression));
            return new Converted(converted.line(), converted.warnings());
        });
    }

    @Override
    public Future<Previewed> preview(Caller caller, PreviewQuery request) {
        int count = Checks.within("count", request.count(), Preview.DEFAULT_COUNT, 1, Preview.MOST);
        String key = Checks.name("job_key", requireNonNullElse(request.jobKey(), "preview"));
        Instant after = requireNonNullElse(request.after(), host.clock().instant());
        var fields =
                Schedules.Create.of(key, request.schedule(), request.timezone(), request.calendar(), request.window());
        return host.offLoop(() -> ScheduleEdits.apply(ScheduleEdits.fresh("preview", key), fields, "schedule")
                        .definition())
                .compose(schedule -> {
                    ScheduleEdits.requireNotPassed(schedule, after, "schedule");
                    boolean alone = EventSchedule.jobsBefore(schedule).isEmpty();
                    return alone && schedule.calendar() == null
                            ? Future.succeededFuture(schedule)
                            : host.read(scheduler -> {
                                host.configuration().owners().requireReach(caller, scheduler, null, schedule);
                                if (!alone) {
                                    scheduler.check(schedule);
                                }
                                return schedule;
                            });
                })
                .compose(schedule -> request.jobKey() == null || !caller.mayUse(key)
                        ? Future.succeededFuture(schedule)
                        : host.read(scheduler -> scheduler.withFirstKey(schedule)))
                .compose(schedule -> (schedule.calendar() == null
                                ? Future.succeededFuture(List.<CalendarDefinition>of())
                                : host.read(SchedulerView::calendars))
                        .compose(known -> host.offLoop(() ->
                                ScheduleEdits.reading("schedule", () -> Preview.among(schedule, known, after, count)))))
                .map(preview -> new Previewed(preview.description(), preview.next(), preview.warnings()));
    }

    private static Validation validation(List<String> jobs, List<Diagnostic> diagnostics) {
        List<Remark> errors = remarks(diagnostics, Diagnostic.Severity.ERROR);
        return new Validation(errors.isEmpty(), jobs, errors, remarks(diagnostics, Diagnostic.Severity.WARNING));
    }

    private static List<Remark> remarks(List<Diagnostic> diagnostics, Diagnostic.Severity severity) {
        return diagnostics.stream()
                .filter(each -> each.severity() == severity)
                .map(Diagnostic::remark)
                .toList();
    }

    /** A text takes many times its size while it is read, so only one is read at a time. */
    private <T> Future<T> inTurn(Callable<T> work) {
        WorkerExecutor reader = host.vertx().createSharedWorkerExecutor("croniq-language", 1);
        return reader.executeBlocking(work, false).andThen(done -> reader.close());
    }
}
