package dev.croniq.plugin.operations;

import dev.croniq.plugin.ProvidedBy;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** How a job came to be what it is, wherever it is defined. */
@ProvidedBy("insights")
public interface JobRevisions {

    /** Newest first. They outlive their job. Its calendars count as a part of it for a caller with {@code calendars:read}. */
    @Api(route = "GET /v1/jobs/{job_key}/revisions", scope = "jobs:read")
    Future<RevisionPage> list(Caller caller, Query request);

    /**
     * @param untilId the {@code next} of the page before
     * @param limit 20 if absent, and 100 at most
     */
    record Query(
            String jobKey, @Nullable UUID untilId, @Nullable Integer limit) {}

    /** @param next null on the last page */
    record RevisionPage(
            List<RevisionView> revisions, @Nullable UUID next) {}

    /**
     * The texts are a Croniqfile's, with {@code ***} for whatever may be a secret.
     *
     * @param action as the audit log has it; null if nobody asked for the change, as at a start
     * @param source the one that owned the job; null for the API and for code
     * @param before empty if there was no such job, and null if nothing older is kept
     * @param after empty if the job was deleted or retired
     * @param hiddenChange whether a masked value of its command changed, and nothing else of it
     */
    record RevisionView(
            UUID revisionId,
            Instant createdAt,
            @Nullable String action,
            @Nullable String by,
            @Nullable String source,
            @Nullable String before,
            String after,
            boolean hiddenChange) {}
}
