package dev.croniq.croniqfile;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.DirectiveTable;
import dev.croniq.plugin.language.Problems;
import dev.croniq.plugin.model.Command;
import dev.croniq.plugin.model.CommandBuilder;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.JobSettings;
import dev.croniq.plugin.model.Routing;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The {@code runner} blocks of a job: who may take it, and what a shell runner executes. */
final class RunnerDirectives {
    /** Values from the environment or a file are secret in every directive of a typed runner block but these. */
    private static final Set<String> PUBLIC = Set.of(
            "workdir",
            "user",
            "shell",
            "success_codes",
            "env_file",
            "nice",
            "umask",
            "memory_limit",
            "method",
            "expect_status");

    private static final int HIGHEST_EXIT_CODE = 255;

    static final DirectiveTable<Routing> ROUTING = DirectiveTable.<Routing>of("runner")
            .on("require", (routing, d) -> routing.withRequire(plus(routing.require(), d, routing.exclude())))
            .on("exclude", (routing, d) -> routing.withExclude(plus(routing.exclude(), d, routing.require())))
            .on("prefer", (routing, d) -> routing.withPrefer(plus(routing.prefer(), d, List.of())))
            .on("sticky", (routing, d) -> routing.withSticky(d.flag()))
            .on("each", (routing, d) -> routing.withEach(d.flag()))
            .on("id", (routing, d) -> routing.withRunnerId(Values.name(d)))
            .refuse("command", "a command needs a runner type", "write runner shell { command \"…\" }")
            .refuse("url", "a URL needs a runner type", "write runner http { url \"…\" }")
            .refuse("args", "arguments need a runner type", "write runner exec { args … }");

    private static final DirectiveTable<Command> PROCESS = DirectiveTable.<Command>of("runner")
            .on("workdir", (command, d) -> command.withWorkdir(d.text()))
            .on("user", (command, d) -> command.withUser(d.text()))
            .on("stdin", (command, d) -> command.withStdin(d.value().text()))
            .on("success_codes", (command, d) -> command.withSuccessCodes(exitCodes(d)))
            .on("env_file", (command, d) -> command.withEnvFile(envFile(command, d)))
            .on(
                    "nice",
                    (command, d) -> command.withNice(Integer.valueOf(Values.checked(d, d.text(), ProcessParts::nice))))
            .on("umask", (command, d) -> command.withUmask(Values.checked(d, d.text(), ProcessParts::umask)))
            .on(
                    "memory_limit",
                    (command, d) -> command.withMemoryLimit(Values.checked(d, d.phrase(), ProcessParts::memoryLimit)))
            .on("env", RunnerDirectives::env);

    static final DirectiveTable<Command> SHELL = PROCESS.in("runner shell")
            .on("command", (command, d) -> command.withCommand(d.text()))
            .on("shell", (command, d) -> command.withShell(d.text()));

    static final DirectiveTable<Command> EXEC =
            PROCESS.in("runner exec").on("args", (command, d) -> command.withArgv(d.texts()));

    /** @param needs the directive without which there is nothing to run */
    private record Type(DirectiveTable<Command> table, String needs) {}

    private static final Map<Command.Kind, Type> TYPES = Map.of(
            Command.Kind.SHELL,
            new Type(SHELL, "command"),
            Command.Kind.EXEC,
            new Type(EXEC, "args"),
            Command.Kind.HTTP,
            new Type(HttpDirectives.TABLE, "url"));

    private RunnerDirectives() {}

    static Job read(Job job, Directive runner, Problems problems) {
        if (runner.values().isEmpty()) {
            return job.withRouting(ROUTING.read(runner.onlyBlock(), job.routing(), problems));
        }
        Command.Kind kind = runner.oneOf(Command.Kind.class);
        if (job.command() != null) {
            throw runner.error("a job has only one runner block with a type", "remove one, or make two jobs");
        }
        Command empty = CommandBuilder.builder().kind(kind).build();
        return JobSettings.withCommand(job, typeOf(runner).table().read(runner.children(), empty, problems));
    }

    /** Checked last, and only in a job with no other error: a faulty directive is not also a missing one. */
    static void checkComplete(Directive runner) {
        String needs = typeOf(runner).needs();
        if (runner.children().stream().noneMatch(child -> child.keyword().equals(needs))) {
            throw runner.error(
                    "runner %s needs '%s'".formatted(runner.text(), needs),
                    "write runner %s { %s \"…\" }".formatted(runner.text(), needs));
        }
    }

    static boolean isTyped(Directive directive) {
        return directive.keyword().equals("runner") && !directive.values().isEmpty();
    }

    static boolean holdsSecrets(Directive child) {
        return !PUBLIC.contains(child.keyword());
    }

    private static Type typeOf(Directive runner) {
        return requireNonNull(TYPES.get(runner.oneOf(Command.Kind.class)));
    }

    private static List<String> plus(List<String> capabilities, Directive directive, List<String> opposed) {
        if (directive.values().size() > 1) {
            throw directive.error(
                    "'%s' takes one capability".formatted(directive.name()),
                    "repeat it: %1$s a; %1$s b".formatted(directive.keyword()));
        }
        String capability = Values.name(directive);
        if (opposed.contains(capability)) {
            throw directive.error("'%s' is both required and excluded".formatted(capability), "remove one of the two");
        }
        return Values.plus(capabilities, List.of(capability), directive);
    }

    private static List<Integer> exitCodes(Directive directive) {
        return directive.someValues().stream()
                .map(value -> value.integer(0, HIGHEST_EXIT_CODE))
                .distinct()
                .toList();
    }

    private static String envFile(Command command, Directive directive) {
        if (command.envFile() != null) {
            throw directive.error("a command has only one env_file", "put the variables in one file");
        }
        return Values.checked(directive, directive.text(), ProcessParts::envFile);
    }

    private static Command env(Command command, Directive directive, Problems problems) {
        Map<String, String> before = requireNonNullElse(command.env(), Map.of());
        return command.withEnv(Values.entries(before, directive, problems, entry -> {
            if (entry.name().isEmpty() || entry.name().contains("=")) {
                throw entry.error("this is not the name of a variable", "write env { NAME value }, with no '='");
            }
        }));
    }
}
