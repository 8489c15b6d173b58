package dev.croniq.product;

import dev.croniq.cli.shared.Session;
import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.cli.CliCommand;
import dev.croniq.plugin.cli.Croniqfiles;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.ScheduleDefinition;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.pf4j.PluginClassLoader;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** The packaged plugins' commands, run in this JVM, since a process for each case would take minutes. */
final class CrontabCommands {
    private final Session session = new Session(
            Map.of("CRONIQ_PLUGINS_DIR", Product.DISTRIBUTION.resolve("plugins").toString()));

    Croniqfiles language() {
        return session.croniqfiles();
    }

    Program.Result run(String... arguments) {
        CommandLine croniq = new CommandLine(CommandSpec.create());
        // The plugins are on this JVM's class path too, and so are found twice.
        session.plugins().extensions(CliCommand.class).stream()
                .filter(plugin -> plugin.getClass().getClassLoader() instanceof PluginClassLoader)
                .forEach(plugin -> croniq.addSubcommand(plugin.create(session)));
        var out = new StringWriter();
        var err = new StringWriter();
        int exit = croniq.setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    if (!(failure instanceof SetupException)) {
                        throw failure;
                    }
                    err.append(failure.getMessage());
                    return 1;
                })
                .execute(arguments);
        return new Program.Result(exit, out.toString(), err.toString());
    }

    /** For the host web1, in Vienna. */
    Program.Result migrate(Path source, String... options) {
        return run(Stream.concat(
                        Stream.of("migrate", source.toString(), "--host", "web1", "--timezone", "Europe/Vienna"),
                        Stream.of(options))
                .toArray(String[]::new));
    }

    Definitions compile(String croniqfile) {
        return language().compile(croniqfile).definitions();
    }

    /** Enough fires to pass both changes of the clock, for all but the densest schedules. */
    List<Instant> fires(ScheduleDefinition schedule) {
        return language().next(schedule.withSpread(null), Instant.parse("2027-03-27T00:00:00Z"), 1000);
    }
}
