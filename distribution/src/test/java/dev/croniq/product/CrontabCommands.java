package dev.croniq.product;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.launcher.Launch;
import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.cli.CliCommand;
import dev.croniq.plugin.cli.Croniqfiles;
import dev.croniq.plugin.model.Command;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.ScheduleDefinition;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** The packaged plugins' commands, run in this JVM, since a process for each case would take minutes. */
final class CrontabCommands {
    private final Launch session = new Launch(
            Map.of("CRONIQ_PLUGINS_DIR", Product.DISTRIBUTION.resolve("plugins").toString()));

    Croniqfiles language() {
        return session.croniqfiles();
    }

    Program.Result run(String... arguments) {
        CommandLine croniq = new CommandLine(CommandSpec.create());
        Path jar = session.pluginsDirectory().resolve("croniq-crontab.jar");
        for (String name : List.of("dev.croniq.crontab.MigrateCommand", "dev.croniq.crontab.ExportCommand")) {
            croniq.addSubcommand(
                    session.plugins().create(jar, name, CliCommand.class).create(session));
        }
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

    /** Runs an imported job's command as a runner would, as this user, with more variables. */
    static Program.Result execute(Command command, Map<String, String> variables) {
        ProcessBuilder builder =
                new ProcessBuilder(command.argv() != null ? command.argv() : List.of("sh", "-c", command.command()));
        builder.environment().putAll(variables);
        builder.environment().putAll(requireNonNullElse(command.env(), Map.of()));
        try {
            Process process = builder.start();
            String out = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            String err = new String(process.getErrorStream().readAllBytes(), StandardCharsets.UTF_8);
            return new Program.Result(process.onExit().join().exitValue(), out, err);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Definitions compile(String croniqfile) {
        return language().compile(croniqfile).definitions();
    }

    /** Enough fires to pass both changes of the clock, for all but the densest schedules. */
    List<Instant> fires(ScheduleDefinition schedule) {
        return language().next(schedule.withSpread(null), Instant.parse("2027-03-27T00:00:00Z"), 1000);
    }
}
