package dev.croniq.alerts;

import static java.util.Objects.requireNonNull;

import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.store.Document;
import dev.croniq.plugin.store.Documents;
import dev.croniq.plugin.store.ExecutionFilter;
import dev.croniq.plugin.store.Store;
import dev.croniq.plugin.store.Unreadable;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Learns from the history which failing jobs have succeeded, as they may have while this plugin was away. */
final class LastSuccesses {
    /** Enough to look past the slots of a backfill, and the other hosts of a job that runs on each. */
    private static final int LOOKED_AT = 200;

    private static final int PATIENCE_SECONDS = 10;

    private LastSuccesses() {}

    /** By subject. A store in trouble gives fewer, and does not stop the start. */
    static Future<Map<String, Instant>> read(Store store) {
        Map<String, Instant> found = new ConcurrentHashMap<>();
        Map<String, Instant> failedFor = new ConcurrentHashMap<>();
        Documents documents = store.documents();
        return documents
                .list(Troubles.KIND)
                .map(all -> {
                    Set<String> failing = new HashSet<>();
                    for (Document document : all) {
                        String subject = document.key().id();
                        Unreadable.readOrSetAside(documents, document, Trouble.class)
                                .filter(trouble -> trouble.failures > 0)
                                .ifPresent(trouble -> {
                                    Subject.jobKeysOf(subject).forEach(failing::add);
                                    failedFor.compute(subject, (same, none) -> trouble.failedFor);
                                });
                    }
                    return failing;
                })
                .compose(failing -> Future.join(failing.stream()
                        .map(jobKey -> store.history()
                                .outlines(ExecutionFilter.newest(LOOKED_AT)
                                        .withJobKey(jobKey)
                                        .withStates(Set.of(Execution.State.COMPLETED)))
                                .onSuccess(successes -> successes.forEach(success -> note(success, failedFor, found))))
                        .toList()))
                .timeout(PATIENCE_SECONDS, TimeUnit.SECONDS)
                .transform(over -> Future.succeededFuture(found));
    }

    private static void note(Execution success, Map<String, Instant> failedFor, Map<String, Instant> found) {
        String subject =
                Subject.job(success.jobKey(), success.overrides().runnerId()).id();
        if (success.overrides().backfillId() == null || success.scheduledFor().equals(failedFor.get(subject))) {
            found.merge(
                    subject, requireNonNull(success.outcome()).at(), (one, other) -> one.isAfter(other) ? one : other);
        }
    }
}
