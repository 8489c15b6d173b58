package dev.croniq.accounts;

import dev.croniq.feature.Host;
import dev.croniq.feature.Issuers;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.ProvidedBy;
import dev.croniq.plugin.Texts;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonObject;
import java.time.Instant;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;

/** Finds the client that another issuer's token stands for. Only an issuer that a rule names is ever called. */
final class TrustedTokens {
    private static final int MOST_REMEMBERED = 10_000;

    /** A slow issuer must not use up the lookups of all other credentials. */
    private final Semaphore waiting = new Semaphore(64);

    /** By digest, until when. Credentials are checked again and again, which must not depend on the issuer. */
    private final Map<String, Instant> verified = new ConcurrentHashMap<>();

    private final Accounts accounts;
    private final SignInPolicy policy;
    private final FailedSignIns failures;
    private final Host host;

    TrustedTokens(Accounts accounts, SignInPolicy policy, FailedSignIns failures, Host host) {
        this.accounts = accounts;
        this.policy = policy;
        this.failures = failures;
        this.host = host;
    }

    /** Empty unless it looks like the JWT of another server. */
    Optional<Future<Grants.Grant>> grantOf(String token) {
        return unverified(token)
                .filter(claims -> claims.getValue("iss") instanceof String issuer && issuer.startsWith("http"))
                .map(claims -> {
                    String issuer = StoredTrust.bare(claims.getString("iss"));
                    String digest = Texts.sha256(token);
                    return accounts.trusts
                            .list(rule -> rule.issuer().equals(issuer))
                            .compose(rules -> {
                                if (rules.isEmpty()) {
                                    throw refusal("no rule trusts the issuer " + issuer);
                                }
                                return verified.containsKey(digest)
                                        ? grant(rules, claims)
                                        : firstUse(issuer, token, rules);
                            });
                });
    }

    private Future<Grants.Grant> firstUse(String issuer, String token, List<StoredTrust> rules) {
        Issuers issuers = policy.issuers()
                .orElseThrow(() -> refusal("this token " + ProvidedBy.Missing.advice(Issuers.Provider.class)));
        if (!waiting.tryAcquire()) {
            throw OperationException.unavailable("too many tokens wait for their issuer; try again");
        }
        return Future.succeededFuture()
                .compose(start -> issuers.verify(issuer, token))
                .andThen(done -> waiting.release())
                .compose(claims -> grant(rules, claims)
                        .compose(grant -> remember(token, claims, grant).map(grant)))
                // A standby passes the request on, and the leader records it.
                .recover(failure ->
                        host.standsBy() ? Future.failedFuture(failure) : failures.refuse(null, issuer, failure));
    }

    private Future<Grants.Grant> grant(List<StoredTrust> rules, JsonObject claims) {
        List<StoredTrust> fitting = rules.stream()
                .filter(rule -> rule.fits(claims))
                .sorted(Comparator.comparing(StoredTrust::createdAt))
                .toList();
        return Future.all(fitting.stream()
                        .map(rule -> accounts.clients.find(rule.clientId()))
                        .toList())
                .map(found -> {
                    List<StoredClient> all = found.<Optional<StoredClient>>list().stream()
                            .flatMap(Optional::stream)
                            .toList();
                    // A token stays with the team of its oldest rule, so that no other can take it or spoil it.
                    List<StoredClient> clients = all.stream()
                            .filter(one -> Objects.equals(one.team(), all.get(0).team()))
                            .filter(StoredClient::active)
                            .distinct()
                            .toList();
                    if (clients.size() != 1) {
                        throw refusal("%s the token with the subject %s and the audience %s"
                                .formatted(
                                        clients.isEmpty()
                                                ? "no active client has a rule for"
                                                : "several clients have a rule for",
                                        claims.getValue("sub"),
                                        claims.getValue("aud")));
                    }
                    StoredClient client = clients.get(0);
                    StoredTrust rule = fitting.stream()
                            .filter(one -> one.clientId().equals(client.id()))
                            .findFirst()
                            .orElseThrow();
                    return new Grants.Grant(client.caller(), expiry(claims), LastUses.Use.of(rule));
                });
    }

    private Future<Void> remember(String token, JsonObject claims, Grants.Grant grant) {
        Instant now = accounts.now();
        if (grant.expiredAt(now)) {
            throw refusal("the token has expired");
        }
        verified.values().removeIf(end -> !now.isBefore(end));
        if (verified.size() >= MOST_REMEMBERED) {
            verified.clear();
        }
        Future<Void> audited = host.standsBy()
                ? Future.succeededFuture()
                : host.auditor()
                        .record(host.auditor()
                                .event(
                                        grant.caller(),
                                        "auth.trusted_token",
                                        "api_client",
                                        grant.caller().id(),
                                        Map.of("issuer", claims.getString("iss"), "subject", claims.getString("sub")))
                                .withTeam(grant.caller().teams().stream()
                                        .findAny()
                                        .orElse(null)));
        return audited.onSuccess(done -> verified.put(Texts.sha256(token), expiry(claims)));
    }

    private static Instant expiry(JsonObject claims) {
        return Instant.ofEpochSecond(Math.min(claims.getLong("exp"), Instant.MAX.getEpochSecond()));
    }

    private static Optional<JsonObject> unverified(String token) {
        String[] parts = token.split("\\.", -1);
        try {
            return parts.length == 3
                            && Buffer.buffer(Base64.getUrlDecoder().decode(parts[1]))
                                            .toJsonValue()
                                    instanceof JsonObject claims
                    ? Optional.of(claims)
                    : Optional.empty();
        } catch (RuntimeException malformed) {
            return Optional.empty();
        }
    }

    private static OperationException refusal(String message) {
        return new OperationException(401, "invalid_token", Texts.cut(message.replaceAll("\\p{Cntrl}", " "), 500));
    }
}
