package dev.croniq.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.cli.RestClient;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lets people name an account where the API wants its id. */
final class Names {
    private Names() {}

    /** A word that names nothing, or that the caller may not look up, is taken for an id and left to the server. */
    static String idOf(RestClient api, String listPath, String idField, String nameField, String word) {
        List<String> ids = new ArrayList<>();
        List<String> begun = new ArrayList<>();
        try {
            for (JsonNode account : api.get(listPath)) {
                if (account.path(idField).asText().equals(word)) {
                    return word;
                }
                if (account.path(nameField).asText().equalsIgnoreCase(word)) {
                    ids.add(account.path(idField).asText());
                } else if (IdPrefixes.isPrefix(word)
                        && account.path(idField).asText().startsWith(word.toLowerCase(Locale.ROOT))) {
                    begun.add(account.path(idField).asText());
                }
            }
        } catch (OperationException refusal) {
            if (refusal.status() != 403) {
                throw refusal;
            }
        }
        if (ids.isEmpty()) {
            ids = begun;
        }
        if (ids.size() > 1) {
            throw OperationException.conflict(
                    "ambiguous",
                    "several are named '%s', or have an id that starts so; give one of their ids: %s"
                            .formatted(word, ids));
        }
        return ids.isEmpty() ? word : ids.get(0);
    }

    /** The names of the users and clients that the caller may list, by id. A key has its client's. */
    static Map<String, String> ofAccounts(RestClient api) {
        Map<String, String> names = new HashMap<>();
        each(
                api,
                "/v1/users",
                user -> names.put(
                        user.path("user_id").asText(), user.path("username").asText()));
        each(
                api,
                "/v1/api-clients",
                client -> names.put(
                        client.path("client_id").asText(), client.path("name").asText()));
        each(
                api,
                "/v1/api-keys",
                key -> Optional.ofNullable(names.get(key.path("client_id").asText()))
                        .ifPresent(client -> names.put(
                                key.path("key_id").asText(),
                                key.path("key_prefix").asText() + " of " + client)));
        return names;
    }

    /** The id that has this name or starts so, or else the word itself. */
    static @Nullable String idAmong(Map<String, String> names, @Nullable String word) {
        List<String> ids = names.entrySet().stream()
                .filter(one -> word != null
                        && (one.getValue().equalsIgnoreCase(word)
                                || (IdPrefixes.isPrefix(word) && one.getKey().startsWith(word))))
                .map(Map.Entry::getKey)
                .toList();
        if (ids.size() > 1) {
            throw OperationException.conflict(
                    "ambiguous", "'%s' fits several; give one of their ids: %s".formatted(word, ids));
        }
        return ids.isEmpty() ? word : ids.get(0);
    }

    /** A cell that shows the name for the id in this field, or else the id. */
    static Function<JsonNode, String> cell(Map<String, String> names, String field) {
        return row ->
                names.getOrDefault(row.path(field).asText(), row.path(field).asText(""));
    }

    private static void each(RestClient api, String path, Consumer<JsonNode> action) {
        RemoteCommand.offered(() -> api.get(path)).ifPresent(all -> all.forEach(action));
    }
}
