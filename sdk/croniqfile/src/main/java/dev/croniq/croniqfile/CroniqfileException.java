package dev.croniq.croniqfile;

import dev.croniq.plugin.OperationException;
import java.util.List;
import java.util.Map;

/** A Croniqfile has errors. The message is the first of them, on one line. */
public final class CroniqfileException extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final int MOST_TOLD = 100;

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

    /** As an operation's answer. It leaves out the file's lines, which the caller may have no right to read. */
    public OperationException refusal() {
        List<Diagnostic> told = errors().stream()
                .limit(MOST_TOLD)
                .map(one -> new Diagnostic(
                        one.severity(), one.file(), one.line(), one.column(), one.message(), "", one.suggestion()))
                .toList();
        Diagnostic first = told.get(0);
        return new OperationException(
                422,
                "invalid_croniqfile",
                getMessage(),
                Map.of("file", first.file(), "line", first.line(), "column", first.column(), "errors", told));
    }

    @Override
    public String getMessage() {
        List<Diagnostic> errors = errors();
        return errors.get(0).summary() + (errors.size() > 1 ? " (and %s more)".formatted(errors.size() - 1) : "");
    }
}
