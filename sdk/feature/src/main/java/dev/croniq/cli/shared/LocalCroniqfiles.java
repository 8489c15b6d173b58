package dev.croniq.cli.shared;

import dev.croniq.croniqfile.Croniqfile;
import dev.croniq.croniqfile.CroniqfileException;
import dev.croniq.croniqfile.CroniqfileLoader;
import dev.croniq.croniqfile.Diagnostic;
import dev.croniq.croniqfile.Formatter;
import dev.croniq.croniqfile.Preview;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.cli.Croniqfiles;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.operations.Language;
import dev.croniq.schedule.CronConversion;
import dev.croniq.schedule.LinuxCron;
import dev.croniq.schedule.ScheduleException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The Croniqfile language, as plugins' commands get it. */
public record LocalCroniqfiles(CroniqfileLoader loader) implements Croniqfiles {
    @Override
    public Compiled compile(Path file) {
        return compiled(loader.load(file));
    }

    @Override
    public Compiled compile(Path file, Predicate<Job> wanted) {
        return compiled(loader.loadFor(file, wanted));
    }

    @Override
    public Compiled compile(String text) {
        return compiled(loader.loadUntrusted(text));
    }

    @Override
    public List<Language.Remark> validate(String text) {
        try {
            loader.loadUntrusted(text);
            return List.of();
        } catch (CroniqfileException e) {
            return remarks(e.errors());
        }
    }

    @Override
    public String format(String text) {
        return Formatter.format(text);
    }

    @Override
    public Conversion convert(String cronExpression) {
        CronConversion converted = reading(() -> CronConversion.convert(cronExpression));
        return new Conversion(converted.expression(), converted.daysBoth(), converted.warnings());
    }

    @Override
    public CronFields toCron(ScheduleDefinition schedule, ZoneId hostZone) {
        LinuxCron cron = reading(() -> LinuxCron.of(schedule, hostZone));
        return new CronFields(cron.fields(), cron.zone());
    }

    @Override
    public List<Instant> next(ScheduleDefinition schedule, Instant after, int count) {
        return reading(() -> Preview.among(schedule, List.of(), after, count)).next();
    }

    private static <T> T reading(Supplier<T> work) {
        try {
            return work.get();
        } catch (ScheduleException e) {
            throw OperationException.invalid("invalid_schedule", "expression", String.valueOf(e.getMessage()));
        }
    }

    private static Compiled compiled(Croniqfile file) {
        return new Compiled(file.definitions(), file.secrets(), file.blocks(), remarks(file.warnings()));
    }

    private static List<Language.Remark> remarks(List<Diagnostic> diagnostics) {
        return diagnostics.stream().map(Diagnostic::remark).toList();
    }
}
