package dev.croniq.accounts;

import static java.util.Objects.requireNonNull;

import dev.croniq.plugin.Environment;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.OwnSignIns;
import dev.croniq.plugin.operations.Scope;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.auth.JWTOptions;
import io.vertx.ext.auth.PubSecKeyOptions;
import io.vertx.ext.auth.User;
import io.vertx.ext.auth.authentication.TokenCredentials;
import io.vertx.ext.auth.jwt.JWTAuth;
import io.vertx.ext.auth.jwt.JWTAuthOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Signs and verifies JWTs. Their rights are for others to read: Croniq looks those up, so that changes count at once. */
final class AccessTokens {
    static final Duration LIFE = Duration.ofHours(1);

    private static final String ISSUER = "croniq-v1";
    private static final String ALGORITHM = "HS256";
    /** The library reads this machine's clock, which may be wrong. Expiry itself is checked exactly, with every use. */
    private static final int LEEWAY_SECONDS = 86_400;

    private final Vertx vertx;
    private final Accounts accounts;
    private final Optional<String> givenSecret;
    private final Optional<String> previousSecret;
    private volatile @Nullable JWTAuth current;

    record Claims(String signInId, Instant expiresAt) {}

    AccessTokens(Vertx vertx, Accounts accounts, Environment environment) {
        this.vertx = vertx;
        this.accounts = accounts;
        givenSecret = environment.secret("CRONIQ_JWT_SECRET");
        previousSecret = environment.secret("CRONIQ_JWT_SECRET_PREVIOUS");
    }

    Future<String> sign(Account account, String signInId, StoredSignIn signIn) {
        Caller caller = account.caller();
        JsonObject claims = new JsonObject()
                .put("sub", caller.id())
                .put("client_id", caller.id())
                .put("caller_type", caller.type().name().toLowerCase(Locale.ROOT))
                .put(
                        "auth_method",
                        signIn.method() == OwnSignIns.Method.OIDC
                                ? "oidc"
                                : account instanceof StoredUser ? "password" : "apikey")
                .put(
                        "scopes",
                        caller.scopes().stream().map(Scope::toString).sorted().toList())
                .put("sid", signInId)
                .put("exp", accounts.now().plus(LIFE).getEpochSecond());
        if (account instanceof StoredUser user) {
            claims.put("sign_in_id", signIn.id())
                    .put("user_id", user.id())
                    .put("role", user.role().name().toLowerCase(Locale.ROOT));
        }
        return current().map(jwt -> jwt.generateToken(claims, options()));
    }

    Future<Claims> verify(String token) {
        return current()
                .compose(jwt -> verify(jwt, token)
                        .recover(failure -> previousSecret.isPresent()
                                ? verify(provider(previousSecret.get()), token)
                                : Future.failedFuture(failure)));
    }

    private static Future<Claims> verify(JWTAuth jwt, String token) {
        return Future.succeededFuture()
                .compose(start -> jwt.authenticate(new TokenCredentials(token)))
                .map(AccessTokens::claims)
                .recover(failure -> Future.failedFuture(Grants.invalid()));
    }

    private static Claims claims(User user) {
        return new Claims(
                requireNonNull(user.get("sid")),
                Instant.ofEpochSecond(user.<Number>get("exp").longValue()));
    }

    /** Made at first use, which keeps the cryptography out of the start-up time. */
    private Future<JWTAuth> current() {
        JWTAuth known = current;
        if (known != null) {
            return Future.succeededFuture(known);
        }
        return givenSecret
                .map(Future::succeededFuture)
                .orElseGet(accounts::jwtSecret)
                .map(this::provider)
                .onSuccess(made -> current = made);
    }

    private JWTAuth provider(String secret) {
        return JWTAuth.create(
                vertx,
                new JWTAuthOptions()
                        .addPubSecKey(
                                new PubSecKeyOptions().setAlgorithm(ALGORITHM).setBuffer(secret))
                        .setJWTOptions(options()));
    }

    private static JWTOptions options() {
        return new JWTOptions().setAlgorithm(ALGORITHM).setIssuer(ISSUER).setLeeway(LEEWAY_SECONDS);
    }
}
