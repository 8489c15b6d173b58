package dev.croniq.crontab;

import dev.croniq.crontab.Crontab.Dialect;
import dev.croniq.crontab.Crontab.Variable;
import dev.croniq.crontab.draft.Draft;
import dev.croniq.plugin.model.LikelySecrets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Points out likely mistakes, passwords, and idioms that mean something else under a runner. It quotes no value. */
final class Advice {
    private static final String IN_COMMENT =
            "this line is kept as a comment, and holds what looks like a password; remove that";
    private static final Pattern GUARD = Pattern.compile("(?:test|\\[|command -v) [^|;]*&&[^|]*");
    private static final Pattern MEANT_AS_INPUT =
            Pattern.compile("(?s)(?!.*\\bdate\\b[^|;&)]*\\+).*[^\\s=+'\"]\\s*|.*[\"']");

    private static final Pattern QUOTED = Pattern.compile("\\\\.|'[^']*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"");
    private static final Pattern AMPERSAND_THEN_REDIRECT = Pattern.compile("(?<![&<>|])&(?:[ \\t]++\\d?|\\d)>");
    private static final Pattern BASH_REDIRECT = Pattern.compile("(?<![&<>|])&>");
    private static final Pattern SECOND_VARIABLE = Pattern.compile("[ \\t;][A-Z_][A-Z_\\d]*+=");

    private Advice() {}

    static boolean isAboutPassword(String advice) {
        return advice.endsWith(Draft.USE_PLACEHOLDER) || advice.equals(IN_COMMENT);
    }

    /** About a line that is copied into the output as a comment. */
    static List<String> aboutComment(String text) {
        return LikelySecrets.in(text) ? List.of(IN_COMMENT) : List.of();
    }

    static List<String> about(Variable variable, Dialect dialect) {
        List<String> advice = new ArrayList<>();
        String name = variable.name();
        String value = variable.value();
        if (LikelySecrets.in(name, value)) {
            advice.add(name + " " + Draft.USE_PLACEHOLDER);
        } else if (value.startsWith("~") || value.matches("(?s).*\\$[{(A-Za-z].*")) {
            advice.add("cron expands nothing in a variable, so %s keeps its $ or ~ as it stands".formatted(name));
        }
        if (!variable.quoted() && value.matches("(?s).*[ \\t]#.*|[\"'].*")) {
            advice.add("the comment or the unmatched quote is part of the value of " + name);
        }
        if (!variable.quoted() && SECOND_VARIABLE.matcher(value).find()) {
            advice.add("a line sets one variable, so the rest of this one is part of the value of " + name);
        }
        if (name.equals("CRON_TZ") && !value.isEmpty() && dialect == Dialect.VIXIE) {
            advice.add("the jobs below follow CRON_TZ, as in cronie. Debian's cron ignores it; there, remove it first");
        }
        if (name.equals("TZ")) {
            advice.add("TZ reaches the commands, but does not move their schedules; --timezone does");
        }
        return advice;
    }

    /** @param written the command as the line has it */
    static List<String> about(String written, CommandText read, String shell, Dialect dialect) {
        List<String> advice = new ArrayList<>();
        String command = read.command();
        if (read.stdin() != null) {
            advice.add(
                    MEANT_AS_INPUT.matcher(command).matches() && quotesAreClosed(command)
                            ? "the text after the bare % is the command's input; write \\% if you meant a percent sign"
                            : "a bare % cuts this command short, under cron and so here; it probably lacks a backslash: \\%");
        }
        if (dialect == Dialect.VIXIE && written.contains("\\\\")) {
            advice.add("\\\\ stays as it is, as in cronie; Debian's cron makes one backslash of it");
        }
        if (LikelySecrets.in(written)) {
            advice.add("the command holds what " + Draft.USE_PLACEHOLDER);
        }
        if (GUARD.matcher(command).matches()) {
            advice.add(
                    "when its test fails it exits with 1, which counts as a failure; 'success_codes 0 1' allows that");
        }
        String unquoted = QUOTED.matcher(command).replaceAll("_");
        if (AMPERSAND_THEN_REDIRECT.matcher(unquoted).find()) {
            advice.add("the & starts the command in the background and redirects nothing, so the run succeeds at once,"
                    + " whatever the command does; write >FILE 2>&1 or 2>FILE, with no & before it");
        } else if (BASH_REDIRECT.matcher(unquoted).find() && shell.matches("(?:.*/)?(?:da)?sh|")) {
            advice.add("where sh is dash, as on Debian and Ubuntu, &> starts the command in the background, so the run"
                    + " succeeds at once, whatever the command does; write >FILE 2>&1");
        }
        if (command.stripTrailing().endsWith("&") && !command.contains("2>") && !command.contains("&>")) {
            advice.add(
                    "the run ends with its shell, and what a child in the background prints later is lost; put >FILE 2>&1"
                            + " before the final &");
        }
        return advice;
    }

    private static boolean quotesAreClosed(String command) {
        return IntStream.of('"', '\'', '`')
                .allMatch(quote -> command.chars().filter(c -> c == quote).count() % 2 == 0);
    }
}
