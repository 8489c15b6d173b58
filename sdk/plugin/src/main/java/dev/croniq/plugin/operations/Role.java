package dev.croniq.plugin.operations;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A user's set of scopes, overall or in a team. Each has all that the one before it has. */
public enum Role {
    /** Overall, for somebody who has rights only in teams. */
    NONE,
    VIEWER,
    OPERATOR,
    ADMIN;

    public Set<Scope> scopes() {
        if (this == NONE) {
            return Set.of();
        }
        Set<Scope> scopes = new LinkedHashSet<>(List.of(
                Scope.JOBS_READ,
                Scope.SCHEDULES_READ,
                Scope.CALENDARS_READ,
                Scope.EXECUTIONS_READ,
                Scope.DEAD_LETTERS_READ,
                Scope.RUNNERS_READ,
                Scope.ALERTS_READ));
        if (this == OPERATOR) {
            scopes.addAll(List.of(
                    Scope.JOBS_WRITE,
                    Scope.JOBS_TRIGGER,
                    Scope.SCHEDULES_WRITE,
                    Scope.CALENDARS_WRITE,
                    Scope.EXECUTIONS_CANCEL,
                    Scope.DEAD_LETTERS_WRITE,
                    Scope.ALERTS_ACK,
                    Scope.NOTES_WRITE));
        }
        return this == ADMIN ? Set.of(Scope.ADMIN) : scopes;
    }

    /** A team's admin has all that can be held to a team's jobs, runners and keys. */
    public Set<Scope> scopesInTeam() {
        Set<Scope> all = new LinkedHashSet<>(Scope.own());
        all.removeAll(Set.of(Scope.ADMIN, Scope.USERS_ADMIN));
        return this == ADMIN ? all : scopes();
    }
}
