package dev.croniq.croniqfile;

import java.util.List;

/** A Croniqfile has errors. The message is the first of them, on one line. */
public final class CroniqfileException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient List<Diagnostic> diagnostics;

    CroniqfileException(List<Diagnostic> diagnostics) {
        this.diagnostics = diagnostics;
    }

    /** Errors and warnings, in the order of the text. */
    public List<Diagnostic> diagnostics() {
        return diagnostics;
    }

    public List<Diagnostic> errors() {
        return diagnostics.stream()
                .filter(diagnostic -> diagnostic.severity() == Diagnostic.Severity.ERROR)
                .toList();
    }

    @Override
    public String getMessage() {
        List<Diagnostic> errors = errors();
        return errors.get(0).summary() + (errors.size() > 1 ? " (and %s more)".formatted(errors.size() - 1) : "");
    }
}
