package dev.croniq.cli.local;

import dev.croniq.cli.shared.ExitCode;
import dev.croniq.cli.shared.LocalStore;
import dev.croniq.cli.shared.SessionCommand;
import dev.croniq.cli.shared.StoreOptions;
import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.store.Move;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "reuse-store",
        description = {
            "Put a store that copy-store moved away from back in use, as it was then.",
            "Stop the servers on the other store first. This one starts in maintenance, and lists what would run."
        })
public final class ReuseStoreCommand extends SessionCommand {
    @Mixin
    StoreOptions store;

    @Override
    public Integer call() {
        try (LocalStore open = store.open(session, err(), LocalStore.Opener::openMovedStore)) {
            String place = open.store().place();
            Move move = Move.revoke(open.store().documents())
                    .orElseThrow(() -> new SetupException(
                            "the store %s has not been moved, so nothing was changed".formatted(place)));
            out().println("%s can be used again. It lacks what has happened in %s since %s."
                    .formatted(place, move.to(), move.at()));
            out().println("The server will start in maintenance, and run nothing. Then see `croniq maintenance`.");
        }
        return ExitCode.OK;
    }
}
