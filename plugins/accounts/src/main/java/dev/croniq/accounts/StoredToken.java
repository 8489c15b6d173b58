package dev.croniq.accounts;

import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.OwnAccount;
import dev.croniq.plugin.operations.Scope;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A personal token. */
@RecordBuilder
record StoredToken(
        String digest,
        String id,
        Account.Reference owner,
        String name,
        String prefix,
        List<Scope> scopes,
        Instant createdAt,
        @Nullable Instant expiresAt,
        @Nullable Instant lastUsedAt)
        implements StoredTokenBuilder.With {
    static final String PREFIX = "croniq_pat_";

    boolean expiredAt(Instant now) {
        return expiresAt != null && !now.isBefore(expiresAt);
    }

    /** What both the token and its user's present role allow. */
    Caller narrow(Caller user) {
        Caller expiring = user.with(allowed(user.scopes()), expiresAt);
        return user.shares().isEmpty()
                ? expiring
                : expiring.withShares(user.shares().stream()
                        .map(share -> share.with(allowed(share.scopes())))
                        .filter(share -> !share.scopes().isEmpty())
                        .toList());
    }

    private Set<Scope> allowed(Set<Scope> held) {
        return scopes.contains(Scope.ADMIN)
                ? held
                : scopes.stream()
                        .filter(scope -> held.contains(scope) || held.contains(Scope.ADMIN))
                        .collect(Collectors.toUnmodifiableSet());
    }

    OwnAccount.Token view(@Nullable String secret) {
        return new OwnAccount.Token(id, name, secret, prefix, scopes, createdAt, expiresAt, lastUsedAt);
    }
}
