package dev.croniq.accounts;

import static java.util.Objects.requireNonNull;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.operations.Role;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.plugin.operations.TeamRole;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The limits on what accounts hold. */
final class Checks {
    private static final int MAX_LENGTH = 256;
    private static final int MAX_ITEMS = 200;

    private static final int MAX_HOURS = 10 * 365 * 24;

    private Checks() {}

    static @Nullable Instant expiry(@Nullable Integer hours, Instant now) {
        if (hours != null && (hours < 1 || hours > MAX_HOURS)) {
            throw OperationException.invalidValue("expires_in_hours", "must be 1 to " + MAX_HOURS);
        }
        return hours == null ? null : now.plus(Duration.ofHours(hours));
    }

    /** Gives the text without the spaces around it. */
    static String text(String field, String text) {
        if (text.isBlank() || text.length() > MAX_LENGTH || text.strip().chars().anyMatch(Character::isISOControl)) {
            throw OperationException.invalidValue(
                    field, "must be one line of 1 to %d characters".formatted(MAX_LENGTH));
        }
        return text.strip();
    }

    /** A form sends an empty input as blank text. */
    static @Nullable String optionalText(String field, @Nullable String text) {
        return text == null || text.isBlank() ? null : text(field, text);
    }

    static List<String> texts(String field, List<String> texts) {
        if (texts.size() > MAX_ITEMS) {
            throw OperationException.invalidValue(field, "holds more than %d items".formatted(MAX_ITEMS));
        }
        return texts.stream().map(text -> text(field, text)).distinct().toList();
    }

    /** Sorted by team. Of several roles in one team the highest counts, as a provider's groups may give several. */
    static List<TeamRole> teamRoles(List<TeamRole> given) {
        Map<String, Role> highest = new TreeMap<>();
        for (TeamRole one : given) {
            if (one.role() == Role.NONE) {
                throw OperationException.invalidValue("teams", "must give the role viewer, operator or admin");
            }
            highest.merge(teamName("teams", one.team()), one.role(), BinaryOperator.maxBy(Comparator.naturalOrder()));
        }
        return texts("teams", List.copyOf(highest.keySet())).stream()
                .map(team -> new TeamRole(team, requireNonNull(highest.get(team))))
                .toList();
    }

    /** Gives it in lower case. */
    static String teamName(String field, String name) {
        String lower = name.strip().toLowerCase(Locale.ROOT);
        if (!lower.matches("[a-z0-9][a-z0-9_-]{0,63}")) {
            throw OperationException.invalidValue(
                    field,
                    "must name a team with up to 64 letters, digits, '-' and '_', which '%s' does not"
                            .formatted(text(field, name)));
        }
        return lower;
    }

    /** For what a request names. What is stored may outlive the plugin whose scope it has. */
    static void requireKnown(@Nullable List<Scope> scopes, List<Scope> known) {
        if (scopes != null && !known.containsAll(scopes)) {
            Scope unknown = scopes.stream()
                    .filter(scope -> !known.contains(scope))
                    .findFirst()
                    .orElseThrow();
            throw OperationException.invalidValue(
                    "scopes[%d]".formatted(scopes.indexOf(unknown)),
                    "is '%s', which neither Croniq nor a loaded plugin has; it must be one of ".formatted(unknown)
                            + known.stream().map(Scope::name).collect(Collectors.joining(", ")));
        }
    }

    static List<Scope> scopes(List<Scope> scopes) {
        if (scopes.isEmpty()) {
            throw OperationException.invalidValue("scopes", "must name at least one scope");
        }
        return scopes.stream().distinct().toList();
    }
}
