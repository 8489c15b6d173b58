package dev.croniq.sso;

import dev.croniq.plugin.Environment;
import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.DirectiveException;
import dev.croniq.plugin.language.Position;
import dev.croniq.plugin.language.Problems;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@code oidc} block with the variables laid over it, and nothing missing. */
record OidcSettings(String issuer, String clientId, String redirectUrl, OidcBlock block) {
    private static final String PREFIX = "CRONIQ_OIDC_";
    private static final List<String> VARIABLES =
            List.of("ISSUER", "CLIENT_ID", "CLIENT_SECRET", "REDIRECT_URL", "DEFAULT_ROLE", "PROVIDER_NAME");

    /** Empty if neither says anything. */
    static Optional<OidcSettings> of(List<Directive> blocks, Environment environment) {
        List<Directive> directives = new ArrayList<>();
        blocks.stream()
                .filter(block -> block.keyword().equals("oidc"))
                .forEach(block -> directives.addAll(block.children()));
        VARIABLES.forEach(
                name -> environment.secret(PREFIX + name).ifPresent(text -> directives.add(variable(name, text))));
        if (directives.isEmpty()) {
            return Optional.empty();
        }
        OidcBlock block;
        try {
            block = OidcBlock.DIRECTIVES.read(directives, OidcBlock.UNSET, Problems.STRICT);
        } catch (DirectiveException e) {
            throw new SetupException("%s: %s; %s".formatted(e.position().file(), e.reason(), e.suggestion()), e);
        }
        String redirectUrl = Optional.ofNullable(block.redirectUrl())
                .or(() ->
                        environment.text("CRONIQ_APP_URL").map(url -> url.replaceFirst("/+$", "") + OidcBlock.CALLBACK))
                .orElse(null);
        return Optional.of(new OidcSettings(
                given("issuer", block.issuer()),
                given("client_id", block.clientId()),
                given("redirect_url", redirectUrl),
                block));
    }

    /** As the directive of its name, so that both are checked alike. */
    private static Directive variable(String name, String text) {
        Position place = new Position(PREFIX + name, 0, 0);
        return new Directive(name, place, List.of(new Directive.Value(text.strip(), place, true)), null);
    }

    private static String given(String name, @Nullable String value) {
        if (value == null) {
            throw new SetupException("single sign-on lacks its %s; add it to the oidc block, or set %s"
                    .formatted(name, PREFIX + name.toUpperCase(Locale.ROOT)));
        }
        return value;
    }
}
