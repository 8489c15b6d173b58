package dev.croniq.croniqfile;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lays a Croniqfile out: two spaces of indent, one directive a line, one blank line at most. An inner block that was
 * written on one line stays so. Words, strings and comments are copied as they are, and nothing is resolved or imported.
 */
public final class Formatter {
    private final StringBuilder out = new StringBuilder();

    private Formatter() {}

    /** @throws CroniqfileException if the text has syntax errors */
    public static String format(String text) {
        return format(CroniqfileLoader.DEFAULT_NAME, text);
    }

    /** @param name what errors call the text */
    public static String format(String name, String text) {
        return format(name, text, new Report());
    }

    /** For a server, which takes only as much as its heap allows. */
    public static String formatRequest(String text) {
        return format(CroniqfileLoader.DEFAULT_NAME, text, new Report(Limits.WORDS_IN_REQUEST));
    }

    private static String format(String name, String text, Report report) {
        report.checkSize(name, text.length());
        List<Statement> statements = Parser.parse(new Source(name, text), report);
        report.failOnErrors();
        Formatter formatter = new Formatter();
        formatter.lines(statements, null, 0);
        return statements.isEmpty() ? "" : formatter.out.append('\n').toString();
    }

    private void lines(List<Statement> statements, @Nullable Token open, int depth) {
        Token before = open;
        boolean afterSection = false;
        for (Statement statement : statements) {
            int gap = before == null ? 1 : statement.first().line() - before.line();
            if (statement.isComment() && gap == 0) {
                out.append(' ');
            } else if (before != null) {
                boolean blank = afterSection || (gap > 1 && !before.equals(open));
                out.append(blank ? "\n\n" : "\n").append("  ".repeat(depth));
                afterSection = false;
            }
            statement(statement, depth);
            afterSection |= depth == 0 && statement.block() != null;
            before = statement.last();
        }
    }

    private void statement(Statement statement, int depth) {
        Token before = statement.first();
        out.append(before.raw().stripTrailing());
        for (Token value : statement.values()) {
            boolean range = before.end() == value.start() && !before.equals(statement.first());
            out.append(range ? "" : " ").append(value.raw());
            before = value;
        }
        if (statement.block() != null) {
            block(statement.block(), depth);
        }
    }

    private void block(Statement.Block block, int depth) {
        if (block.statements().isEmpty()) {
            out.append(" {}");
        } else if (depth > 0 && block.open().line() == block.close().line()) {
            String separator = " { ";
            for (Statement statement : block.statements()) {
                out.append(separator);
                statement(statement, depth + 1);
                separator = "; ";
            }
            out.append(" }");
        } else {
            out.append(" {");
            lines(block.statements(), block.open(), depth + 1);
            out.append('\n').append("  ".repeat(depth)).append('}');
        }
    }
}
