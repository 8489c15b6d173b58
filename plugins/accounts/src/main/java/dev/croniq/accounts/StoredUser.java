package dev.croniq.accounts;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Role;
import dev.croniq.plugin.operations.Share;
import dev.croniq.plugin.operations.TeamRole;
import dev.croniq.plugin.operations.Users;
import dev.croniq.plugin.operations.Versions;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.text.Normalizer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * @param jobKeys null, like {@code teams} and {@code storedProofs}, if it was stored before users had them
 * @param generatedDigest set while the password is one that Croniq made, which is too strong to need throttling
 */
@RecordBuilder
record StoredUser(
        String id,
        String username,
        @Nullable String email,
        @Nullable String displayName,
        Role role,
        @Nullable List<String> jobKeys,
        @Nullable List<TeamRole> teams,
        boolean active,
        String passwordHash,
        @Nullable String generatedDigest,
        @Nullable Proofs storedProofs,
        String generation,
        Instant createdAt,
        Instant updatedAt,
        @Nullable Instant lastLoginAt)
        implements Account, StoredUserBuilder.With {
    static String keyOf(String username) {
        return Normalizer.normalize(username.strip(), Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
    }

    @Override
    public String key() {
        return keyOf(username);
    }

    @Override
    public Caller caller() {
        Caller overall = new Caller(Caller.Type.USER, id, username, role.scopes(), jobs(), List.of());
        boolean everywhere = jobs().isEmpty();
        if (role != Role.NONE && (teamRoles().isEmpty() || (role == Role.ADMIN && everywhere))) {
            return overall;
        }
        List<Share> shares = new ArrayList<>(role == Role.NONE ? List.of() : overall.rights());
        for (TeamRole place : teamRoles()) {
            Role higher = everywhere && role.compareTo(place.role()) > 0 ? role : place.role();
            shares.add(TeamRights.placeIn(place.team(), higher.scopesInTeam()));
        }
        return overall.withShares(shares);
    }

    List<String> jobs() {
        return requireNonNullElse(jobKeys, List.of());
    }

    List<TeamRole> teamRoles() {
        return requireNonNullElse(teams, List.of());
    }

    Proofs proofs() {
        return requireNonNullElse(storedProofs, Proofs.NONE);
    }

    StoredUser withProofs(UnaryOperator<Proofs> change) {
        return withStoredProofs(change.apply(proofs()));
    }

    StoredUser withPassword(Passwords.Hashed password) {
        return withPasswordHash(password.hash())
                .withGeneratedDigest(password.generatedDigest())
                .withGeneration(Account.newGeneration());
    }

    boolean administers() {
        return active && role == Role.ADMIN && jobs().isEmpty();
    }

    /** A sign-in does not change it, and a new password does. */
    String version() {
        return Versions.of(generation, email, displayName, role, jobs(), teamRoles(), active);
    }

    StoredUser requireVersion(@Nullable String ifMatch) {
        Versions.require(ifMatch, version(), "user", username);
        return this;
    }

    Users.User view() {
        return new Users.User(
                id,
                username,
                email,
                displayName,
                role,
                jobs(),
                teamRoles(),
                active,
                proofs().identity() != null,
                proofs().hasTotp(),
                createdAt,
                updatedAt,
                lastLoginAt,
                version());
    }
}
