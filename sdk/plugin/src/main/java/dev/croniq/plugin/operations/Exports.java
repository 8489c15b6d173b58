package dev.croniq.plugin.operations;

import dev.croniq.plugin.ProvidedBy;
import io.vertx.core.Future;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The server's jobs as a Croniqfile. */
@ProvidedBy("insights")
public interface Exports {

    /**
     * Writes the caller's jobs, with the calendars and groups that they use. The calendars take {@code
     * calendars:read}. A value that is hidden from the caller becomes a placeholder.
     */
    @Api(route = "GET /v1/croniqfile/export", scope = "jobs:read", jobs = Api.JobRule.OWN_CHECK)
    Future<Exported> export(Caller caller, Choice request);

    /** @param jobKey a key or a glob */
    record Choice(@Nullable String jobKey, @Nullable ManagedBy managedBy) {}

    /** @param notes what the text could not carry, and what keeps it from being applied as it is */
    record Exported(String text, int jobs, List<String> notes) {}
}
