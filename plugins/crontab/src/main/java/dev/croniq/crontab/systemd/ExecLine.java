package dev.croniq.crontab.systemd;

import dev.croniq.crontab.draft.Argument;
import dev.croniq.crontab.draft.NotCarried;
import dev.croniq.crontab.systemd.Values.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One command of {@code ExecStart=} or its like.
 *
 * @param mayFail the prefix {@code -}
 */
record ExecLine(List<Argument> arguments, boolean mayFail) {
    private static final Pattern PREFIXES = Pattern.compile("[-@:+!|]*+");
    private static final Pattern REFERENCE = Pattern.compile("\\$\\$|\\$\\{([^}:$]*+)}");
    /** Those that a runner sets as systemd does. */
    private static final List<String> GIVEN = List.of("PATH", "HOME", "USER", "LOGNAME");

    /**
     * What a command's words depend on.
     *
     * @param hasFile whether an {@code EnvironmentFile=} may set any variable
     * @param switchesUser whether the prefixes {@code +} and {@code !} make a difference
     */
    record Context(UnitName unit, Map<String, String> env, boolean hasFile, boolean switchesUser) {}

    /** A setting may hold several, with a lone semicolon between them. */
    static List<ExecLine> of(String value, Context context) {
        List<ExecLine> commands = new ArrayList<>();
        List<Word> words = Values.words(value);
        for (int start = 0, end = 0; end <= words.size(); end++) {
            if (end == words.size() || words.get(end).written().equals(";")) {
                if (end > start) {
                    commands.add(one(words.subList(start, end), context));
                }
                start = end + 1;
            }
        }
        return commands;
    }

    /** A bare name must not become one of the shell's own commands, which {@code env} prevents. */
    String shell() {
        String line = (arguments.get(0).shell().contains("/") ? "" : "env ") + Argument.shellLine(arguments);
        return mayFail ? "{ " + line + " || true; }" : line;
    }

    private static ExecLine one(List<Word> words, Context context) {
        Matcher start = PREFIXES.matcher(words.get(0).text());
        String prefixes = start.lookingAt() ? start.group() : "";
        for (char prefix : prefixes.replace("!!", "").toCharArray()) {
            if ("@|".indexOf(prefix) >= 0 || ("+!".indexOf(prefix) >= 0 && context.switchesUser())) {
                throw new NeedsUnit("the prefix " + prefix);
            }
        }
        String program = Values.withSpecifiers(words.get(0).text().substring(prefixes.length()), context.unit());
        if (program.isEmpty() || (program.contains("/") && !program.startsWith("/"))) {
            throw new NotCarried("systemd takes a program by its absolute path or its bare name");
        }
        List<Argument> arguments = new ArrayList<>(List.of(Argument.of(program)));
        for (Word word : words.subList(1, words.size())) {
            String text = word.written().equals("\\;") ? ";" : Values.withSpecifiers(word.text(), context.unit());
            arguments.add(prefixes.contains(":") ? Argument.of(text) : withVariables(text, context));
        }
        return new ExecLine(arguments, prefixes.contains("-"));
    }

    /** {@code $NAME} as a word of its own is split into words; {@code ${NAME}} never is. */
    private static Argument withVariables(String word, Context context) {
        if (word.startsWith("$") && !word.startsWith("${") && !word.startsWith("$$")) {
            String value = context.env().get(word.substring(1));
            // A shell would keep quotes, and expand wildcards.
            if (value == null || context.hasFile() || !value.matches("[^\"'\\\\*?\\[]*+")) {
                throw new NeedsUnit("a $VARIABLE that is split into words");
            }
            return Argument.expression(word);
        }
        return Argument.expanding(word, REFERENCE, found -> {
            String name = found.group(1);
            if (name == null) {
                return Argument.of("$");
            }
            if (!name.matches(Service.VARIABLE_NAME)
                    || !(context.hasFile() || context.env().containsKey(name) || GIVEN.contains(name))) {
                throw new NeedsUnit("a ${VARIABLE} that the unit does not set");
            }
            return Argument.expression("\"${" + name + "}\"");
        });
    }
}
