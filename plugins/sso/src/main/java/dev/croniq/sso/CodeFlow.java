package dev.croniq.sso;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.feature.Issuers;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.Texts;
import dev.croniq.runner.net.Url;
import dev.croniq.runner.net.WebCaller;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonArray;
import io.vertx.ext.auth.User;
import io.vertx.ext.auth.oauth2.OAuth2Auth;
import io.vertx.ext.auth.oauth2.OAuth2AuthorizationURL;
import io.vertx.ext.auth.oauth2.OAuth2FlowType;
import io.vertx.ext.auth.oauth2.OAuth2Options;
import io.vertx.ext.auth.oauth2.Oauth2Credentials;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The authorization code flow with PKCE. The library is given no keys, since it would pass over an ID token that fails
 * its checks in silence; {@link Issuer} verifies it instead.
 */
record CodeFlow(Vertx vertx, WebCaller web, Issuer issuer, OidcSettings settings) implements Issuers.SingleSignOn {

    @Override
    public String name() {
        return requireNonNullElse(settings.block().providerName(), "single sign-on");
    }

    @Override
    public String redirectUrl() {
        return settings.redirectUrl();
    }

    @Override
    public String landing() {
        return settings.block().postLoginRedirect();
    }

    @Override
    public boolean mapsGroups() {
        return !settings.block().groups().isEmpty();
    }

    @Override
    public Duration life() {
        return settings.block().signInLife();
    }

    @Override
    public Future<String> begin(Issuers.Attempt attempt) {
        String challenge = Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString(HexFormat.of().parseHex(Texts.sha256(attempt.verifier())));
        OAuth2AuthorizationURL request = new OAuth2AuthorizationURL()
                .setRedirectUri(redirectUrl())
                .setState(attempt.state())
                .setScopes(Stream.concat(Stream.of("openid"), settings.block().scopes().stream())
                        .distinct()
                        .toList())
                .putAdditionalParameter("nonce", attempt.nonce())
                .putAdditionalParameter("code_challenge", challenge)
                .putAdditionalParameter("code_challenge_method", "S256");
        return issuer.freshDescription()
                .compose(described -> call(
                        described,
                        "authorization_endpoint",
                        oauth -> Future.succeededFuture(oauth.authorizeURL(request))))
                // The library adds a question mark even if the endpoint has a query.
                .map(url -> url.replaceFirst("(\\?[^?]*)\\?", "$1&"));
    }

    @Override
    public Future<Issuers.Person> finish(Issuers.Attempt attempt, String code, @Nullable String sender) {
        Oauth2Credentials grant = new Oauth2Credentials()
                .setFlow(OAuth2FlowType.AUTH_CODE)
                .setCode(code)
                .setCodeVerifier(attempt.verifier())
                .setRedirectUri(redirectUrl());
        return issuer.description().compose(described -> {
            if (sender != null && !sender.equals(described.name())) {
                throw Issuer.invalid("the answer came from another issuer than " + described.name());
            }
            return call(described, "token_endpoint", oauth -> oauth.authenticate(grant))
                    .compose(tokens -> issuer.verify(idToken(tokens))
                            .map(claims -> forUs(new Claims(claims), attempt))
                            .compose(claims -> completed(claims, described, tokens)))
                    .map(claims -> claims.person(described.name(), settings.block()));
        });
    }

    private String idToken(User tokens) {
        if (tokens.principal().getValue("id_token") instanceof String token) {
            return token;
        }
        throw issuer.trouble("sent no ID token");
    }

    private Claims forUs(Claims claims, Issuers.Attempt attempt) {
        List<String> audiences = claims.values("aud");
        String party = claims.text("azp").orElse(audiences.size() == 1 ? settings.clientId() : "");
        if (!audiences.contains(settings.clientId()) || !party.equals(settings.clientId())) {
            throw Issuer.invalid(
                    "the token's audience is %s, not the client %s".formatted(audiences, settings.clientId()));
        }
        if (!attempt.nonce().equals(claims.json().getValue("nonce"))) {
            throw Issuer.invalid("the token's nonce belongs to another sign-in");
        }
        return claims;
    }

    /** Many providers keep the profile and the groups out of the ID token. */
    private Future<Claims> completed(Claims claims, Issuer.Description described, User tokens) {
        if (claims.suffice(settings.block()) || !described.fields().containsKey("userinfo_endpoint")) {
            return Future.succeededFuture(claims);
        }
        User bearer = User.fromToken(tokens.principal().getString("access_token", ""));
        return call(described, "userinfo_endpoint", oauth -> oauth.userInfo(bearer))
                .map(claims::with);
    }

    /** Each endpoint gets its own client, since a proxy may be for one host and not for another. */
    private <T> Future<T> call(Issuer.Description described, String field, Function<OAuth2Auth, Future<T>> request) {
        String endpoint = issuer.endpoint(described, field);
        Url url = Url.web(endpoint).orElseThrow();
        return vertx.executeBlocking(() -> OAuth2Auth.create(vertx, options(described, endpoint, url)), false)
                .compose(oauth -> request.apply(oauth)
                        .timeout(issuer.patience.toSeconds(), TimeUnit.SECONDS)
                        .andThen(done -> oauth.close()))
                .recover(failure -> Future.failedFuture(explained(failure, field, url)));
    }

    private OAuth2Options options(Issuer.Description described, String endpoint, Url url) {
        boolean basic =
                !(described.fields().getValue("token_endpoint_auth_methods_supported") instanceof JsonArray ways)
                        || ways.contains("client_secret_basic");
        String secret = settings.block().clientSecret();
        int patience = (int) issuer.patience.toSeconds() + 1;
        return new OAuth2Options()
                .setClientId(settings.clientId())
                // The standard has it encoded within the header, which the library leaves out.
                .setClientSecret(secret != null && basic ? URLEncoder.encode(secret, StandardCharsets.UTF_8) : secret)
                .setUseBasicAuthorization(basic)
                .setSite(url.origin())
                .setAuthorizationPath(endpoint)
                .setTokenPath(endpoint)
                .setUserInfoPath(endpoint)
                .setUserAgent("croniq")
                .setHttpClientOptions(
                        web.clientOptions(url).setIdleTimeout(patience).setConnectTimeout(patience * 1000));
    }

    private OperationException explained(Throwable failure, String field, Url url) {
        String said = String.valueOf(failure.getMessage());
        if (failure instanceof TimeoutException) {
            return issuer.tooSlow();
        }
        if (said.contains("invalid_grant")) {
            return Issuer.invalid("the provider refused the code, which is used, expired or not of this sign-in");
        }
        if (said.contains("invalid_client") || said.contains("unauthorized_client")) {
            return issuer.trouble(
                    "refuses the client %s; check client_id and client_secret".formatted(settings.clientId()));
        }
        // The body of an answer may repeat what was sent, so only its status is shown.
        return issuer.trouble(
                failure instanceof IOException
                        ? "cannot be reached: " + web.explain(failure, url)
                        : "failed at its %s: %s".formatted(field, said.split("[:{\\n]", 2)[0]));
    }
}
