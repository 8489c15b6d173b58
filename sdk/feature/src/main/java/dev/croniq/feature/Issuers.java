package dev.croniq.feature;

import dev.croniq.plugin.ProvidedBy;
import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.operations.Role;
import dev.croniq.plugin.operations.TeamRole;
import io.vertx.core.Future;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pf4j.ExtensionPoint;

/**
 * Other servers that vouch for a person or a program. A future fails with 401 if what they sent is not valid, and with
 * 503 if they are down, slow or set up wrongly.
 */
public interface Issuers {

    /** The extension point. */
    @ProvidedBy("sso")
    interface Provider extends ExtensionPoint {
        /** Calls nobody. */
        Issuers open(Host host);
    }

    /**
     * As the Croniqfile in force and the environment set it up.
     *
     * @throws dev.croniq.plugin.SetupException if they do so only in part
     */
    Optional<SingleSignOn> singleSignOn();

    /** Tells of each role that the checked {@code oidc} block gives a group in a team which is not among these. */
    static List<String> unknownTeams(List<Directive> blocks, List<String> teams) {
        return named("oidc", blocks)
                .flatMap(block -> named("group", block.children()))
                .flatMap(group -> named("team", group.children())
                        .map(place -> place.texts().get(0))
                        .filter(team -> !teams.contains(team.toLowerCase(Locale.ROOT)))
                        .map(team -> "the group '%s' has a role in the team '%s', and there is no such team"
                                .formatted(group.text(), team)))
                .toList();
    }

    private static Stream<Directive> named(String keyword, List<Directive> all) {
        return all.stream().filter(one -> one.keyword().equals(keyword));
    }

    /** Gives the claims of a JWT that this issuer has signed, and that is valid now. The audience is not checked. */
    Future<JsonObject> verify(String issuer, String token);

    /** A provider of OpenID Connect. */
    interface SingleSignOn {
        /** For the button. */
        String name();

        /** Where the provider sends the browser back to. */
        String redirectUrl();

        /** Where the browser goes in the end, unless it came from some page. */
        String landing();

        /** How long a sign-in lasts until the provider is asked again. */
        Duration life();

        /** Whether each sign-in sets the person's role and teams anew. */
        boolean mapsGroups();

        /** Gives the provider's page. */
        Future<String> begin(Attempt attempt);

        /** @param issuer the one that the browser came back with, if any */
        Future<Person> finish(Attempt attempt, String code, @Nullable String issuer);
    }

    /** Three secrets, fresh for each sign-in. The verifier is that of PKCE. */
    record Attempt(String state, String nonce, String verifier) {}

    /**
     * Only the issuer and the subject say who it is.
     *
     * @param email only if the provider has verified it
     * @param fromGroups whether the provider decides the role and teams; otherwise they are only for a new user
     */
    record Person(
            String issuer,
            String subject,
            String username,
            @Nullable String email,
            @Nullable String displayName,
            Role role,
            List<TeamRole> teams,
            boolean fromGroups) {}
}
