package dev.croniq.cli.local;

import dev.croniq.cli.shared.ExitCode;
import dev.croniq.cli.shared.SessionCommand;
import dev.croniq.cli.shared.StoreOptions;
import dev.croniq.plugin.store.StoreProvider.Restored;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "restore",
        description = {
            "Put a backup in the SQLite store's place, and keep the former store beside it.",
            "Stop the server first. It then starts in maintenance, and lists what would run."
        })
public final class RestoreCommand extends SessionCommand {
    @Parameters(paramLabel = "FILE", description = "The backup, which stays as it is.")
    Path backup;

    @Mixin
    StoreOptions store;

    @Override
    public Integer call() {
        Restored restored = store.open(session, err(), builder -> builder.restore(backup));
        out().println("Restored %s to %s.".formatted(backup, restored.store()));
        out().println(
                        restored.replaced() == null
                                ? "There was no store there before."
                                : "The store that it replaced is now %s.".formatted(restored.replaced()));
        out().println("The server will start in maintenance, and run nothing. Then see `croniq maintenance`.");
        return ExitCode.OK;
    }
}
