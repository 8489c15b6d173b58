package dev.croniq.cli.shared;

import dev.croniq.Croniq;
import dev.croniq.croniqfile.CroniqfileLoader;
import dev.croniq.plugin.Environment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the Croniqfile and the store are. Every local command finds them as the server does. */
public final class StoreOptions {
    @Option(
            names = {"-c", "--config"},
            paramLabel = "FILE",
            description = "The Croniqfile (CRONIQ_CONFIG). Default: ./Croniqfile, if there is one.")
    @Nullable
    Path config;

    @Option(
            names = {"-d", "--data-dir"},
            paramLabel = "DIR",
            description = "Where SQLite keeps its file (CRONIQ_DATA_DIR). Default: ./.data.")
    @Nullable
    Path dataDirectory;

    @Option(names = "--db", paramLabel = "URL", description = "sqlite, sqlite:FILE or postgres://... (CRONIQ_DB).")
    @Nullable
    String database;

    public boolean anyGiven() {
        return config != null || dataDirectory != null || database != null;
    }

    /** The file that a flag or variable names, which then has to exist. */
    public Optional<Path> namedCroniqfile(Session session) {
        return Optional.ofNullable(config)
                .or(() -> new Environment(session.environment())
                        .text("CRONIQ_CONFIG")
                        .map(Path::of));
    }

    public Croniq.Builder builder(Session session) {
        Path usual = Path.of(CroniqfileLoader.DEFAULT_NAME);
        // A broken link counts as there: starting with no jobs would hide it.
        boolean there = Files.exists(usual, java.nio.file.LinkOption.NOFOLLOW_LINKS);
        return Croniq.builder()
                .asServer()
                .environment(session.environment())
                .plugins(session.pluginsDirectory())
                .croniqfile(namedCroniqfile(session).orElse(there ? usual : null))
                .dataDirectory(dataDirectory)
                .database(database);
    }
}
