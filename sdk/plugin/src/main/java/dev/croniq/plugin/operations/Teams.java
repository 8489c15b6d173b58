package dev.croniq.plugin.operations;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.croniq.plugin.ProvidedBy;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Who owns which jobs, runners and alert channels. An admin says what a team owns, and its own admins do the rest. */
@ProvidedBy("accounts")
public interface Teams {
    /** A limited caller gets only its own. */
    @Api(route = "GET /v1/teams", scope = "jobs:read", jobs = Api.JobRule.FILTERED)
    Future<List<Team>> list(Caller caller, Operation.None request);

    @Api(route = "GET /v1/teams/{name}", scope = "jobs:read", jobs = Api.JobRule.FILTERED)
    Future<Team> get(Caller caller, Name request);

    @Api(route = "POST /v1/teams", scope = "admin", jobs = Api.JobRule.ALL, creates = true)
    Future<Team> create(Caller caller, Create request);

    /** It counts at once for the team's members and clients. */
    @Api(route = "PATCH /v1/teams/{name}", scope = "admin", jobs = Api.JobRule.ALL)
    Future<Team> update(Caller caller, Update request);

    /** Its members leave and its channels go. Its jobs stay. It is refused while the team has clients. */
    @Api(route = "DELETE /v1/teams/{name}", scope = "admin", jobs = Api.JobRule.ALL)
    Future<Void> delete(Caller caller, Name request);

    @Api(route = "PUT /v1/teams/{name}/members/{username}", scope = "teams:admin", jobs = Api.JobRule.FILTERED)
    Future<Team> setMember(Caller caller, SetMember request);

    @Api(route = "DELETE /v1/teams/{name}/members/{username}", scope = "teams:admin", jobs = Api.JobRule.FILTERED)
    Future<Team> removeMember(Caller caller, MemberName request);

    /** Creates or replaces it. It hears of the trouble of the team's jobs. */
    @Api(route = "PUT /v1/teams/{name}/channels/{channel}", scope = "teams:admin", jobs = Api.JobRule.FILTERED)
    Future<Team> setChannel(Caller caller, SetChannel request);

    @Api(route = "DELETE /v1/teams/{name}/channels/{channel}", scope = "teams:admin", jobs = Api.JobRule.FILTERED)
    Future<Team> removeChannel(Caller caller, ChannelName request);

    /** What the caller may do, team by team. */
    @Api(route = "GET /v1/rights", scope = Api.ANY, jobs = Api.JobRule.FILTERED, local = true)
    Future<List<Right>> rights(Caller caller, Operation.None request);

    /**
     * @param jobKeys globs of its jobs, which overlap no other team's; likewise {@code runnerIds}
     * @param grant what its admins may reach on the machines, and hand to its clients
     * @param members empty for a client that may not list users
     * @param warning only in the answer to a change of a member, if that may not last
     * @param version of all this, with the members and channels
     */
    record Team(
            String name,
            List<String> jobKeys,
            List<String> runnerIds,
            Grant grant,
            List<Member> members,
            List<TeamChannel> channels,
            Instant createdAt,
            @Nullable String warning,
            String version)
            implements Versioned {

        public Team withWarning(String text) {
            return new Team(name, jobKeys, runnerIds, grant, members, channels, createdAt, text, version);
        }
    }

    record Member(String username, Role role) {}

    /**
     * @param alertChannel its name among all alert channels
     * @param target where it leads, without secrets
     */
    record TeamChannel(String name, String alertChannel, String kind, String target) {}

    /**
     * @param team null for overall
     * @param jobKeys none means all
     * @param setsCommands whether it may define commands for these jobs, on some runners at least
     */
    record Right(
            @Nullable String team,
            List<Scope> scopes,
            List<String> jobKeys,
            List<String> runnerIds,
            boolean setsCommands) {}

    record Name(String name) {}

    record Create(
            String name, List<String> jobKeys, @Nullable List<String> runnerIds, Grant.@Nullable Edit grant) {}

    /** What is absent or null stays as it is. */
    @JsonIgnoreProperties({"created_at", "warning", "version"})
    record Update(
            String name,
            @Nullable List<String> jobKeys,
            @Nullable List<String> runnerIds,
            Grant.@Nullable Edit grant,
            @Nullable String ifMatch) {
        public Update(
                String name,
                @Nullable List<String> jobKeys,
                @Nullable List<String> runnerIds,
                Grant.@Nullable Edit grant) {
            this(name, jobKeys, runnerIds, grant, null);
        }
    }

    record SetMember(
            String name,
            String username,
            Role role,
            @Nullable String ifMatch) {
        public SetMember(String name, String username, Role role) {
            this(name, username, role, null);
        }
    }

    record MemberName(String name, String username) {}

    /** @param definition what a Croniqfile has within the channel's braces, such as {@code webhook URL; format slack} */
    record SetChannel(
            String name,
            String channel,
            String definition,
            @Nullable String ifMatch) {
        public SetChannel(String name, String channel, String definition) {
            this(name, channel, definition, null);
        }
    }

    record ChannelName(String name, String channel) {}
}
