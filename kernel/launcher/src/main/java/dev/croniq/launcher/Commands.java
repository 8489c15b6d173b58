package dev.croniq.launcher;

import static java.util.Objects.requireNonNull;

import dev.croniq.cli.shared.SessionCommand;
import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.cli.CliCommand;
import dev.croniq.runtime.plugins.Plugins;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** Adds commands to {@code croniq}. Loading them all, and every plugin, would double the time of a short one. */
record Commands(CommandLine croniq, Launch launch) {
    /** The launcher's own. In the help, they come after those of the index. */
    private static final List<String> OWN = List.of("server", "plugins", "completion", "help");

    /** Adds only this command, where that can be done, or else all. */
    void addFor(@Nullable String word) {
        if (word == null || word.equals("help") || word.equals("completion") || !addAlone(word)) {
            addAll();
        }
    }

    private boolean addAlone(String word) {
        List<CommandIndex.Entry> entries = CommandIndex.read(launch.pluginsDirectory(), word);
        if (OWN.contains(word)) {
            named(word);
        } else if (entries.isEmpty() || entries.get(0).words().size() > 1) {
            return false;
        }
        Map<@Nullable Path, Plugins> loaded = new HashMap<>();
        for (CommandIndex.Entry entry : entries) {
            add(entry, () -> loaded.computeIfAbsent(entry.jar(), Plugins::loadAlone));
        }
        return true;
    }

    private void addAll() {
        Plugins plugins = launch.plugins();
        List<CommandIndex.Entry> entries = CommandIndex.read(launch.pluginsDirectory(), null);

        entries.forEach(entry -> add(entry, () -> plugins));
        OWN.forEach(this::named);
        for (CliCommand command : plugins.extensions(CliCommand.class)) {
            if (entries.stream()
                    .noneMatch(entry -> entry.value().equals(command.getClass().getName()))) {
                plugins.call(command, () -> croniq.addSubcommand(command.create(launch)));
            }
        }
    }

    private void add(CommandIndex.Entry entry, Supplier<Plugins> loading) {
        List<String> words = entry.words();
        if (words.size() == 3) {
            String[] parts = entry.value().split(" ", 2);
            OptionSpec option = OptionSpec.builder(words.get(1))
                    .paramLabel(words.get(2))
                    .type(words.get(2).matches("DIR|FILE") ? Path.class : String.class)
                    .description(parts[1] + " (" + parts[0] + ").")
                    .build();
            CommandLine server = named("server");
            server.getCommandSpec().addOption(option);
            server.<ServerCommand>getCommand().added.put(parts[0], option);
        } else {
            Plugins plugins = loading.get();
            CliCommand command = plugins.create(entry.jar(), entry.value(), CliCommand.class);
            plugins.call(
                    command,
                    () -> (words.size() == 1 ? croniq : named(words.get(0)))
                            .addSubcommand(words.get(words.size() - 1), command.create(launch)));
        }
    }

    /** One of the launcher's own is added when it is first named. */
    private CommandLine named(String name) {
        if (!croniq.getSubcommands().containsKey(name)) {
            SessionCommand own = switch (name) {
                case "server" -> new ServerCommand();
                case "plugins" -> new PluginsCommand();
                case "completion" -> new CompletionCommand();
                case "help" -> new HelpCommand();
                default -> throw new SetupException("it adds to '%s', which is no command".formatted(name));
            };
            croniq.addSubcommand(own.create(launch));
        }
        return requireNonNull(croniq.getSubcommands().get(name));
    }
}
