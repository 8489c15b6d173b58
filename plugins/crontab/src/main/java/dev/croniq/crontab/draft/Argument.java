package dev.croniq.crontab.draft;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A word of a command that its old scheduler ran with no shell.
 *
 * @param shell how a shell gets the same word
 * @param text null if it depends on a variable, and so needs that shell
 */
public record Argument(String shell, @Nullable String text) {
    private static final int LONGEST = 1 << 20;

    public static Argument of(String text) {
        return new Argument(Syntax.shellWord(text), text);
    }

    public static Argument expression(String shell) {
        return new Argument(shell, null);
    }

    /** The word, with each reference replaced by what it means. */
    public static Argument expanding(String word, Pattern reference, Function<MatchResult, Argument> meaning) {
        StringBuilder shell = new StringBuilder();
        StringBuilder text = new StringBuilder();
        Matcher found = reference.matcher(word);
        int from = 0;
        while (found.find()) {
            text.append(word, from, found.start());
            from = found.end();
            Argument part = meaning.apply(found);
            if (part.text != null) {
                text.append(part.text);
            } else {
                shell.append(quotedUnlessEmpty(text)).append(part.shell);
                text.setLength(0);
            }
            if (shell.length() + text.length() > LONGEST) {
                throw new NotCarried("with its variables put in, a value passes the limit of 1 MiB");
            }
        }
        text.append(word, from, word.length());
        return shell.isEmpty() ? of(text.toString()) : expression(shell + quotedUnlessEmpty(text));
    }

    public static boolean needShell(List<Argument> command) {
        return command.stream().anyMatch(argument -> argument.text == null);
    }

    /** The directive for {@code runner exec}. */
    public static String args(List<Argument> command) {
        return command.stream()
                .map(argument -> Syntax.value(Objects.requireNonNull(argument.text)))
                .collect(Collectors.joining(" ", "args ", ""));
    }

    public static String shellLine(List<Argument> command) {
        return command.stream().map(Argument::shell).collect(Collectors.joining(" "));
    }

    private static String quotedUnlessEmpty(StringBuilder text) {
        return text.isEmpty() ? "" : Syntax.shellWord(text.toString());
    }
}
