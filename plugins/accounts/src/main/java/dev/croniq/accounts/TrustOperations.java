package dev.croniq.accounts;

import dev.croniq.feature.Auditor;
import dev.croniq.feature.Issuers;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.ProvidedBy;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.plugin.operations.TrustedIssuers;
import dev.croniq.runner.net.Url;
import io.vertx.core.Future;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;

record TrustOperations(Accounts accounts, SignInPolicy policy, Credentials credentials, Auditor auditor)
        implements TrustedIssuers {
    private static final int MOST_RULES = 500;
    private static final int MOST_CLAIMS = 20;

    /** Whoever may make a key may name these. */
    private static final Set<String> WELL_KNOWN =
            Set.of("https://token.actions.githubusercontent.com", "https://gitlab.com");

    @Override
    public Future<List<Rule>> list(Caller caller, Operation.None request) {
        return visible(caller)
                .map(rules -> rules.stream()
                        .sorted(Comparator.comparing(StoredTrust::createdAt))
                        .map(rule -> rule.withLastUsedAt(
                                        accounts.lastUses.latest(LastUses.Use.of(rule), rule.lastUsedAt()))
                                .view())
                        .toList());
    }

    @Override
    public Future<Rule> create(Caller caller, Create request) {
        StoredTrust rule = new StoredTrust(
                UUID.randomUUID().toString(),
                request.clientId(),
                issuer(request.issuer()),
                Checks.text("audience", request.audience()),
                claims(request.claims()),
                accounts.now(),
                null);
        return accounts.inTurn(() -> client(caller, request.clientId())
                        .compose(client -> accounts.trusts.list().compose(all -> {
                            client.requireChangeableBy(caller);
                            // The server will call that address.
                            if (!WELL_KNOWN.contains(rule.issuer())
                                    && all.stream()
                                            .noneMatch(other -> other.issuer().equals(rule.issuer()))
                                    && (!caller.has(Scope.ADMIN) || caller.isLimited())) {
                                throw OperationException.forbidden(
                                        "only an admin of the whole server can trust a new issuer");
                            }
                            if (all.size() >= MOST_RULES) {
                                throw OperationException.conflict(
                                        "too_many", "there are %d rules already; delete some".formatted(MOST_RULES));
                            }
                            if (policy.issuers().isEmpty()) {
                                throw OperationException.conflict(
                                        "missing_plugin", "this " + ProvidedBy.Missing.advice(Issuers.Provider.class));
                            }
                            return requireApart(
                                            caller,
                                            client,
                                            all.stream().filter(rule::overlaps).toList())
                                    .compose(apart ->
                                            audited(caller, "create", client).add(rule));
                        })))
                .map(rule.view());
    }

    @Override
    public Future<Void> delete(Caller caller, ById request) {
        return visible(caller).compose(rules -> {
            StoredTrust rule = rules.stream()
                    .filter(one -> one.id().equals(request.id()))
                    .findAny()
                    .orElseThrow(() -> OperationException.notFound("trusted issuer's rule", request.id()));
            return client(caller, rule.clientId())
                    .compose(client -> audited(caller, "delete", client).delete(rule))
                    .compose(done -> credentials.changed(rule.clientId()));
        });
    }

    /** The older rule would keep the tokens, so the new one would not do what it says. */
    private Future<Void> requireApart(Caller caller, StoredClient client, List<StoredTrust> overlapping) {
        Set<String> ids = overlapping.stream().map(StoredTrust::clientId).collect(Collectors.toSet());
        return accounts.clients
                .list(other -> ids.contains(other.id())
                        && !(Objects.equals(other.team(), client.team()) && mayActAs(caller, other)))
                .compose(
                        others -> others.isEmpty()
                                ? Future.succeededFuture()
                                : Future.failedFuture(
                                        OperationException.conflict(
                                                "rule_overlaps",
                                                "the rule of a client with another owner fits some of the same tokens; narrow the claims, or choose another audience")));
    }

    private Future<StoredClient> client(Caller caller, String id) {
        return accounts.clients
                .find(id)
                .map(found -> found.filter(client -> Rights.sees(caller, client.caller()))
                        .orElseThrow(StoredClient.missing(id)));
    }

    /** Those of the clients whose rights the caller has. */
    private Future<List<StoredTrust>> visible(Caller caller) {
        return accounts.clients.list(client -> mayActAs(caller, client)).compose(clients -> {
            Set<String> ids = clients.stream().map(StoredClient::id).collect(Collectors.toSet());
            return accounts.trusts.list(rule -> ids.contains(rule.clientId()));
        });
    }

    private static boolean mayActAs(Caller caller, StoredClient client) {
        try {
            Rights.requireAllOf(client.caller(), caller);
            return Rights.sees(caller, client.caller());
        } catch (OperationException refusal) {
            return false;
        }
    }

    private static String issuer(String given) {
        String text = Checks.text("issuer", given);
        if (Url.web(text)
                .filter(url ->
                        (url.isHttps() || Url.isLoopback(url.host())) && url.login() == null && url.query() == null)
                .isEmpty()) {
            throw OperationException.invalidValue(
                    "issuer", "must be an https URL, such as https://token.actions.githubusercontent.com");
        }
        return StoredTrust.bare(text);
    }

    /** A public issuer signs for all the world, so a rule such as "any main branch" would let the world in. */
    private static Map<String, String> claims(Map<String, String> given) {
        if (given.size() > MOST_CLAIMS) {
            throw OperationException.invalidValue("claims", "holds more than %d claims".formatted(MOST_CLAIMS));
        }
        Map<String, String> claims = new TreeMap<>();
        given.forEach((name, glob) -> claims.put(Checks.text("claims", name), Checks.text("claims", glob)));
        if (StoredTrust.OWNER_CLAIMS.stream()
                .noneMatch(name -> claims.getOrDefault(name, "").matches("[^*?/]+(/.*)?"))) {
            throw OperationException.invalidValue(
                    "claims",
                    "must say whose tokens count, with no wildcard before the first '/', in one of "
                            + String.join(", ", StoredTrust.OWNER_CLAIMS));
        }
        return claims;
    }

    private Table<StoredTrust> audited(Caller caller, String verb, StoredClient client) {
        return accounts.trusts.audited(
                rule -> auditor.event(caller, "trusted_issuer." + verb, "trusted_issuer", rule.id(), rule.view())
                        .withTargetName(rule.issuer() + " for " + client.name())
                        .withTeam(client.team()));
    }
}
