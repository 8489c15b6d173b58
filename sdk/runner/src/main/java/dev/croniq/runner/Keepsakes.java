package dev.croniq.runner;

import dev.croniq.runner.transport.Undelivered;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which of a runner's attempts its {@link Succession} knows of, if it has one. Not thread-safe. */
final class Keepsakes {
    private final @Nullable Succession succession;
    private final Set<String> handedOver = new HashSet<>();
    private final Set<String> kept = new HashSet<>();

    Keepsakes(@Nullable Succession succession) {
        this.succession = succession;
    }

    boolean handOver(Collection<Attempt> attempts) {
        attempts.forEach(attempt -> handedOver.add(attempt.executionId()));
        return succession != null && succession.handOver(Set.copyOf(handedOver));
    }

    void inherited(String executionId) {
        kept.add(executionId);
    }

    /** Keeps the results that have waited since this time. Gives the number of attempts that are still not kept. */
    int keep(Collection<Attempt> attempts, long sinceNanos) {
        if (succession == null) {
            return attempts.size();
        }
        for (Attempt attempt : attempts) {
            Undelivered result = kept.contains(attempt.executionId()) ? null : attempt.waitingSince(sinceNanos);
            if (result != null && succession.keep(result)) {
                kept.add(attempt.executionId());
            }
        }
        return attempts.size() - kept.size();
    }

    void delivered(String executionId) {
        boolean wasKept = kept.remove(executionId);
        if (succession != null && (handedOver.remove(executionId) || wasKept)) {
            succession.delivered(executionId);
        }
    }
}
