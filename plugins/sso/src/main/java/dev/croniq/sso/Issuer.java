package dev.croniq.sso;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.Texts;
import dev.croniq.runner.net.Url;
import dev.croniq.runner.net.WebCaller;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.Json;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A server that signs tokens: what it says of itself, and its keys. */
final class Issuer {
    /** Anybody can send a token with an unknown key, so only a few in a minute have the keys fetched at once. */
    private static final int PROMPT_FETCHES = 5;

    /** Between the fetches beyond those. */
    private static final Duration STRANGERS_WAIT = Duration.ofSeconds(5);

    private static final Logger LOG = LoggerFactory.getLogger(Issuer.class);

    /** A key that the issuer withdraws is believed no longer than this. */
    private static final Duration KEPT = Duration.ofMinutes(10);

    /** For clocks that differ. */
    private static final Duration LEEWAY = Duration.ofSeconds(60);

    /** For each answer. */
    final Duration patience;

    private final Vertx vertx;
    private final WebCaller web;
    private final InstantSource clock;
    private final String url;
    private final Fetched<Description> description;
    private final Fetched<SigningKeys> keys;
    private Instant countedSince = Instant.EPOCH;
    private int promptFetches;

    /** @param name as its tokens spell it, which may differ from ours by a last slash */
    record Description(String name, JsonObject fields) {}

    Issuer(Vertx vertx, WebCaller web, InstantSource clock, String url, Duration patience) {
        this.patience = patience;
        this.vertx = vertx;
        this.web = web;
        this.clock = clock;
        this.url = url.replaceFirst("/$", "");
        description = new Fetched<>(clock, this::discover);
        keys = new Fetched<>(clock, this::fetchKeys);
    }

    Future<Description> description() {
        return description.noOlderThan(KEPT);
    }

    /** So that a browser is not sent to a provider that is down. */
    Future<Description> freshDescription() {
        return description.noOlderThan(Duration.ZERO);
    }

    /** For a token that the issuer itself has handed over. */
    Future<JsonObject> verify(String token) {
        return verify(token, () -> Duration.ZERO);
    }

    /** For a token that anybody may have sent. */
    Future<JsonObject> verifyStrangers(String token) {
        return verify(token, this::keysAgeForStranger);
    }

    private synchronized Duration keysAgeForStranger() {
        Instant now = clock.instant();
        if (Duration.between(countedSince, now).abs().toMinutes() > 0) {
            countedSince = now;
            promptFetches = 0;
        }
        return promptFetches++ < PROMPT_FETCHES ? Duration.ZERO : STRANGERS_WAIT;
    }

    /** @param keysAge how old the keys may be before a signature that fits none has them fetched again */
    private Future<JsonObject> verify(String token, Supplier<Duration> keysAge) {
        return description()
                .compose(described -> keys.noOlderThan(KEPT)
                        .compose(known -> known.claimsOf(token)
                                .recover(unknown ->
                                        keys.noOlderThan(keysAge.get()).compose(fresh -> fresh.claimsOf(token))))
                        .map(claims -> checked(claims, described.name())));
    }

    /** One of the addresses that it names. */
    String endpoint(Description described, String field) {
        String text = String.valueOf(described.fields().getValue(field));
        Url endpoint = Url.web(text).orElseThrow(() -> trouble("names no " + field));
        if (!endpoint.isHttps() && Url.web(url).orElseThrow().isHttps()) {
            throw trouble("has a %s without https".formatted(field));
        }
        return text;
    }

    /** @param what follows the issuer's address in the message */
    OperationException trouble(String what) {
        String message = "the identity provider %s %s".formatted(url, quoted(what, 500));
        LOG.warn("Cannot check a sign-in: {}", message);
        return new OperationException(503, "provider_unavailable", message);
    }

    OperationException tooSlow() {
        return trouble("did not answer within %d s".formatted(patience.toSeconds()));
    }

    static OperationException invalid(String why) {
        return new OperationException(401, "invalid_token", quoted(why, 500));
    }

    /** Another server's words, fit for a message and the log. */
    private static String quoted(String text, int limit) {
        return Texts.cut(text.replaceAll("\\p{Cntrl}", " "), limit);
    }

    private JsonObject checked(JsonObject claims, String name) {
        Instant now = clock.instant();
        if (!name.equals(claims.getValue("iss"))) {
            throw invalid("the token's issuer is %s, not %s".formatted(claims.getValue("iss"), name));
        }
        if (!(claims.getValue("exp") instanceof Number end)) {
            throw invalid("the token has no expiry");
        }
        if (end.longValue() <= now.minus(LEEWAY).getEpochSecond()) {
            throw invalid("the token has expired; if it is new, a clock is wrong, and Croniq's says " + now);
        }
        if (claims.getValue("nbf") instanceof Number start
                && start.longValue() > now.plus(LEEWAY).getEpochSecond()) {
            throw invalid("the token is not valid yet; a clock is wrong, and Croniq's says " + now);
        }
        if (!(claims.getValue("sub") instanceof String subject) || !subject.matches("\\P{Cntrl}{1,1024}")) {
            throw invalid("the token has no subject");
        }
        return claims;
    }

    private Future<Description> discover() {
        return fetch(url + "/.well-known/openid-configuration").map(fields -> {
            String name = String.valueOf(fields.getValue("issuer"));
            if (!name.equals(url) && !name.equals(url + "/")) {
                throw trouble("calls itself %s; give that as the issuer".formatted(name));
            }
            return new Description(name, fields);
        });
    }

    private Future<SigningKeys> fetchKeys() {
        return description()
                .compose(described -> fetch(endpoint(described, "jwks_uri")))
                .compose(set -> vertx.executeBlocking(() -> SigningKeys.of(vertx, set), false))
                .map(found -> found.orElseThrow(() -> trouble("publishes no RSA or EC key for signatures")));
    }

    private Future<JsonObject> fetch(String address) {
        Url target = Url.web(address).orElseThrow();
        // The first call reads the authorities from disk.
        return vertx.executeBlocking(() -> call(target), false)
                .compose(answer -> Future.fromCompletionStage(answer, vertx.getOrCreateContext()))
                .recover(failure -> Future.failedFuture(
                        failure instanceof TimeoutException
                                ? tooSlow()
                                : trouble("cannot be reached: " + failure.getMessage())))
                .map(answer -> {
                    if (answer.status() != 200) {
                        throw trouble("answered %d for %s".formatted(answer.status(), target.path()));
                    }
                    return object(answer.text())
                            .orElseThrow(() -> trouble("answered with no JSON object for " + target.path()));
                });
    }

    private static Optional<JsonObject> object(String text) {
        try {
            return Json.decodeValue(text) instanceof JsonObject object ? Optional.of(object) : Optional.empty();
        } catch (DecodeException e) {
            return Optional.empty();
        }
    }

    private CompletableFuture<WebCaller.Answer> call(Url target) {
        RequestOptions request =
                new RequestOptions().putHeader("Accept", "application/json").putHeader("User-Agent", "croniq");
        return web.call(vertx, target, request, null, WebCaller.Wait.DOCUMENT)
                .orTimeout(patience.toMillis(), TimeUnit.MILLISECONDS);
    }
}
