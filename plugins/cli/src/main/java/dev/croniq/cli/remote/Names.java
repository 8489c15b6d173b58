package dev.croniq.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.cli.RestClient;
import java.util.ArrayList;
import java.util.List;

/** Lets people name an account where the API wants its id. */
final class Names {
    private Names() {}

    /** A word that names nothing, or that the caller may not look up, is taken for an id and left to the server. */
    static String idOf(RestClient api, String listPath, String idField, String nameField, String word) {
        List<String> ids = new ArrayList<>();
        try {
            for (JsonNode account : api.get(listPath)) {
                if (account.path(idField).asText().equals(word)) {
                    return word;
                }
                if (account.path(nameField).asText().equalsIgnoreCase(word)) {
                    ids.add(account.path(idField).asText());
                }
            }
        } catch (OperationException refusal) {
            if (refusal.status() != 403) {
                throw refusal;
            }
        }
        if (ids.size() > 1) {
            throw OperationException.conflict(
                    "ambiguous", "several are named '%s'; give one of their ids: %s".formatted(word, ids));
        }
        return ids.isEmpty() ? word : ids.get(0);
    }
}
