package dev.croniq.croniqfile;

import dev.croniq.plugin.language.Position;

/** A stretch of a source. It holds no text of its own, which keeps the tree of a large file small. */
record Token(Kind kind, Source source, int start, int end) {
    enum Kind {
        WORD,
        STRING,
        PLACEHOLDER,
        COMMENT,
        /** A value whose fault has been reported. */
        BROKEN,
        OPEN,
        CLOSE,
        /** A line feed or a semicolon. */
        SEPARATOR,
        END
    }

    /** Each letter that may follow a backslash, and at the same index of {@link #ESCAPED} what it stands for. */
    static final String ESCAPES = "ntr\\\"";

    private static final String ESCAPED = "\n\t\r\\\"";

    String raw() {
        return source.text().substring(start, end);
    }

    /** Without quotes, escapes or a placeholder's braces. */
    String text() {
        if (kind != Kind.STRING && kind != Kind.PLACEHOLDER) {
            return raw();
        }
        String inner = source.text().substring(start + 1, end - 1);
        if (kind == Kind.PLACEHOLDER || inner.indexOf('\\') < 0) {
            return inner;
        }
        StringBuilder text = new StringBuilder();
        for (int at = 0; at < inner.length(); at++) {
            char c = inner.charAt(at);
            text.append(c == '\\' ? ESCAPED.charAt(ESCAPES.indexOf(inner.charAt(++at))) : c);
        }
        return text.toString();
    }

    Position position() {
        return source.position(start);
    }

    int line() {
        return source.lineOf(start);
    }
}
