package dev.croniq.sso;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.auth.JWTOptions;
import io.vertx.ext.auth.authentication.TokenCredentials;
import io.vertx.ext.auth.jwt.JWTAuth;
import io.vertx.ext.auth.jwt.JWTAuthOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.LoggerFactory;

/** The public keys of an issuer. They check a token's signature, and nothing else. */
record SigningKeys(List<JWTAuth> keys) {
    private static final int MOST_KEYS = 100;

    /** All that verifying takes. A certificate beside a key may have expired, which is no fault of the key. */
    private static final Set<String> FIELDS = Set.of("kty", "kid", "alg", "n", "e", "crv", "x", "y");

    /** Empty if there is none. */
    static Optional<SigningKeys> of(Vertx vertx, JsonObject set) {
        List<JWTAuth> keys = new ArrayList<>();
        for (Object item : set.getValue("keys") instanceof JsonArray all ? all : new JsonArray()) {
            if (item instanceof JsonObject key && isForSignatures(key) && keys.size() < MOST_KEYS) {
                JsonObject bare = key.copy();
                bare.fieldNames().retainAll(FIELDS);
                try {
                    keys.add(JWTAuth.create(
                            vertx,
                            new JWTAuthOptions()
                                    .addJwk(bare)
                                    .setJWTOptions(new JWTOptions().setIgnoreExpiration(true))));
                } catch (RuntimeException e) {
                    LoggerFactory.getLogger(SigningKeys.class).debug("One of an issuer's keys cannot be used", e);
                }
            }
        }
        return keys.isEmpty() ? Optional.empty() : Optional.of(new SigningKeys(keys));
    }

    Future<JsonObject> claimsOf(String token) {
        // The library passes over a key that it cannot read, and with none it takes unsigned tokens.
        if (!token.matches("[\\w-]++\\.[\\w-]++\\.[\\w-]++")) {
            return Future.failedFuture(Issuer.invalid("the token has no signature"));
        }
        Future<JsonObject> claims = Future.failedFuture("no key has been tried");
        for (JWTAuth key : keys) {
            claims = claims.recover(other -> key.authenticate(new TokenCredentials(token))
                    .map(user -> user.attributes().getJsonObject("accessToken")));
        }
        return claims.recover(
                none -> Future.failedFuture(Issuer.invalid("the token's signature fits none of its issuer's keys")));
    }

    /** A shared secret that is published would let anybody sign. */
    private static boolean isForSignatures(JsonObject key) {
        return ("RSA".equals(key.getValue("kty")) || "EC".equals(key.getValue("kty")))
                && "sig".equals(key.getValue("use", "sig"))
                && String.valueOf(key.getValue("alg", "RS256")).matches("[REP]S(256|384|512)");
    }
}
