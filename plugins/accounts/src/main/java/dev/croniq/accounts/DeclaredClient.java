package dev.croniq.accounts;

import dev.croniq.plugin.Environment;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.input.Requests;
import dev.croniq.plugin.operations.ApiClients;
import dev.croniq.plugin.operations.Grant;
import dev.croniq.plugin.operations.Scope;
import io.vertx.core.json.JsonObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An API client as the environment describes it.
 *
 * @param variable the one that holds its key, for messages
 */
record DeclaredClient(String variable, StoredClient client, StoredKey key) {
    private static final String PREFIX = "CRONIQ_API_CLIENT_";
    private static final Pattern VARIABLE = Pattern.compile(
            PREFIX
                    + "(\\w+?)_(KEY|KEY_FILE|SCOPES|JOB_KEYS|CAPABILITIES|RUNNER_IDS|GRANT_(?:RUNNERS|USERS|ENV|FILES|CHANNELS))");

    static List<DeclaredClient> all(Environment environment, Instant now) {
        List<DeclaredClient> all = new ArrayList<>();
        List<String> scopes = environment.list("CRONIQ_API_KEY_SCOPES");
        if (environment.secret("CRONIQ_INIT_API_KEY").isPresent()) {
            all.add(of(
                    environment,
                    OfflineAccounts.DEFAULT_CLIENT,
                    "CRONIQ_INIT_API_KEY",
                    "CRONIQ_API_KEY",
                    scopes.isEmpty() ? List.of("admin") : scopes,
                    now));
        } else if (!scopes.isEmpty()) {
            // Without scopes, CRONIQ_API_KEY is only the command line's credential.
            all.add(of(environment, OfflineAccounts.DEFAULT_CLIENT, "CRONIQ_API_KEY", "CRONIQ_API_KEY", scopes, now));
        }
        for (String name : names(environment)) {
            String stem = PREFIX + name;
            all.add(of(
                    environment,
                    name.toLowerCase(Locale.ROOT).replace('_', '-'),
                    stem + "_KEY",
                    stem,
                    environment.list(stem + "_SCOPES"),
                    now));
        }
        for (DeclaredClient one : all) {
            for (DeclaredClient other : all) {
                if (!one.variable.equals(other.variable)
                        && (one.client.id().equals(other.client.id())
                                || one.key.digest().equals(other.key.digest()))) {
                    throw new SetupException(
                            "%s and %s declare the same client or key".formatted(one.variable, other.variable));
                }
            }
        }
        return all;
    }

    void requireKnown(List<Scope> known) {
        try {
            Checks.requireKnown(client.scopes(), known);
        } catch (OperationException e) {
            throw wrong(variable, e);
        }
    }

    private static SetupException wrong(String variable, OperationException e) {
        return new SetupException("the client that %s declares is wrong: %s".formatted(variable, e.getMessage()), e);
    }

    /** Whether the stored client has the declared rights. */
    boolean describes(StoredClient stored) {
        return stored.active() && stored.caller().equals(client.caller());
    }

    private static Set<String> names(Environment environment) {
        Set<String> names = new TreeSet<>();
        for (String variable : environment.variables().keySet()) {
            if (variable.startsWith(PREFIX) && environment.text(variable).isPresent()) {
                Matcher matcher = VARIABLE.matcher(variable);
                if (!matcher.matches()) {
                    throw new SetupException(variable
                            + " must end in _KEY, _KEY_FILE, _SCOPES, _JOB_KEYS, _CAPABILITIES, _RUNNER_IDS,"
                            + " _GRANT_RUNNERS, _GRANT_USERS, _GRANT_ENV, _GRANT_FILES or _GRANT_CHANNELS");
                }
                names.add(matcher.group(1));
            }
        }
        return names;
    }

    private static DeclaredClient of(
            Environment environment, String name, String variable, String stem, List<String> scopes, Instant now) {
        String rawKey = environment
                .secret(variable)
                .orElseThrow(() -> new SetupException("the client %s needs its key in %s".formatted(name, variable)));
        if (scopes.isEmpty()) {
            throw new SetupException("the client %s needs its scopes in %s_SCOPES".formatted(name, stem));
        }
        JsonObject request = JsonObject.of(
                "name",
                name,
                "scopes",
                scopes,
                "job_keys",
                environment.list(stem + "_JOB_KEYS"),
                "capabilities",
                environment.list(stem + "_CAPABILITIES"),
                "runner_ids",
                environment.list(stem + "_RUNNER_IDS"));
        JsonObject grant = new JsonObject();
        Requests.fields(Grant.Edit.class)
                .forEach(part -> grant.put(part, environment.list(stem + "_GRANT_" + part.toUpperCase(Locale.ROOT))));
        request.put("grant", grant);
        try {
            StoredClient client = StoredClient.of(
                            StoredClient.declaredId(name), Requests.read(request, ApiClients.Create.class), now)
                    .withManagedBy(ApiClients.Manager.ENV);
            return new DeclaredClient(variable, client, StoredKey.of(rawKey.strip(), client.id(), now));
        } catch (OperationException e) {
            throw wrong(variable, e);
        }
    }
}
