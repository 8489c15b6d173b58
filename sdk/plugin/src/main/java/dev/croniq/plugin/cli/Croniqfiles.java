package dev.croniq.plugin.cli;

import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.plugin.operations.Language;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Predicate;

/**
 * The Croniqfile language, with no server. Its methods block. Unless they say otherwise they throw for faulty input,
 * and a command may leave that to the command line to report.
 */
public interface Croniqfiles {
    /** Reads a file with its imports and placeholders. */
    Compiled compile(Path file);

    /**
     * The same for somebody who uses only some of its jobs. Elsewhere, a placeholder that has no value stays as its own
     * text, and the predicate may meet such texts too.
     */
    Compiled compile(Path file, Predicate<Job> wanted);

    /** Text can import nothing, and read no variable or file. */
    Compiled compile(String text);

    /** The errors of a text, read as {@link #compile(String)} does. None means that it is valid. */
    List<Language.Remark> validate(String text);

    String format(String text);

    /**
     * Reads the expression as Linux cron does.
     *
     * @throws OperationException if it is faulty or never fires
     */
    Conversion convert(String cronExpression);

    /**
     * The reverse of {@link #convert}. It leaves the spread out.
     *
     * @param hostZone is kept for a schedule that fires alike there
     * @throws OperationException if Linux cron cannot fire at the same times
     */
    CronFields toCron(ScheduleDefinition schedule, ZoneId hostZone);

    /** The next fires of a schedule that names no calendar. */
    List<Instant> next(ScheduleDefinition schedule, Instant after, int count);

    /**
     * @param definitions with secrets in clear
     * @param blocks the top-level blocks that plugins claim
     */
    record Compiled(Definitions definitions, Secrets secrets, List<Directive> blocks, List<Language.Remark> warnings) {}

    /** @param daysBoth whether the schedule needs the option {@code days both} to fire at the same times */
    record Conversion(String schedule, boolean daysBoth, List<String> warnings) {}

    /** @param fields five, or {@code @reboot}, to be read in the zone */
    record CronFields(String fields, ZoneId zone) {}
}
