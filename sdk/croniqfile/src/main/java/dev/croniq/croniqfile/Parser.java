package dev.croniq.croniqfile;

import dev.croniq.croniqfile.Token.Kind;
import java.util.ArrayList;
import java.util.List;

/**
 * Builds syntax trees. It knows no directive. A faulty value is reported and left in the tree as broken; faulty braces
 * end the reading, because what follows them would only give false errors.
 */
final class Parser {
    private final Report report;
    private final Lexer lexer;
    private Token next;

    private Parser(Source source, Report report) {
        this.report = report;
        lexer = new Lexer(source, report);
        next = lexer.next();
    }

    static List<Statement> parse(Source source, Report report) {
        report.quoteFrom(source);
        int unstorable = Source.firstUnstorable(source.text());
        if (unstorable >= 0) {
            throw report.fatal(
                    source.position(unstorable),
                    "this is not UTF-8 text: it holds a NUL or a damaged character",
                    "save the file as UTF-8");
        }
        return new Parser(source, report).file();
    }

    private List<Statement> file() {
        List<Statement> statements = statements(0);
        if (next.kind() == Kind.CLOSE) {
            throw report.fatal(next.position(), "this '}' closes no block", "remove it, or add the missing '{'");
        }
        return statements;
    }

    private List<Statement> statements(int depth) {
        List<Statement> statements = new ArrayList<>();
        while (next.kind() != Kind.END && next.kind() != Kind.CLOSE) {
            switch (next.kind()) {
                case SEPARATOR -> next = lexer.next();
                case COMMENT -> statements.add(new Statement(List.of(take()), null));
                case OPEN ->
                    throw report.fatal(
                            next.position(), "this '{' follows no name", "put it on the line that names the block");
                default -> statements.add(statement(depth));
            }
        }
        return List.copyOf(statements);
    }

    private Statement statement(int depth) {
        List<Token> tokens = new ArrayList<>();
        tokens.add(take());
        while (isValue(next)) {
            tokens.add(tokens.size() == 1 ? take() : apartFrom(tokens.get(tokens.size() - 1), take()));
        }
        Token last = tokens.get(tokens.size() - 1);
        if (next.kind() == Kind.COMMENT && last.kind() == Kind.WORD && last.end() == next.start()) {
            report.warning(
                    next.position(),
                    "this '#' ends the value and starts a comment",
                    "put the value in double quotes, or a space before the comment");
        }
        return new Statement(List.copyOf(tokens), next.kind() == Kind.OPEN ? block(depth + 1) : null);
    }

    private Statement.Block block(int depth) {
        Token open = take();
        if (depth > Limits.NESTING) {
            throw report.fatal(
                    open.position(),
                    "blocks are nested deeper than the limit of " + Limits.NESTING,
                    "look above for a missing '}'");
        }
        List<Statement> statements = statements(depth);
        if (next.kind() == Kind.END) {
            throw report.fatal(open.position(), "this '{' is never closed", "add '}' at the end of its block");
        }
        return new Statement.Block(open, statements, take());
    }

    /** Whoever writes {@code {env.DIR}/run} expects one value, and must not silently get two. */
    private Token apartFrom(Token before, Token value) {
        if (before.end() < value.start()
                || before.kind() == Kind.BROKEN
                || value.kind() == Kind.BROKEN
                || before.raw().endsWith("..")
                || value.raw().startsWith("..")) {
            return value;
        }
        report.error(
                value.position(),
                "two values touch",
                "a string or placeholder is a whole value; add a space, or write a quote inside a string as \\\"");
        return new Token(Kind.BROKEN, value.source(), value.start(), value.end());
    }

    private Token take() {
        Token taken = next;
        report.count(taken);
        next = lexer.next();
        return taken;
    }

    private static boolean isValue(Token token) {
        return switch (token.kind()) {
            case WORD, STRING, PLACEHOLDER, BROKEN -> true;
            default -> false;
        };
    }
}
