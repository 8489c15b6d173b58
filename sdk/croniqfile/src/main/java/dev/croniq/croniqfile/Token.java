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

    String raw() {
        return source.text().substring(start, end);
    }

    /** Without quotes, escapes or a placeholder's braces. */
    String text() {
        if (kind != Kind.STRING && kind != Kind.PLACEHOLDER) {
            return raw();
        }
        String inner = source.text().substring(start + 1, end - 1);
        // The lexer lets only those escapes through that mean the same in Java.
        return kind == Kind.STRING && inner.contains("\\") ? inner.translateEscapes() : inner;
    }

    Position position() {
        return source.position(start);
    }

    int line() {
        return source.lineOf(start);
    }
}
