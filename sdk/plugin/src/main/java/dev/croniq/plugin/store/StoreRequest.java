package dev.croniq.plugin.store;

import dev.croniq.plugin.model.Secrets;
import java.nio.file.Path;
import java.util.Map;

/**
 * Which store to open, and how.
 *
 * @param database the {@code db} setting
 * @param environment the variables that Croniq was given, which an embedder may have chosen
 */
public record StoreRequest(String database, Path dataDirectory, Map<String, String> environment) {
    @Override
    public String toString() {
        return Secrets.maskUrls(database);
    }
}
