package dev.croniq.accounts;

import dev.croniq.feature.Authenticator;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Credential;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Remembers valid credentials, so that a request reads no store. A change made here is in force before it is answered;
 * one made by another process is noticed through the stamp. While the store is away, what was valid stays so.
 */
final class Credentials implements Authenticator {
    private static final Logger LOG = LoggerFactory.getLogger(Credentials.class);
    private static final int MAX_CACHED = 10_000;

    /** Anybody can send guesses faster than the store can look them up, and each holds its request meanwhile. */
    private static final int MAX_LOOKUPS = 512;
    /** Catches a process that died between its change and the stamp. */
    private static final Duration FULL_CHECK_INTERVAL = Duration.ofMinutes(1);

    private final Map<String, CachedCredential> cache = new ConcurrentHashMap<>();
    private final AtomicLong changes = new AtomicLong();
    private final Semaphore lookups = new Semaphore(MAX_LOOKUPS);
    private final AtomicBoolean watching = new AtomicBoolean();
    private final Accounts accounts;
    private final Grants grants;
    private final Tickets tickets;
    private volatile @Nullable String checkedStamp;
    private volatile Instant checkedAt = Instant.EPOCH;

    Credentials(Accounts accounts, Grants grants, Tickets tickets) {
        this.accounts = accounts;
        this.grants = grants;
        this.tickets = tickets;
    }

    @Override
    public Future<Credential> authenticate(String authorization) {
        // Either scheme carries any credential, since many tools can send nothing but Bearer.
        for (String scheme : new String[] {"ApiKey ", "Bearer "}) {
            if (authorization.regionMatches(true, 0, scheme, 0, scheme.length())) {
                return check(authorization.substring(scheme.length()).strip());
            }
        }
        return Future.failedFuture(
                OperationException.unauthorized("the Authorization header must start with ApiKey or Bearer"));
    }

    @Override
    public Future<Credential> redeem(String ticket) {
        return tickets.redeem(ticket);
    }

    /** Puts a stored change to this user or client, or to one of its credentials, into force everywhere. */
    Future<Void> changed(String ownerId) {
        return changed(caller -> caller.id().equals(ownerId));
    }

    Future<Void> changed(Predicate<Caller> concerned) {
        changes.incrementAndGet();
        List<Future<Void>> steps = new ArrayList<>(List.of(accounts.renewStamp()));
        cache.forEach((secret, credential) -> {
            if (concerned.test(credential.caller())) {
                steps.add(recheck(secret, credential).onFailure(unknown -> evict(secret, credential)));
            }
        });
        return Future.join(steps).mapEmpty();
    }

    /** Ends what has expired, and what another process has revoked. */
    void watch() {
        Instant now = accounts.now();
        boolean full = cache.size() > MAX_CACHED;
        cache.forEach((secret, credential) -> {
            if (credential.expiredAt(now) || (full && !credential.isWatched())) {
                evict(secret, credential);
            } else if (credential.isWatched()) {
                // A stream or the bridge is open with it.
                accounts.lastUses.note(credential.use(), now);
            }
        });
        accounts.lastUses.store(accounts);
        if (cache.isEmpty() || !watching.compareAndSet(false, true)) {
            return;
        }
        boolean due = Duration.between(checkedAt, now).abs().compareTo(FULL_CHECK_INTERVAL) > 0;
        accounts.stamp()
                .compose(
                        stamp -> due || !stamp.equals(checkedStamp) ? recheckAll(stamp, now) : Future.succeededFuture())
                .onFailure(failure -> {
                    if (checkedStamp != null) {
                        LOG.warn("Cannot look for revoked credentials: {}", failure.getMessage());
                    }
                    checkedStamp = null;
                })
                .onComplete(done -> watching.set(false));
    }

    private Future<Credential> check(String secret) {
        CachedCredential known = cache.get(secret);
        if (known != null) {
            return used(known);
        }
        if (!lookups.tryAcquire()) {
            return Future.failedFuture(
                    new OperationException(503, "busy", "too many credentials are being checked; try again"));
        }
        long changesBefore = changes.get();
        Future<Grants.Grant> lookup =
                Future.succeededFuture(secret).compose(grants::of).andThen(done -> lookups.release());
        return lookup.compose(grant -> {
            CachedCredential credential = cache.compute(
                    secret,
                    (same, other) ->
                            other == null && changes.get() == changesBefore ? new CachedCredential(grant) : other);
            // A change that came while the store was being read did not see this entry.
            if (credential == null || changes.get() != changesBefore) {
                Future<Void> settled = credential == null ? Future.succeededFuture() : recheck(secret, credential);
                return settled.compose(done -> check(secret));
            }
            return used(credential);
        });
    }

    private Future<Credential> used(CachedCredential credential) {
        Instant now = accounts.now();
        if (credential.expiredAt(now)) {
            return Future.failedFuture(Grants.invalid());
        }
        accounts.lastUses.note(credential.use(), now);
        return Future.succeededFuture(credential);
    }

    private Future<Void> recheckAll(String stamp, Instant now) {
        changes.incrementAndGet();
        List<Future<Void>> checks = new ArrayList<>();
        cache.forEach((secret, credential) -> checks.add(recheck(secret, credential)));
        return Future.join(checks).map(done -> {
            checkedStamp = stamp;
            checkedAt = now;
            return null;
        });
    }

    /** Fails if the store cannot say. */
    private Future<Void> recheck(String secret, CachedCredential credential) {
        return grants.of(secret).transform(latest -> {
            if (latest.failed() && OperationException.from(latest.cause()).status() != 401) {
                return Future.failedFuture(latest.cause());
            }
            if (latest.failed() || !credential.renew(latest.result())) {
                evict(secret, credential);
            }
            return Future.succeededFuture();
        });
    }

    private void evict(String secret, CachedCredential credential) {
        cache.remove(secret, credential);
        credential.revoke();
    }
}
