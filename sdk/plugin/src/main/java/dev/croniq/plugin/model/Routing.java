package dev.croniq.plugin.model;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which runners may take a job.
 *
 * @param require capabilities that a runner needs, all of them
 * @param prefer capabilities that decide among runners that are waiting anyway
 * @param exclude capabilities that bar a runner
 * @param sticky whether the job's last runner is preferred
 * @param runnerId the only runner that may take the job
 * @param each whether a fire runs on every known runner that may take the job, not on one of them
 */
@RecordBuilder
public record Routing(
        List<String> require,
        List<String> prefer,
        List<String> exclude,
        boolean sticky,
        @Nullable String runnerId,
        boolean each)
        implements RoutingBuilder.With {

    public static final Routing ANY = new Routing(List.of(), List.of(), List.of(), false, null, false);

    /** Runners with this capability get the jobs that have a command, and no others. */
    public static final String SHELL_RUNNER = "shell-runner";
}
