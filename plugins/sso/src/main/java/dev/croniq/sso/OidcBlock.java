package dev.croniq.sso;

import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.DirectiveTable;
import dev.croniq.plugin.language.Problems;
import dev.croniq.plugin.operations.Role;
import dev.croniq.plugin.operations.TeamRole;
import dev.croniq.runner.net.Url;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code oidc} block as it is written. The environment may give what it lacks. */
@RecordBuilder
record OidcBlock(
        @Nullable String issuer,
        @Nullable String clientId,
        @Nullable String clientSecret,
        @Nullable String redirectUrl,
        @Nullable String providerName,
        String postLoginRedirect,
        Role defaultRole,
        List<String> scopes,
        String groupsClaim,
        List<OidcBlock.Group> groups,
        List<OidcBlock.Requirement> requirements,
        Duration signInLife)
        implements OidcBlockBuilder.With {

    /** What the members of one of the provider's groups get. */
    record Group(String name, Role role, List<TeamRole> teams) {}

    /** The claim must have one of the values. */
    record Requirement(String claim, List<String> values) {}

    static final String CALLBACK = "/v1/auth/oidc/callback";

    static final OidcBlock UNSET = new OidcBlock(
            null,
            null,
            null,
            null,
            null,
            "/",
            Role.NONE,
            List.of("profile", "email"),
            "groups",
            List.of(),
            List.of(),
            Duration.ofHours(24));

    private static final DirectiveTable<Group> GROUP = DirectiveTable.<Group>of("a group")
            .on("role", (group, d) -> new Group(group.name(), d.oneOf(Role.class), group.teams()))
            .on("team", (group, d) -> new Group(group.name(), group.role(), plus(group.teams(), team(d))));

    static final DirectiveTable<OidcBlock> DIRECTIVES = DirectiveTable.<OidcBlock>of("oidc")
            .on("issuer", (block, d, problems) -> block.withIssuer(issuer(d.plain(), problems)))
            .on("client_id", (block, d) -> block.withClientId(d.text()))
            .on("client_secret", (block, d) -> block.withClientSecret(secret(d)))
            .on("redirect_url", (block, d) -> block.withRedirectUrl(redirectUrl(d)))
            .on("provider_name", (block, d) -> block.withProviderName(d.text()))
            .on("post_login_redirect", (block, d) -> block.withPostLoginRedirect(landing(d)))
            .on("default_role", (block, d) -> block.withDefaultRole(d.oneOf(Role.class)))
            .on("scopes", (block, d) -> block.withScopes(d.texts()))
            .on("groups_claim", (block, d) -> block.withGroupsClaim(d.text()))
            .on("group", (block, d, problems) -> block.withGroups(plus(block.groups(), group(d, problems))))
            .on("require", (block, d) -> block.withRequirements(plus(block.requirements(), requirement(d))))
            .on("sign_in_life", (block, d) -> block.withSignInLife(d.durationUpTo(Duration.ofDays(30))));

    @Override
    public String toString() {
        return "OidcBlock[" + issuer + "]";
    }

    private static String issuer(Directive directive, Problems problems) {
        Url url = Url.web(directive.text())
                .filter(parsed -> parsed.login() == null && parsed.query() == null)
                .orElseThrow(() ->
                        directive.value().error("the issuer is not a URL", "write it like https://login.example.com"));
        if (!url.isHttps() && !Url.isLoopback(url.host())) {
            problems.warning(
                    directive.position(),
                    "whoever is on the network between Croniq and this issuer can sign in as anybody",
                    "use https");
        }
        return directive.text();
    }

    private static String secret(Directive directive) {
        if (!directive.value().external()) {
            throw directive.error(
                    "a secret that is written out would be stored with the Croniqfile",
                    "write {env.NAME} or {file./path}, or set CRONIQ_OIDC_CLIENT_SECRET");
        }
        return directive.text();
    }

    private static String redirectUrl(Directive directive) {
        if (Url.web(directive.text())
                .filter(url -> url.path().endsWith(CALLBACK))
                .isEmpty()) {
            throw directive
                    .value()
                    .error(
                            "this URL does not lead back to Croniq",
                            "write it like https://cron.example.com" + CALLBACK);
        }
        return directive.text();
    }

    private static String landing(Directive directive) {
        if (!directive.text().matches("(/|https?://)[!-~]*")) {
            throw directive.value().error("this is neither a path nor a URL", "write it like /jobs");
        }
        return directive.text();
    }

    private static Group group(Directive directive, Problems problems) {
        if (directive.values().size() != 1 || directive.children().isEmpty()) {
            throw directive.error(
                    "a group needs its name at the provider, and what its members get",
                    "write group NAME { role ROLE } or group NAME { team TEAM ROLE }");
        }
        return GROUP.read(directive.children(), new Group(directive.text(), Role.NONE, List.of()), problems);
    }

    private static TeamRole team(Directive directive) {
        if (directive.values().size() != 2 || !directive.texts().get(0).matches("[A-Za-z0-9][\\w-]{0,63}")) {
            throw directive.error("'team' takes a team's name and a role", "write it like team billing operator");
        }
        String role = directive.values().get(1).oneOf(List.of("viewer", "operator", "admin"));
        return new TeamRole(directive.texts().get(0), Role.valueOf(role.toUpperCase(Locale.ROOT)));
    }

    private static Requirement requirement(Directive directive) {
        List<String> words = directive.texts();
        if (words.size() < 2) {
            throw directive.error(
                    "'require' takes a claim and its allowed values", "write it like require hd example.com");
        }
        return new Requirement(words.get(0), words.subList(1, words.size()));
    }

    private static <T> List<T> plus(List<T> list, T item) {
        return Stream.concat(list.stream(), Stream.of(item)).toList();
    }
}
