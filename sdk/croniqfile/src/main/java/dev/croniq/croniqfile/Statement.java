package dev.croniq.croniqfile;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A node of the syntax tree: {@code name value… { block }}. A comment is a statement of one token.
 *
 * @param tokens the name, then the values
 */
record Statement(List<Token> tokens, @Nullable Block block) {
    record Block(Token open, List<Statement> statements, Token close) {}

    Token first() {
        return tokens.get(0);
    }

    Token last() {
        return block == null ? tokens.get(tokens.size() - 1) : block.close();
    }

    List<Token> values() {
        return tokens.subList(1, tokens.size());
    }

    List<Statement> children() {
        return block == null ? List.of() : block.statements();
    }

    Statement around(List<Statement> children) {
        return new Statement(tokens, new Block(last(), children, last()));
    }

    boolean isComment() {
        return first().kind() == Token.Kind.COMMENT;
    }

    boolean is(String keyword) {
        return first().kind() != Token.Kind.PLACEHOLDER && first().text().equalsIgnoreCase(keyword);
    }
}
