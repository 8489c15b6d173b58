package dev.croniq.crontab.kubernetes;

import static dev.croniq.crontab.draft.Syntax.quoted;
import static dev.croniq.crontab.draft.Syntax.value;

import dev.croniq.crontab.draft.Argument;
import dev.croniq.crontab.draft.JobBlock;
import dev.croniq.plugin.model.LikelySecrets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A container's command and variables, as a runner gets them. What came from the cluster comes from a file. */
final class Container {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\$|\\$\\(([^)$]*+)\\)");
    private static final Pattern SIZE =
            Pattern.compile("(\\d{1,15}(?:\\.\\d{1,9})?(?:[eE]\\d{1,2})?)(?:([kKMGT])(i?))?");
    private static final String SHELL_NAME = "[A-Za-z_]\\w*+";
    private static final int MOST_TEXT = 8 << 20;

    private final Field container;
    private final Map<String, Argument> variables = new LinkedHashMap<>();
    private final Map<String, String> env = new LinkedHashMap<>();
    private final List<String> fromFile = new ArrayList<>();
    private final StringBuilder exports = new StringBuilder();
    private final Map<Integer, String> passwords = new LinkedHashMap<>();
    private boolean takesWholeMaps;
    private long expanded;

    Container(Field container) {
        this.container = container;
    }

    /** What the file of variables must hold. */
    List<String> fromFile() {
        return fromFile;
    }

    /** By the line of each, what looks like a password. */
    Map<Integer, String> passwords() {
        return passwords;
    }

    void run(JobBlock job, String user, String file) {
        Field program = container.get("command");
        if (!program.isSet()) {
            throw container.fault("has no command, so only its image knows what it runs; add the image's entrypoint");
        }
        container.get("envFrom").items().forEach(this::addMap);
        container.get("env").items().forEach(this::addVariable);
        List<Argument> command = Stream.concat(program.items().stream(), container.get("args").items().stream())
                .map(this::expand)
                .toList();
        if (LikelySecrets.in(Argument.shellLine(command))) {
            passwords.put(program.line, "the command holds what");
        }
        boolean plain = exports.isEmpty() && !Argument.needShell(command);
        List<String> lines = new ArrayList<>();
        lines.add(
                plain ? Argument.args(command) : "command " + quoted(exports + "exec " + Argument.shellLine(command)));
        lines.add("user " + value(user));
        String workdir = container.get("workingDir").text();
        if (!workdir.isEmpty()) {
            lines.add("workdir " + value(workdir));
        }
        String memory = memory(container.get("resources").get("limits").get("memory"));
        if (!memory.isEmpty()) {
            lines.add("memory_limit " + memory);
        }
        if (!fromFile.isEmpty()) {
            lines.add("env_file " + value(file));
        }
        job.runner(plain ? "exec" : "shell", lines, env);
    }

    /** Empty for no limit. Any other quantity is rounded up to whole MiB. */
    private static String memory(Field limit) {
        Matcher quantity = SIZE.matcher(limit.text());
        if (!limit.isSet()) {
            return "";
        }
        if (!quantity.matches()) {
            throw limit.fault("must be a size such as 512Mi");
        }
        int power =
                quantity.group(2) == null ? 0 : "KMGT".indexOf(quantity.group(2).toUpperCase(Locale.ROOT)) + 1;
        double bytes =
                Double.parseDouble(quantity.group(1)) * Math.pow("i".equals(quantity.group(3)) ? 1024 : 1000, power);
        return bytes == 0 ? "" : (long) Math.ceil(bytes / (1 << 20)) + "MiB";
    }

    private void addMap(Field source) {
        Field secret = source.get("secretRef");
        Field map = secret.isSet() ? secret : source.require("configMapRef");
        String prefix = source.get("prefix").text();
        takesWholeMaps = true;
        fromFile.add("all of the %s %s%s"
                .formatted(
                        secret.isSet() ? "Secret" : "ConfigMap",
                        map.get("name").text(),
                        prefix.isEmpty() ? "" : " with the prefix " + prefix));
    }

    private void addVariable(Field entry) {
        String name = entry.require("name").text();
        boolean elsewhere = entry.get("valueFrom").isSet();
        Argument value = expand(entry.get("value"));
        if (!entry.unread().isEmpty()) {
            throw entry.unread().get(0).fault("is no field of a variable");
        }
        if (!elsewhere && value.text() != null) {
            env.put(name, value.text());
            variables.put(name, value);
            if (LikelySecrets.in(name, value.text())) {
                passwords.put(entry.line, name);
            }
            return;
        }
        if (!name.matches(SHELL_NAME)) {
            throw entry.fault("takes its value from the cluster, under a name that a file of variables cannot hold");
        }
        env.remove(name);
        variables.put(name, Argument.expression("\"$" + name + "\""));
        if (elsewhere) {
            fromFile.add(name);
        } else {
            exports.append("export %s=%s; ".formatted(name, value.shell()));
            if (LikelySecrets.in(entry.get("value").text())) {
                passwords.put(entry.line, name);
            }
        }
    }

    /** {@code $(NAME)} stays as it is unless an earlier variable has that name, and {@code $$} is a dollar sign. */
    private Argument expand(Field word) {
        Argument argument = Argument.expanding(word.text(), REFERENCE, found -> {
            String name = found.group(1);
            if (name == null) {
                return Argument.of("$");
            }
            return variables.getOrDefault(
                    name,
                    takesWholeMaps && name.matches(SHELL_NAME)
                            ? Argument.expression("\"${%1$s-\\$(%1$s)}\"".formatted(name))
                            : Argument.of(found.group()));
        });
        expanded += argument.shell().length();
        if (expanded > MOST_TEXT) {
            throw word.fault("takes the command and its variables past the limit of 8 MiB");
        }
        return argument;
    }
}
