package dev.croniq.runtime.plugins;

import dev.croniq.plugin.ProvidedBy;
import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.plugin.store.Store;
import dev.croniq.plugin.store.StoreProvider;
import dev.croniq.plugin.store.StoreRequest;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Opens the store that a {@code db} setting names, through whichever plugin serves it. */
public final class Stores {
    private Stores() {}

    public static Future<Store> open(Plugins plugins, Vertx vertx, StoreRequest request) {
        StoreProvider provider = provider(plugins, request.database());
        return Plugins.within(provider.getClass(), () -> provider.open(vertx, request));
    }

    /** For when nothing names a database. */
    public static String usual(Plugins plugins, boolean lasting) {
        return plugins.extensions(StoreProvider.class).stream()
                .flatMap(provider -> provider.usualDatabase(lasting).stream())
                .findFirst()
                .orElseThrow(() -> new SetupException("no database is named, and running without one "
                        + ProvidedBy.Missing.advice(StoreProvider.class)));
    }

    private static String kindOf(String database) {
        Matcher scheme = Pattern.compile("(?:jdbc:)?([a-z]+)(:.*)?").matcher(database);
        return scheme.matches() ? scheme.group(1) : "NAME";
    }

    public static StoreProvider provider(Plugins plugins, String database) {
        return plugins.extensions(StoreProvider.class).stream()
                .filter(candidate -> candidate.accepts(database))
                .findFirst()
                .orElseThrow(() -> new SetupException(
                        "no store plugin serves the database '%s'; put one, such as store-%s, into the plugins folder or on the class path"
                                .formatted(Secrets.maskUrls(database), kindOf(database))));
    }
}
