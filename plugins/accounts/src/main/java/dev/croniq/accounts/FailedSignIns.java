package dev.croniq.accounts;

import dev.croniq.feature.Auditor;
import dev.croniq.plugin.operations.Caller;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Audits failed sign-ins and lock-outs. Anybody can cause them, so past an allowance they are only counted. A name
 * that is no user's is never recorded, since it may be a password in the wrong field.
 */
final class FailedSignIns {
    private static final String NOBODY = "unknown";
    private static final Duration SUMMED_AFTER = Duration.ofMinutes(15);

    private final Allowance failures = new Allowance(20, 100);
    private final Allowance lockOuts = new Allowance(20, 100);
    private final Auditor auditor;
    private final InstantSource clock;
    private int omitted;
    private Instant omittedSince = Instant.EPOCH;

    FailedSignIns(Auditor auditor, InstantSource clock) {
        this.auditor = auditor;
        this.clock = clock;
    }

    /** Fails with the refusal, once that is recorded. */
    <T> Future<T> refuse(@Nullable StoredUser user, String address, Throwable refusal) {
        return failed(user, address, String.valueOf(refusal.getMessage()))
                .compose(done -> Future.failedFuture(refusal));
    }

    Future<Void> failed(@Nullable StoredUser user, String address, String reason) {
        return write(failures, "auth.login_failed", user, address, reason);
    }

    Future<Void> lockedOut(@Nullable StoredUser user, String address, String reason) {
        return write(lockOuts, "auth.locked_out", user, address, reason);
    }

    /** Records how many were left out, once enough time has passed. */
    synchronized void sumUp() {
        if (omitted > 0 && Duration.between(omittedSince, clock.instant()).abs().compareTo(SUMMED_AFTER) >= 0) {
            record("auth.failures_omitted", null, Map.of("count", omitted, "since", omittedSince));
            omitted = 0;
        }
    }

    private synchronized Future<Void> write(
            Allowance allowance, String action, @Nullable StoredUser user, String address, String reason) {
        if (allowance.take(address, clock.instant())) {
            return record(action, user, Map.of("address", address, "reason", reason));
        }
        if (omitted++ == 0) {
            omittedSince = clock.instant();
        }
        return Future.succeededFuture();
    }

    private Future<Void> record(String action, @Nullable StoredUser user, Map<String, Object> details) {
        return auditor.record(
                        auditor.event(Caller.ANONYMOUS, action, "user", user == null ? NOBODY : user.id(), details)
                                .withTargetName(user == null ? null : user.username()))
                .onFailure(failure -> LoggerFactory.getLogger(FailedSignIns.class)
                        .warn("A failed sign-in was not audited: {}", failure.getMessage()))
                .otherwiseEmpty();
    }
}
