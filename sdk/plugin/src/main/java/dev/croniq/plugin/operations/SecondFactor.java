package dev.croniq.plugin.operations;

import dev.croniq.plugin.ProvidedBy;
import io.vertx.core.Future;
import java.util.List;

/** The one-time codes of an authenticator app, for users who sign in with a password. */
@ProvidedBy("accounts")
public interface SecondFactor {
    @Api(route = "GET /v1/users/me/totp", scope = Api.ANY, jobs = Api.JobRule.FILTERED)
    Future<Status> status(Caller caller, Operation.None request);

    /** Nothing changes for the user until {@link #confirm}. */
    @Api(route = "POST /v1/users/me/totp/setup", scope = Api.ANY, jobs = Api.JobRule.FILTERED)
    Future<Setup> setUp(Caller caller, Operation.None request);

    @Api(route = "POST /v1/users/me/totp/confirm", scope = Api.ANY, jobs = Api.JobRule.FILTERED)
    Future<Void> confirm(Caller caller, Code request);

    @Api(route = "POST /v1/users/me/totp/disable", scope = Api.ANY, jobs = Api.JobRule.FILTERED)
    Future<Void> disable(Caller caller, Password request);

    @Api(route = "POST /v1/users/me/totp/recovery-codes/regenerate", scope = Api.ANY, jobs = Api.JobRule.FILTERED)
    Future<RecoveryCodes> renewRecoveryCodes(Caller caller, Password request);

    /** For a user who has lost both the app and the recovery codes. */
    @Api(route = "DELETE /v1/users/{id}/totp", scope = "users:admin", jobs = Api.JobRule.FILTERED)
    Future<Void> reset(Caller caller, Users.ById request);

    record Status(boolean enabled, boolean required, int recoveryCodesLeft) {}

    /** Shown this once. */
    record Setup(String secret, String otpauthUrl, List<String> recoveryCodes) {}

    record RecoveryCodes(List<String> recoveryCodes) {}

    record Code(String code) {}

    record Password(String password) {}
}
