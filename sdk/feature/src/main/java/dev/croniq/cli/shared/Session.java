package dev.croniq.cli.shared;

import dev.croniq.croniqfile.CroniqfileLoader;
import dev.croniq.plugin.cli.CliContext;
import dev.croniq.plugin.cli.Connection;

/** All that the launcher offers to a command. Every {@link CliContext} is one. */
public interface Session extends CliContext {
    Connection connection();

    /** Knows the blocks of every plugin, and so loads them all. */
    CroniqfileLoader loader();

    /** The store that a server would use, with this environment and these plugins. */
    LocalStore.Opener store();

    /** Starts a server that follows its Croniqfile and logs only warnings. It may have no user yet. */
    LocalServer startQuietly(LocalStore.Opener store, String listen);

    /** For a command that runs for long. Otherwise the log shows only warnings. */
    void logProgress();
}
