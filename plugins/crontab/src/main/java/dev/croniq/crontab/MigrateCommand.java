package dev.croniq.crontab;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.crontab.Crontab.Dialect;
import dev.croniq.crontab.Crontab.Format;
import dev.croniq.plugin.cli.CliCommand;
import dev.croniq.plugin.cli.CliContext;
import dev.croniq.plugin.cli.Hosts;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.pf4j.Extension;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code croniq migrate} */
@Command(
        name = "migrate",
        sortOptions = false,
        description = "Turn crontabs into a Croniqfile whose jobs run as under cron.")
public final class MigrateCommand implements Callable<Integer> {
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

    @Spec
    CommandSpec spec;

    private final CliContext context;
    private final InputStream stdin;

    MigrateCommand(CliContext context, InputStream stdin) {
        this.context = context;
        this.stdin = stdin;
    }

    @Override
    public Integer call() {
        String name = Hosts.named(host, context.environment());
        Target target = new Target(
                name.equals(Hosts.ANY) ? null : name,
                requireNonNullElse(user, System.getProperty("user.name")),
                timezone,
                paused);
        Summary summary = new Summary();
        Migration migration = new Migration(
                context.croniqfiles(), target, new Migration.Flags(format, dialect, user != null), summary);
        Set<Path> seen = new HashSet<>();
        for (String source : sources) {
            for (Input input : Input.read(source, stdin, summary)) {
                // A file that is named beside its folder must not run twice.
                if (seen.add(Path.of(input.crontab().name()).toAbsolutePath().normalize())) {
                    migration.add(input);
                }
            }
        }
        output.write(
                migration.finish(),
                migration.holdsPassword(),
                spec.commandLine().getOut());
        return summary.print(spec.commandLine().getErr());
    }

    @Extension
    public static final class Provider implements CliCommand {
        @Override
        public Object create(CliContext context) {
            return new MigrateCommand(context, System.in);
        }
    }
}
