package dev.croniq.cli.local;

import dev.croniq.cli.shared.ExitCode;
import dev.croniq.cli.shared.LocalStore;
import dev.croniq.cli.shared.SessionCommand;
import dev.croniq.cli.shared.StoreOptions;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "backup", description = "Copy the SQLite store to a new file, also while the server runs.")
public final class BackupCommand extends SessionCommand {
    @Parameters(paramLabel = "FILE", description = "It must not exist yet.")
    Path target;

    @Mixin
    StoreOptions store;

    @Override
    public Integer call() {
        try (LocalStore open = store.read(session, err())) {
            open.store().backup(target).await();
        }
        out().println("Wrote " + target);
        return ExitCode.OK;
    }
}
