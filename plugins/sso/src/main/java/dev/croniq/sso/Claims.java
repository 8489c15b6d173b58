package dev.croniq.sso;

import dev.croniq.feature.Issuers;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.Texts;
import dev.croniq.plugin.operations.Role;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a provider says of a person. */
record Claims(JsonObject json) {
    private static final int LONGEST = 200;

    /** Adds the answer of the userinfo endpoint, where the signed token says nothing. */
    Claims with(JsonObject more) {
        if (!json.getValue("sub").equals(more.getValue("sub"))) {
            throw Issuer.invalid("the provider's userinfo is of another subject than its token");
        }
        JsonObject all = more.copy().mergeIn(json);
        // One address must not be vouched for by what was said of another.
        JsonObject mail = json.containsKey("email_verified") && json.containsKey("email") ? json : more;
        return new Claims(
                all.put("email", mail.getValue("email")).put("email_verified", mail.getValue("email_verified")));
    }

    /** Whether it has all that the block asks about. */
    boolean suffice(OidcBlock block) {
        return (json.containsKey("preferred_username") || email().isPresent())
                && (block.groups().isEmpty() || find(block.groupsClaim()) != null)
                && block.requirements().stream()
                        .noneMatch(wanted -> values(wanted.claim()).isEmpty());
    }

    Issuers.Person person(String issuer, OidcBlock block) {
        for (OidcBlock.Requirement wanted : block.requirements()) {
            if (Collections.disjoint(values(wanted.claim()), wanted.values())) {
                throw OperationException.forbidden(
                        "this account's '%s' is not one that may sign in here".formatted(wanted.claim()));
            }
        }
        // Entra ID leaves them out for somebody who is in too many.
        if (!block.groups().isEmpty() && find("_claim_names." + block.groupsClaim()) != null) {
            throw OperationException.forbidden(
                    "the provider left out this account's groups, as they are too many; have it send only those of this application");
        }
        List<String> names = values(block.groupsClaim());
        List<OidcBlock.Group> groups = block.groups().stream()
                .filter(group -> names.contains(group.name()))
                .toList();
        String subject = json.getString("sub");
        return new Issuers.Person(
                issuer,
                subject,
                text("preferred_username").or(this::email).or(() -> text("sub")).orElse("user"),
                email().orElse(null),
                text("name").orElse(null),
                Stream.concat(Stream.of(block.defaultRole()), groups.stream().map(OidcBlock.Group::role))
                        .max(Comparator.<Role>naturalOrder())
                        .orElseThrow(),
                groups.stream().flatMap(group -> group.teams().stream()).toList(),
                !block.groups().isEmpty());
    }

    /** As one line that an account can hold. */
    Optional<String> text(String name) {
        return json.getValue(name) instanceof String text
                ? Optional.of(Texts.cut(
                                text.replaceAll("[\\p{Cc}\\p{Cf}\\p{Cs}]", " ").strip(), LONGEST))
                        .filter(line -> !line.isEmpty())
                : Optional.empty();
    }

    /** A claim may hold one value or a list. */
    List<String> values(String name) {
        Object value = name.equals("email") ? email().orElse(null) : find(name);
        return (value instanceof JsonArray list ? list.stream() : Stream.ofNullable(value))
                .map(String::valueOf)
                .toList();
    }

    private Optional<String> email() {
        return text("email").filter(any -> "true".equals(String.valueOf(json.getValue("email_verified"))));
    }

    /** Dots lead into objects, as in Keycloak's {@code realm_access.roles}, unless a claim has that very name. */
    private @Nullable Object find(String name) {
        if (json.containsKey(name)) {
            return json.getValue(name);
        }
        Object value = json;
        for (String step : name.split("\\.", -1)) {
            value = value instanceof JsonObject object ? object.getValue(step) : null;
        }
        return value;
    }
}
