package dev.croniq.plugin.store;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which jobs a read or a deletion covers.
 *
 * @param jobKey a key or a glob; null means any
 * @param globs of which a key must match one; none means any
 */
public record JobSelection(@Nullable String jobKey, List<String> globs) {
    public static final JobSelection ALL = new JobSelection(null, List.of());

    public static JobSelection of(String jobKey) {
        return new JobSelection(jobKey, List.of());
    }
}
