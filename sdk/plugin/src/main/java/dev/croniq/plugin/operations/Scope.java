package dev.croniq.plugin.operations;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** What a credential may do. These are Croniq's own; a plugin adds one by naming it in an operation's {@link Api}. */
public record Scope(@JsonValue String name) {
    private static final List<Scope> OWN = new ArrayList<>();

    public static final Scope ADMIN = own("admin");
    public static final Scope JOBS_READ = own("jobs:read");
    public static final Scope JOBS_WRITE = own("jobs:write");
    public static final Scope JOBS_REGISTER = own("jobs:register");
    public static final Scope JOBS_APPLY = own("jobs:apply");
    public static final Scope JOBS_TRIGGER = own("jobs:trigger");
    public static final Scope SCHEDULES_READ = own("schedules:read");
    public static final Scope SCHEDULES_WRITE = own("schedules:write");
    public static final Scope CALENDARS_READ = own("calendars:read");
    public static final Scope CALENDARS_WRITE = own("calendars:write");
    public static final Scope EXECUTIONS_READ = own("executions:read");
    public static final Scope EXECUTIONS_CANCEL = own("executions:cancel");
    public static final Scope DEAD_LETTERS_READ = own("dead-letters:read");
    public static final Scope DEAD_LETTERS_WRITE = own("dead-letters:write");
    public static final Scope RUNNERS_READ = own("runners:read");
    public static final Scope RUNNERS_WRITE = own("runners:write");
    public static final Scope RUNNERS_HEARTBEAT = own("runners:heartbeat");
    public static final Scope WORK_POLL = own("work:poll");
    public static final Scope WORK_ACK = own("work:ack");
    public static final Scope WORK_RENEW = own("work:renew");
    public static final Scope WORK_EVENTS = own("work:events");
    public static final Scope API_CLIENTS_ADMIN = own("api-clients:admin");
    public static final Scope API_KEYS_ADMIN = own("api-keys:admin");
    public static final Scope USERS_ADMIN = own("users:admin");
    public static final Scope TEAMS_ADMIN = own("teams:admin");
    public static final Scope AUDIT_READ = own("audit:read");
    public static final Scope MCP_READ = own("mcp:read");
    public static final Scope MCP_WRITE = own("mcp:write");
    public static final Scope ALERTS_READ = own("alerts:read");
    public static final Scope ALERTS_WRITE = own("alerts:write");
    public static final Scope ALERTS_ACK = own("alerts:ack");
    public static final Scope NOTES_WRITE = own("notes:write");

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Scope {
        requireNonNull(name);
    }

    private static Scope own(String name) {
        Scope scope = new Scope(name);
        OWN.add(scope);
        return scope;
    }

    /** Those that Croniq itself names. */
    public static List<Scope> own() {
        return List.copyOf(OWN);
    }

    /** Every scope that a credential can be given. */
    public static List<Scope> known(Operations operations) {
        return Stream.concat(
                        OWN.stream(),
                        operations.declarations().stream()
                                .map(Declaration::scope)
                                .filter(Objects::nonNull))
                .distinct()
                .toList();
    }

    @Override
    public String toString() {
        return name;
    }
}
