package dev.croniq.accounts;

import dev.croniq.plugin.OperationException;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** When each key, personal token and issuer's rule was last used. A request only notes it; the store hears seldom. */
final class LastUses {
    private static final Duration STORED_EVERY = Duration.ofMinutes(5);

    private final Map<Use, Instant> unstored = new ConcurrentHashMap<>();
    private final Map<Use, Instant> storedAt = new ConcurrentHashMap<>();
    private final AtomicBoolean storing = new AtomicBoolean();

    /** @param id that of the record in its table */
    record Use(Kind kind, String id) {
        enum Kind {
            KEY,
            TOKEN,
            TRUST
        }

        static Use of(StoredKey key) {
            return new Use(Kind.KEY, key.digest());
        }

        static Use of(StoredToken token) {
            return new Use(Kind.TOKEN, token.digest());
        }

        static Use of(StoredTrust rule) {
            return new Use(Kind.TRUST, rule.id());
        }
    }

    void note(@Nullable Use use, Instant now) {
        if (use != null) {
            unstored.put(use, now);
        }
    }

    /** The later of what the record says and what has been noted. */
    @Nullable
    Instant latest(Use use, @Nullable Instant stored) {
        return later(unstored.get(use), stored);
    }

    /** One at a time, so that the scheduler's commits get in between. What fails is tried again next time. */
    void store(Accounts accounts) {
        Instant now = accounts.now();
        storedAt.values().removeIf(time -> Duration.between(time, now).abs().compareTo(STORED_EVERY) >= 0);
        if (!unstored.isEmpty() && storing.compareAndSet(false, true)) {
            List<Use> due = unstored.keySet().stream()
                    .filter(use -> storedAt.putIfAbsent(use, now) == null)
                    .toList();
            storeFrom(due.iterator(), accounts);
        }
    }

    private void storeFrom(Iterator<Use> rest, Accounts accounts) {
        if (!rest.hasNext()) {
            storing.set(false);
            return;
        }
        Use use = rest.next();
        Instant time = unstored.get(use);
        write(use, time, accounts).onComplete(written -> {
            if (written.failed() && OperationException.from(written.cause()).status() != 404) {
                storing.set(false);
                return;
            }
            if (written.failed()) {
                unstored.remove(use);
            }
            storeFrom(rest, accounts);
        });
    }

    private Future<?> write(Use use, @Nullable Instant time, Accounts accounts) {
        Supplier<OperationException> gone = () -> OperationException.notFound("credential", use.kind());
        Future<?> written = switch (use.kind()) {
            case KEY -> accounts.keys.update(use.id(), gone, key -> key.withLastUsedAt(later(time, key.lastUsedAt())));
            case TOKEN ->
                accounts.personalTokens.update(
                        use.id(), gone, token -> token.withLastUsedAt(later(time, token.lastUsedAt())));
            case TRUST ->
                accounts.trusts.update(use.id(), gone, rule -> rule.withLastUsedAt(later(time, rule.lastUsedAt())));
        };
        return written.onSuccess(done -> unstored.remove(use, time));
    }

    private static @Nullable Instant later(@Nullable Instant one, @Nullable Instant other) {
        return one == null || (other != null && other.isAfter(one)) ? other : one;
    }
}
