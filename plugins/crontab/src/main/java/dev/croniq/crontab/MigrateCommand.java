package dev.croniq.crontab;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.cli.shared.SessionCommand;
import dev.croniq.crontab.Crontab.Dialect;
import dev.croniq.crontab.Crontab.Format;
import dev.croniq.crontab.draft.Draft;
import dev.croniq.crontab.draft.Summary;
import dev.croniq.crontab.draft.Target;
import dev.croniq.crontab.kubernetes.CronJobImport;
import dev.croniq.crontab.systemd.TimerImport;
import dev.croniq.plugin.cli.Hosts;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code croniq migrate} */
@Command(
        name = "migrate",
        sortOptions = false,
        description = "Turn crontabs, anacrontabs, systemd timers and Kubernetes CronJobs into a Croniqfile.")
public final class MigrateCommand extends SessionCommand {
    @Parameters(
            arity = "1..*",
            paramLabel = "FILE|DIR|-",
            description = "Crontabs, anacrontabs, .timer files and manifests, folders of them, or standard input.")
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

    @Option(
            names = "--user",
            paramLabel = "NAME",
            description = "Who runs the jobs that name no user. Default: you, or their owner.")
    @Nullable
    String user;

    @Option(
            names = "--timezone",
            paramLabel = "ZONE",
            converter = ZoneConverter.class,
            description = "The zone of the old host or cluster. Default: this host's; UTC for a cluster.")
    @Nullable
    ZoneId timezone;

    @Option(names = "--paused", description = "Create the jobs paused, until the cutover.")
    boolean paused;

    @Option(
            names = "--start-units",
            description = "Let each timer's job start its unit, even if it could run the command itself.")
    boolean startUnits;

    @Option(
            names = "--cronjobs",
            paramLabel = "watch|run",
            description = "Watch CronJobs as external jobs, or run their containers' commands. Default: watch.")
    CronJobImport.Mode cronJobs = CronJobImport.Mode.WATCH;

    @Override
    public Integer call() {
        String name = Hosts.named(host, session.environment());
        Target target = new Target(
                name.equals(Hosts.ANY) ? null : name,
                requireNonNullElse(user, System.getProperty("user.name")),
                requireNonNullElse(timezone, ZoneId.systemDefault()),
                paused);
        Summary summary = new Summary();
        Draft draft = new Draft(session.croniqfiles(), target, summary);
        Migration migration = new Migration(
                draft,
                new CrontabImport.Flags(format, dialect, user != null),
                new TimerImport(draft, user, startUnits),
                new CronJobImport(draft, new CronJobImport.Flags(cronJobs, host != null, timezone, user)));
        migration.add(sources, System.in);
        output.write(migration.finish(), draft.holdsPassword(), out());
        return summary.print(err());
    }
}
