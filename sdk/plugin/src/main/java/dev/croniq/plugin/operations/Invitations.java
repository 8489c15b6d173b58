package dev.croniq.plugin.operations;

import dev.croniq.plugin.ProvidedBy;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Links that each let one person choose a username and password. They need the rights to create that user. */
@ProvidedBy("accounts")
public interface Invitations {
    /** Those that are still open. */
    @Api(route = "GET /v1/invitations", scope = "users:admin", jobs = Api.JobRule.FILTERED)
    Future<List<Invitation>> list(Caller caller, Operation.None request);

    @Api(route = "POST /v1/invitations", scope = "users:admin", creates = true, jobs = Api.JobRule.FILTERED)
    Future<NewInvitation> create(Caller caller, Create request);

    @Api(route = "DELETE /v1/invitations/{id}", scope = "users:admin", jobs = Api.JobRule.FILTERED)
    Future<Void> revoke(Caller caller, ById request);

    record Invitation(
            String invitationId,
            String email,
            Role role,
            List<String> jobKeys,
            List<TeamRole> teams,
            String invitedBy,
            Instant createdAt,
            Instant expiresAt) {}

    /**
     * @param token shown this once
     * @param acceptUrl absent if the server does not know its own address
     * @param mailError why no mail was sent; the invitation holds all the same
     */
    record NewInvitation(
            String invitationId,
            String email,
            Instant expiresAt,
            String token,
            @Nullable String acceptUrl,
            @Nullable String mailError) {}

    /** @param expiresInHours a week, if absent */
    record Create(
            String email,
            Role role,
            @Nullable List<String> jobKeys,
            @Nullable List<TeamRole> teams,
            @Nullable Integer expiresInHours) {}

    record ById(String id) {}
}
