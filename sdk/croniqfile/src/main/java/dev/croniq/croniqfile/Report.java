package dev.croniq.croniqfile;

import dev.croniq.croniqfile.Diagnostic.Severity;
import dev.croniq.plugin.Texts;
import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.Position;
import dev.croniq.plugin.language.Problems;
import dev.croniq.plugin.model.Secrets;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers the problems of one load, and turns them into diagnostics that are safe to print. */
final class Report implements Problems {
    private static final int LONGEST_TEXT = 600;
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}]");

    private record Problem(
            Severity severity,
            Position position,
            String message,
            @Nullable String suggestion) {}

    private final Map<String, Source> sources = new HashMap<>();
    private final Map<String, Integer> fileOrder = new HashMap<>();
    private final Set<Problem> errors = new LinkedHashSet<>();
    private final Map<String, Problem> warnings = new LinkedHashMap<>();
    private final Map<String, Integer> repeats = new HashMap<>();
    private final Set<String> secrets = new HashSet<>();
    private final Set<Position> hiddenAt = new HashSet<>();
    private final Set<Position> unknown = new HashSet<>();
    private final Map<String, String> placeholders = new HashMap<>();
    private int errorCount;
    private int dropped;
    private final int maxWords;
    private int words;

    /** The blocks that lost a directive to an error, and so cannot be blamed for lacking it. */
    final Set<Position> incomplete = new HashSet<>();

    Report() {
        this(Limits.WORDS);
    }

    /** @param maxWords for a file and its imports together */
    Report(int maxWords) {
        this.maxWords = maxWords;
    }

    void quoteFrom(Source source) {
        sources.put(source.name(), source);
        fileOrder.putIfAbsent(source.name(), fileOrder.size());
    }

    /** Makes secret what the directive and its block take from the environment or from files. */
    void hideValuesOf(Directive directive) {
        directive.values().stream().filter(Directive.Value::external).forEach(value -> {
            secrets.add(value.text());
            hiddenAt.add(value.position());
        });
        directive.children().forEach(this::hideValuesOf);
    }

    boolean hides(Position value) {
        return hiddenAt.contains(value);
    }

    void resolved(Token placeholder, String value) {
        placeholders.merge(value, placeholder.raw(), (a, b) -> a.equals(b) ? a : "");
    }

    Secrets secrets() {
        return Secrets.of(secrets).from(placeholders);
    }

    /** Marks places of a directive that has a value which is not known here, and so cannot be judged. */
    void unknown(Position... places) {
        unknown.addAll(List.of(places));
    }

    @Override
    public void error(Position position, String message, @Nullable String suggestion) {
        if (unknown.contains(position) && !message.startsWith("unknown directive")) {
            // The line keeps the warning from being merged with the like.
            warning(position, "line " + position.line() + " " + Diagnostic.PASSED_OVER, null);
            return;
        }
        errors.add(new Problem(Severity.ERROR, position, message, suggestion));
        if (++errorCount == Limits.ERRORS) {
            throw fatal(position, "stopped after %s errors".formatted(errorCount), null);
        }
    }

    /** The same warning about many jobs is given once, with their number. */
    @Override
    public void warning(Position position, String message, @Nullable String suggestion) {
        if (warnings.putIfAbsent(message, new Problem(Severity.WARNING, position, message, suggestion)) != null) {
            repeats.merge(message, 1, Integer::sum);
        }
    }

    /** An error after which reading on makes no sense. */
    CroniqfileException fatal(Position position, String message, @Nullable String suggestion) {
        errors.add(new Problem(Severity.ERROR, position, message, suggestion));
        return new CroniqfileException(diagnostics());
    }

    void checkSize(String file, long size) {
        if (size > Limits.BYTES) {
            throw fatal(new Position(file, 0, 0), "larger than the limit of 64 MiB, which includes imports", null);
        }
    }

    void count(Token word) {
        if (++words > maxWords) {
            throw fatal(
                    word.position(),
                    "more words than the limit of " + maxWords,
                    maxWords < Limits.WORDS
                            ? "the server's heap allows no more; use croniq validate or croniq fmt"
                            : null);
        }
    }

    /** Tells that a directive was left out, for an error that may have been reported when it was parsed. */
    void dropped() {
        dropped++;
    }

    /** Rises with each error and each directive left out. */
    int faults() {
        return errorCount + dropped;
    }

    void failOnErrors() {
        if (!errors.isEmpty()) {
            throw new CroniqfileException(diagnostics());
        }
    }

    List<Diagnostic> diagnostics() {
        Secrets hidden = secrets();
        Comparator<Position> order = Comparator.<Position>comparingInt(at -> fileOrder.getOrDefault(at.file(), 0))
                .thenComparingInt(Position::line)
                .thenComparingInt(Position::column);
        return Stream.concat(errors.stream(), warnings.values().stream())
                .sorted(Comparator.comparing(Problem::position, order))
                .map(problem -> diagnostic(problem, hidden))
                .toList();
    }

    private Diagnostic diagnostic(Problem problem, Secrets hidden) {
        Position at = problem.position();
        Source source = sources.get(at.file());
        String line = source == null || at.line() == 0 ? "" : source.line(at.line(), 4 * LONGEST_TEXT);
        int more = repeats.getOrDefault(problem.message(), 0);
        String elsewhere = more == 0 ? "" : " (here and in %s more %s)".formatted(more, more == 1 ? "place" : "places");
        return new Diagnostic(
                problem.severity(),
                at.file(),
                at.line(),
                at.column(),
                printable(hidden.mask(problem.message())) + elsewhere,
                printable(line),
                problem.suggestion() == null ? null : printable(hidden.mask(problem.suggestion())));
    }

    private static String printable(String text) {
        String masked = Secrets.maskUrls(text.substring(0, Math.min(text.length(), 4 * LONGEST_TEXT)));
        return UNPRINTABLE.matcher(Texts.cut(masked, LONGEST_TEXT)).replaceAll(" ");
    }
}
