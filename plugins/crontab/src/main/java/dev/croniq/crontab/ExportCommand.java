package dev.croniq.crontab;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.cli.shared.SessionCommand;
import dev.croniq.crontab.Crontab.Format;
import java.nio.file.Path;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code croniq export --crontab} */
@Command(
        name = "export",
        sortOptions = false,
        description = "Write a Croniqfile's jobs as a crontab, and name what cron cannot express.")
public final class ExportCommand extends SessionCommand {
    @Option(names = "--crontab", required = true, description = "Write a crontab.")
    boolean crontab;

    @Parameters(arity = "0..1", paramLabel = "FILE", description = "Default: Croniqfile.")
    Path file = Path.of("Croniqfile");

    @Mixin
    Output output = new Output();

    @Option(
            names = "--host",
            paramLabel = "NAME",
            description = "Only the jobs of this host; 'any' for those that have none.")
    @Nullable
    String host;

    @Option(names = "--user", paramLabel = "NAME", description = "Only the jobs of this user.")
    @Nullable
    String user;

    @Option(
            names = "--format",
            paramLabel = "user|system",
            description = "Default: user with --user, and otherwise system, for /etc/cron.d.")
    @Nullable
    Format format;

    @Option(
            names = "--timezone",
            paramLabel = "ZONE",
            converter = ZoneConverter.class,
            description = "The zone of the host that gets the crontab. Default: this one's.")
    ZoneId timezone = ZoneId.systemDefault();

    @Override
    public Integer call() {
        Summary summary = new Summary();
        Format chosen = requireNonNullElse(format, user == null ? Format.SYSTEM : Format.USER);
        String text = new Export(session.croniqfiles(), session.croniqfiles().compile(file), chosen, timezone, summary)
                .write(host, user);
        output.write(text, true, out());
        return summary.print(err());
    }
}
