package dev.croniq.plugin.language;

import org.jspecify.annotations.Nullable;

/** One directive is wrong. The reader reports it and carries on with the next. */
public final class DirectiveException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient Position position;
    private final String reason;
    private final @Nullable String suggestion;

    public DirectiveException(Position position, String reason, @Nullable String suggestion) {
        super(position + ": " + reason);
        this.position = position;
        this.reason = reason;
        this.suggestion = suggestion;
    }

    public Position position() {
        return position;
    }

    public String reason() {
        return reason;
    }

    public @Nullable String suggestion() {
        return suggestion;
    }
}
