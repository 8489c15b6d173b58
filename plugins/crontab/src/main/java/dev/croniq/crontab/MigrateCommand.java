package dev.croniq.crontab;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.cli.shared.SessionCommand;
import dev.croniq.crontab.Crontab.Dialect;
import dev.croniq.crontab.Crontab.Format;
import dev.croniq.plugin.cli.Hosts;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code croniq migrate} */
@Command(
        name = "migrate",
        sortOptions = false,
        description = "Turn crontabs into a Croniqfile whose jobs run as under cron.")
public final class MigrateCommand extends SessionCommand {
    @Parameters(
            arity = "1..*",
            paramLabel = "FILE|DIR|-",
            description = "Crontabs, folders of them, or standard input.")
    List<String> sources = List.of();

    @Mixin
    Output output = new Output();

    @Option(
            names = "--format",
            paramLabel = "user|system",
            description = "In the system format, a user follows the time fields. Default: detected.")
    @Nullable
    Format format;

    @Option(
            names = "--dialect",
            paramLabel = "vixie|supercronic|seconds",
            description = "A sixth field is a year for supercronic, and comes first for seconds. Default: detected.")
    @Nullable
    Dialect dialect;

    @Option(
            names = "--host",
            paramLabel = "NAME",
            description = "The host that runs the jobs, or 'any'. Default: this one.")
    @Nullable
    String host;

    @Option(names = "--user", paramLabel = "NAME", description = "Who runs the jobs of a user's crontab. Default: you.")
    @Nullable
    String user;

    @Option(
            names = "--timezone",
            paramLabel = "ZONE",
            converter = ZoneConverter.class,
            description = "The zone of the crontab's host. Default: this one's.")
    ZoneId timezone = ZoneId.systemDefault();

    @Option(names = "--paused", description = "Create the jobs paused, until the cutover.")
    boolean paused;

    @Override
    public Integer call() {
        String name = Hosts.named(host, session.environment());
        Target target = new Target(
                name.equals(Hosts.ANY) ? null : name,
                requireNonNullElse(user, System.getProperty("user.name")),
                timezone,
                paused);
        Summary summary = new Summary();
        Migration migration = new Migration(
                session.croniqfiles(), target, new Migration.Flags(format, dialect, user != null), summary);
        Set<Path> seen = new HashSet<>();
        for (String source : sources) {
            for (Input input : Input.read(source, System.in, summary)) {
                // A file that is named beside its folder must not run twice.
                if (seen.add(Path.of(input.crontab().name()).toAbsolutePath().normalize())) {
                    migration.add(input);
                }
            }
        }
        output.write(migration.finish(), migration.holdsPassword(), out());
        return summary.print(err());
    }
}
