package dev.croniq.plugin.operations;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import io.vertx.core.Future;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Calendars. A change reaches the schedules that use one at once. */
public interface Calendars {
    /** By name. */
    @Api(route = "GET /v1/calendars", scope = "calendars:read", jobs = Api.JobRule.FILTERED)
    Future<List<CalendarView>> list(Caller caller, Operation.None request);

    @Api(route = "GET /v1/calendars/{id}", scope = "calendars:read", jobs = Api.JobRule.FILTERED)
    Future<CalendarView> get(Caller caller, Id request);

    /** Each day of one month, in the calendar's own zone. */
    @Api(route = "GET /v1/calendars/{id}/days", scope = "calendars:read", jobs = Api.JobRule.FILTERED)
    Future<List<Day>> days(Caller caller, Month request);

    @Api(route = "POST /v1/calendars", scope = "calendars:write", creates = true, jobs = Api.JobRule.FILTERED)
    Future<CalendarView> create(Caller caller, Create request);

    @Api(route = "PUT /v1/calendars/{id}", scope = "calendars:write", jobs = Api.JobRule.FILTERED)
    Future<CalendarView> update(Caller caller, Update request);

    /** Refused while schedules use it, unless forced. They then stop firing, and say why. */
    @Api(route = "DELETE /v1/calendars/{id}", scope = "calendars:write", jobs = Api.JobRule.FILTERED)
    Future<Void> delete(Caller caller, Delete request);

    record Id(String id) {}

    record Delete(String id, @Nullable Boolean force) {}

    /** @param month such as {@code 2031-12}; null means this one */
    record Month(String id, @Nullable String month) {}

    /** @param closedBy the rule or holiday; null for a day that is open, if only within a window */
    record Day(String date, @Nullable String closedBy) {}

    /** @param rules the {@code include} and {@code exclude} lines of a Croniqfile */
    @JsonIgnoreProperties({"calendar_id", "warnings", "managed_by", "created_at", "updated_at", "version"})
    record Create(String name, @Nullable String timezone, String rules) {}

    /** Null keeps, and an empty time zone means UTC. Schedules that use it follow a new name. */
    @JsonIgnoreProperties({"calendar_id", "warnings", "managed_by", "created_at", "updated_at", "version"})
    record Update(
            String id,
            @Nullable String name,
            @Nullable String timezone,
            @Nullable String rules,
            @Nullable String ifMatch) {
        public Update(String id, @Nullable String name, @Nullable String timezone, @Nullable String rules) {
            this(id, name, timezone, rules, null);
        }
    }

    record CalendarView(
            String calendarId,
            String name,
            @Nullable ZoneId timezone,
            String rules,
            List<String> warnings,
            ManagedBy managedBy,
            Instant createdAt,
            Instant updatedAt,
            String version)
            implements Versioned {}
}
