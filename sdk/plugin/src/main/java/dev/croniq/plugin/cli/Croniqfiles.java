package dev.croniq.plugin.cli;

import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.plugin.operations.Language;
import java.nio.file.Path;
import java.util.List;

/**
 * The Croniqfile language, with no server. Its methods block. Unless they say otherwise they throw for faulty input,
 * and a command may leave that to the command line to report.
 */
public interface Croniqfiles {
    /** Reads a file with its imports and placeholders. */
    Compiled compile(Path file);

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
     * @param definitions with secrets in clear
     * @param blocks the top-level blocks that plugins claim
     */
    record Compiled(Definitions definitions, Secrets secrets, List<Directive> blocks, List<Language.Remark> warnings) {}

    /** @param daysBoth whether the schedule needs the option {@code days both} to fire at the same times */
    record Conversion(String schedule, boolean daysBoth) {}
}
