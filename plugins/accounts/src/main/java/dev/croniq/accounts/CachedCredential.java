package dev.croniq.accounts;

import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Credential;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A key or token that was found valid, and whoever must hear when it no longer is. */
final class CachedCredential implements Credential {
    private final Set<Runnable> watchers = ConcurrentHashMap.newKeySet();
    private volatile Grants.Grant grant;
    private volatile boolean revoked;

    CachedCredential(Grants.Grant grant) {
        this.grant = grant;
    }

    @Override
    public Caller caller() {
        return grant.caller();
    }

    @Override
    public Runnable onRevoked(Runnable watcher) {
        watchers.add(watcher);
        if (revoked) {
            tell(watcher);
        }
        return () -> watchers.remove(watcher);
    }

    /** Takes over a new expiry. False if the rights have changed, since those were checked when a stream began. */
    boolean renew(Grants.Grant latest) {
        if (!latest.caller().equals(caller())) {
            return false;
        }
        grant = latest;
        return true;
    }

    boolean expiredAt(Instant now) {
        return grant.expiredAt(now);
    }

    LastUses.@Nullable Use use() {
        return grant.use();
    }

    boolean isWatched() {
        return !watchers.isEmpty();
    }

    void revoke() {
        revoked = true;
        watchers.forEach(this::tell);
    }

    private void tell(Runnable watcher) {
        if (watchers.remove(watcher)) {
            try {
                watcher.run();
            } catch (RuntimeException e) {
                LoggerFactory.getLogger(CachedCredential.class).error("A watcher of a revoked credential failed", e);
            }
        }
    }
}
