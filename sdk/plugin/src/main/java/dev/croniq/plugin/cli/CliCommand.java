package dev.croniq.plugin.cli;

import org.pf4j.ExtensionPoint;

/**
 * The extension point by which a plugin adds a subcommand to {@code croniq}. With a line {@code NAME = CLASS} in its
 * {@code META-INF/commands.idx}, the command needs no {@code @Extension}, and starts without loading other plugins.
 */
public interface CliCommand extends ExtensionPoint {
    /**
     * Gives a picocli command: a {@code Callable<Integer>} or {@code Runnable} annotated with {@code @Command(name =
     * …)}. It inherits {@code --help}, {@code --url}, {@code --api-key} and {@code --plugins-dir}. It is also created
     * to print help, so use the context only once the command runs.
     *
     * <p>The command should print to its {@code CommandLine}'s writers. If it throws a {@link
     * dev.croniq.plugin.SetupException} or an {@link dev.croniq.plugin.OperationException}, the user gets the message
     * as one line, and the exit code is not zero.
     */
    Object create(CliContext context);
}
