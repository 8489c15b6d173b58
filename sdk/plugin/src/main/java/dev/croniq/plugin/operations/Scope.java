package dev.croniq.plugin.operations;

import com.fasterxml.jackson.annotation.JsonValue;

/** What a credential may do. */
public enum Scope {
    ADMIN("admin"),
    JOBS_READ("jobs:read"),
    JOBS_WRITE("jobs:write"),
    JOBS_REGISTER("jobs:register"),
    JOBS_TRIGGER("jobs:trigger"),
    SCHEDULES_READ("schedules:read"),
    SCHEDULES_WRITE("schedules:write"),
    CALENDARS_READ("calendars:read"),
    CALENDARS_WRITE("calendars:write"),
    EXECUTIONS_READ("executions:read"),
    EXECUTIONS_CANCEL("executions:cancel"),
    DEAD_LETTERS_READ("dead-letters:read"),
    DEAD_LETTERS_WRITE("dead-letters:write"),
    RUNNERS_READ("runners:read"),
    RUNNERS_WRITE("runners:write"),
    RUNNERS_HEARTBEAT("runners:heartbeat"),
    WORK_POLL("work:poll"),
    WORK_ACK("work:ack"),
    WORK_RENEW("work:renew"),
    WORK_EVENTS("work:events"),
    API_CLIENTS_ADMIN("api-clients:admin"),
    API_KEYS_ADMIN("api-keys:admin"),
    USERS_ADMIN("users:admin"),
    MCP_READ("mcp:read"),
    MCP_WRITE("mcp:write"),
    ALERTS_READ("alerts:read"),
    ALERTS_WRITE("alerts:write"),
    ALERTS_ACK("alerts:ack"),
    NOTES_WRITE("notes:write");

    private final String text;

    Scope(String text) {
        this.text = text;
    }

    @JsonValue
    @Override
    public String toString() {
        return text;
    }
}
