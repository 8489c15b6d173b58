package dev.croniq.sources;

import dev.croniq.croniqfile.Diagnostic;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.language.Position;
import dev.croniq.plugin.model.Secrets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gathers what keeps a source from being applied, each at the block that it is about. */
final class Faults {
    private static final int MOST_TOLD = 100;

    /** The gravest first, which is the one that a refusal is named after. */
    enum Kind {
        FORBIDDEN(403, "forbidden"),
        CLASH(409, "source_clash"),
        INVALID(422, "invalid_croniqfile");

        private final int status;
        private final String code;

        Kind(int status, String code) {
            this.status = status;
            this.code = code;
        }
    }

    private final Map<String, Position> places;
    private final Position whole;
    private final List<Diagnostic> errors = new ArrayList<>();
    private Kind gravest = Kind.INVALID;

    /** @param file stands for the place of a block that is not there, as when it was removed */
    Faults(Map<String, Position> places, String file) {
        this.places = places;
        this.whole = new Position(file, 0, 0);
    }

    void add(Kind kind, String name, String message, @Nullable String suggestion) {
        Position at = places.getOrDefault(name, whole);
        boolean graver = kind.compareTo(gravest) < 0;
        gravest = graver ? kind : gravest;
        errors.add(
                graver ? 0 : errors.size(),
                new Diagnostic(Diagnostic.Severity.ERROR, at.file(), at.line(), at.column(), message, "", suggestion));
    }

    void refuseIfAny(Secrets seen) {
        if (!errors.isEmpty()) {
            throw refusal(gravest, errors, seen);
        }
    }

    static OperationException refusal(Kind kind, List<Diagnostic> errors, Secrets seen) {
        List<Diagnostic> told = errors.stream()
                .limit(MOST_TOLD)
                .map(one -> new Diagnostic(
                        one.severity(),
                        one.file(),
                        one.line(),
                        one.column(),
                        seen.mask(one.message()),
                        one.sourceLine(),
                        one.suggestion() == null ? null : seen.mask(one.suggestion())))
                .toList();
        Diagnostic first = told.get(0);
        String message = errors.size() > 1
                ? first.summary() + " (and %d more)".formatted(errors.size() - 1)
                : first.summary() + (first.suggestion() == null ? "" : "; " + first.suggestion());
        return new OperationException(
                kind.status,
                kind.code,
                message,
                Map.of("file", first.file(), "line", first.line(), "column", first.column(), "errors", told));
    }
}
