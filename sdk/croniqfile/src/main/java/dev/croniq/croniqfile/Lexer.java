package dev.croniq.croniqfile;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.croniqfile.Token.Kind;
import java.util.List;

/** Cuts a source into tokens. It reports a faulty value and carries on after it. */
final class Lexer {
    private static final List<String> PLACEHOLDER_STARTS = List.of("{$", "{env.", "{vars.", "{file.");
    private static final String ESCAPES = "ntr\\\"";
    private static final String WORD_SIGNS = ":/*?-._+@";
    private static final String WORD_ENDS = " \t\n;{}\"#";

    private final Source source;
    private final String text;
    private final Report report;
    private int at;

    Lexer(Source source, Report report) {
        this.source = source;
        this.text = source.text();
        this.report = report;
    }

    Token next() {
        while (at < text.length() && (text.charAt(at) == ' ' || text.charAt(at) == '\t')) {
            at++;
        }
        int start = at;
        Kind kind = at == text.length() ? Kind.END : scan(start);
        if (at - start > Limits.VALUE_LENGTH) {
            kind = broken(start, "this value is longer than the limit of 1 MiB", "keep it in a file of its own");
        }
        return new Token(kind, source, start, at);
    }

    private Kind scan(int start) {
        return switch (text.charAt(at++)) {
            case '\n', ';' -> Kind.SEPARATOR;
            case '}' -> Kind.CLOSE;
            case '{' -> startsPlaceholder(start) ? placeholder(start) : Kind.OPEN;
            case '"' -> string(start);
            case '#' -> {
                skipTo("\n");
                yield Kind.COMMENT;
            }
            default -> word(start);
        };
    }

    private boolean startsPlaceholder(int start) {
        return PLACEHOLDER_STARTS.stream().anyMatch(prefix -> text.startsWith(prefix, start));
    }

    private Kind placeholder(int start) {
        skipTo("}\n");
        return take('}') ? Kind.PLACEHOLDER : broken(start, "this placeholder is not closed", "end it with '}'");
    }

    private Kind string(int start) {
        Kind kind = Kind.STRING;
        for (skipTo("\"\\\n"); take('\\'); skipTo("\"\\\n")) {
            if (at < text.length() && ESCAPES.indexOf(text.charAt(at)) >= 0) {
                at++;
            } else if (kind == Kind.STRING) {
                kind = broken(at - 1, "unknown escape", "write a backslash as \\\\; the others are \\n \\t \\r \\\"");
            }
        }
        return take('"') ? kind : broken(start, "this string is not closed", "end it with '\"' on the same line");
    }

    private Kind word(int start) {
        skipTo(WORD_ENDS);
        for (int i = start; i < at; ) {
            int c = text.codePointAt(i);
            if (!Character.isLetterOrDigit(c) && WORD_SIGNS.indexOf(c) < 0 && !isAccent(c)) {
                return unexpected(i, c);
            }
            i += Character.charCount(c);
        }
        return Kind.WORD;
    }

    private static boolean isAccent(int c) {
        int type = Character.getType(c);
        return type == Character.NON_SPACING_MARK || type == Character.COMBINING_SPACING_MARK;
    }

    private Kind unexpected(int offset, int c) {
        String shown = c > ' ' && c < 0x7F
                ? "'" + (char) c + "'"
                : "character U+%04X (%s)".formatted(c, requireNonNullElse(Character.getName(c), "unassigned"));
        String advice = switch (c) {
            case ',' -> "separate values with spaces, or put the whole value in double quotes";
            case '\'', '‘', '’', '“', '”', '„' -> "quote text with straight double quotes: \"…\"";
            case '$' -> "write a variable as {$NAME}, or put the value in double quotes";
            default ->
                Character.isSpaceChar(c) || Character.isISOControl(c) || Character.getType(c) == Character.FORMAT
                        ? "remove it, or type a plain space in its place"
                        : "put the value in double quotes";
        };
        return broken(offset, "unexpected " + shown, advice);
    }

    private Kind broken(int offset, String message, String suggestion) {
        report.error(source.position(offset), message, suggestion);
        return Kind.BROKEN;
    }

    private void skipTo(String stops) {
        while (at < text.length() && stops.indexOf(text.charAt(at)) < 0) {
            at++;
        }
    }

    private boolean take(char c) {
        boolean found = at < text.length() && text.charAt(at) == c;
        at += found ? 1 : 0;
        return found;
    }
}
