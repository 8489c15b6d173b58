package dev.croniq.feature.reports;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.runner.common.Glob;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The jobs that a runner asks for and that its client may use. Equal filters are shared, and compared by identity. */
public final class KeyFilter {
    /**
     * @param asked globs; null means every job
     * @param allowed globs; none means every job
     */
    public record Source(@Nullable List<String> asked, List<String> allowed) {}

    private final Source source;
    // A runner may name thousands of jobs, so plain keys are looked up rather than matched.
    private final Set<String> keys;
    private final List<String> globs;

    public KeyFilter(Source source) {
        this.source = source;
        List<String> asked = requireNonNullElse(source.asked(), List.of("*"));
        this.keys = new HashSet<>(asked);
        this.globs = asked.stream().filter(Glob::hasWildcards).toList();
    }

    public boolean asks(String jobKey) {
        return source.asked() == null || keys.contains(jobKey) || Glob.matchesAny(globs, jobKey);
    }

    public boolean allows(String jobKey) {
        return asks(jobKey) && (source.allowed().isEmpty() || Glob.matchesAny(source.allowed(), jobKey));
    }
}
