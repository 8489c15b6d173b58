package dev.croniq.plugin.operations;

import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The people who sign in. Needs {@code users:admin}, and every scope of the user concerned. The last active admin
 * cannot be removed.
 */
public interface Users {
    Future<List<User>> list(Caller caller, Operation.None request);

    Future<User> get(Caller caller, ById request);

    Future<User> create(Caller caller, Create request);

    /** A new password or a deactivation voids the user's sign-ins and personal tokens. */
    Future<User> update(Caller caller, Update request);

    Future<Void> delete(Caller caller, ById request);

    record User(
            String userId,
            String username,
            @Nullable String email,
            @Nullable String displayName,
            Role role,
            boolean isActive,
            Instant createdAt,
            Instant updatedAt,
            @Nullable Instant lastLoginAt) {}

    record ById(String id) {}

    record Create(
            String username,
            String password,
            Role role,
            @Nullable String email,
            @Nullable String displayName) {}

    record Update(
            String id,
            @Nullable Patch<String> email,
            @Nullable Patch<String> displayName,
            @Nullable Role role,
            @Nullable Boolean isActive,
            @Nullable String password) {}
}
