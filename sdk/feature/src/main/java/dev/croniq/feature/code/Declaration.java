package dev.croniq.feature.code;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.input.Checks;
import dev.croniq.plugin.operations.Applications;
import dev.croniq.plugin.operations.Caller;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a copy says of its code, checked. See {@link Applications.Copy}. */
public record Declaration(
        String client,
        @Nullable String application,
        String runnerId,
        String version,
        Set<String> keys,
        Set<String> renamedFrom,
        Set<String> handles,
        boolean leaving) {
    private static final int MOST_KEYS = 100_000;

    public static Declaration of(Caller caller, Applications.Copy copy) {
        caller.requireRunner(Checks.name("runner_id", copy.runnerId()));
        Set<String> keys = keys("job_keys", copy.jobKeys());
        Set<String> renamedFrom = keys("renamed_from", copy.renamedFrom());
        keys.forEach(caller::requireJob);
        renamedFrom.forEach(caller::requireJob);
        return new Declaration(
                caller.id(),
                copy.application() == null ? null : Checks.name("application", copy.application()),
                copy.runnerId(),
                Checks.name("version", copy.version()),
                keys,
                renamedFrom,
                keys("handles", copy.handles()),
                Boolean.TRUE.equals(copy.leaving()));
    }

    private static Set<String> keys(String field, @Nullable List<String> given) {
        return new LinkedHashSet<>(Checks.atMost(field, requireNonNullElse(given, List.of()), MOST_KEYS));
    }
}
