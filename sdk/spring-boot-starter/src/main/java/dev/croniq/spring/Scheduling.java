package dev.croniq.spring;

import dev.croniq.runner.Producer;
import java.util.Map;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** What runs the application's jobs: a scheduler inside it, or a runner for a server. */
interface Scheduling {
    Producer producer();

    /** Present if enqueuing can be a statement in the application's own transactions. */
    Optional<DataSource> sharedDatabase();

    Standing standing();

    /** Lets the handlers finish. */
    void close();

    /**
     * @param role leader, standby or runner
     * @param problem why no job can run here now
     */
    record Standing(@Nullable String role, @Nullable String problem) {
        Map<String, String> details() {
            return problem == null ? Map.of("role", String.valueOf(role)) : Map.of("error", problem);
        }
    }
}
