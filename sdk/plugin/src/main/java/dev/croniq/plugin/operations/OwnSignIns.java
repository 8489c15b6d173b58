package dev.croniq.plugin.operations;

import dev.croniq.plugin.ProvidedBy;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a user is signed in. */
@ProvidedBy("accounts")
public interface OwnSignIns {
    /** The one that was active last comes first. */
    @Api(route = "GET /v1/users/me/sign-ins", scope = Api.ANY, jobs = Api.JobRule.FILTERED)
    Future<List<SignIn>> list(Caller caller, Operation.None request);

    @Api(route = "DELETE /v1/users/me/sign-ins/{id}", scope = Api.ANY, jobs = Api.JobRule.FILTERED)
    Future<Void> end(Caller caller, ById request);

    @Api(route = "DELETE /v1/users/me/sign-ins", scope = Api.ANY, jobs = Api.JobRule.FILTERED)
    Future<Void> endAll(Caller caller, EndAll request);

    enum Method {
        PASSWORD,
        /** A password and a one-time code. */
        TOTP,
        OIDC,
        /** A password from {@code croniq reset-password}, where no other would do. */
        RESCUE
    }

    /**
     * @param signInId also the claim {@code sign_in_id} of its access tokens
     * @param program such as "Firefox on Linux"
     * @param refreshedAt when it last got an access token, which one in use does every hour
     */
    record SignIn(
            String signInId,
            Method method,
            @Nullable String address,
            @Nullable String program,
            @Nullable Instant createdAt,
            Instant refreshedAt,
            Instant expiresAt) {}

    record ById(String id) {}

    /** @param except the id of one to keep */
    record EndAll(@Nullable String except) {}
}
