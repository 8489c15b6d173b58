package dev.croniq.plugin.store;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import org.pf4j.ExtensionPoint;

/** The extension point for stores. */
public interface StoreProvider extends ExtensionPoint {
    /** Whether this store serves the {@code db} setting, such as {@code sqlite} or {@code postgres://…}. */
    boolean accepts(String database);

    /**
     * Opens the store and brings its schema up to date. Several processes may have one store open at once.
     *
     * <p>Fails with a {@link dev.croniq.plugin.SetupException} where the operator has to act: an unwritable folder, or a
     * schema newer than this code.
     */
    Future<Store> open(Vertx vertx, String database, Path dataDirectory);

    /** What the kernel calls. Override it if the store needs more of the request than the setting and the folder. */
    default Future<Store> open(Vertx vertx, StoreRequest request) {
        return open(vertx, request.database(), request.dataDirectory());
    }

    /**
     * Keeps a command such as {@code backup}, run in the wrong folder, from making an empty store. Blocks.
     *
     * @throws dev.croniq.plugin.OperationException with the status 404, if {@link #open} would create a new one
     */
    default void requireExisting(String database, Path dataDirectory) {}
}
