package dev.croniq.accounts;

import dev.croniq.plugin.operations.Invitations;
import dev.croniq.plugin.operations.Role;
import dev.croniq.plugin.operations.Users;
import org.jspecify.annotations.Nullable;

/** @param inviter null for the process itself */
record StoredInvitation(String digest, Invitations.Invitation view, Account.@Nullable Reference inviter) {
    /** The team that it concerns, if it concerns nothing else. */
    @Nullable
    String onlyTeam() {
        return view.role() == Role.NONE && view.teams().size() == 1
                ? view.teams().get(0).team()
                : null;
    }

    Users.Create user(String username, String password, @Nullable String displayName) {
        return new Users.Create(
                username, password, view.role(), view.email(), displayName, view.jobKeys(), view.teams());
    }
}
