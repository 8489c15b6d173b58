package dev.croniq.plugin.store;

import dev.croniq.plugin.model.Secrets;
import java.nio.file.Path;
import java.util.Map;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Which store to open, and how.
 *
 * @param database the {@code db} setting
 * @param environment the variables that Croniq was given, which an embedder may have chosen
 * @param dataSource an embedder's way to the database, of which {@code database} then gives only the kind and the schema
 */
public record StoreRequest(
        String database,
        Path dataDirectory,
        Map<String, String> environment,
        Purpose purpose,
        @Nullable DataSource dataSource) {
    /** What may become of a store that is missing, or has an older schema. */
    public enum Purpose {
        /** It is created or migrated, and older nodes are shut out. */
        SERVE,
        /** The same, but it is refused if an older server is running on it. */
        CHANGE,
        /** It stays as it is. A missing one is an {@link dev.croniq.plugin.OperationException} with the status 404. */
        READ,
        /** As {@link #READ}, but a store that carries the mark of a {@link Move} opens too. */
        REUSE;

        public boolean migrates() {
            return this == SERVE || this == CHANGE;
        }
    }

    public StoreRequest(String database, Path dataDirectory, Map<String, String> environment, Purpose purpose) {
        this(database, dataDirectory, environment, purpose, null);
    }

    public StoreRequest(String database, Path dataDirectory, Map<String, String> environment) {
        this(database, dataDirectory, environment, Purpose.SERVE);
    }

    @Override
    public String toString() {
        return Secrets.maskUrls(database);
    }
}
