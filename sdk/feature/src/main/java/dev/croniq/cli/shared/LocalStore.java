package dev.croniq.cli.shared;

import dev.croniq.feature.Configuration;
import dev.croniq.feature.LocalAccounts;
import dev.croniq.plugin.store.Store;
import dev.croniq.plugin.store.StoreProvider;
import dev.croniq.plugin.store.Unreadable;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An installation's store with no scheduler on it, as local commands use it, also while a server runs. */
public interface LocalStore extends AutoCloseable {
    Store store();

    Configuration configuration();

    Path dataDirectory();

    /** For whoever can open the store, and so needs no credential. */
    LocalAccounts accounts();

    /** The records that were set aside, and the documents that a scheduler would set aside at its start. Blocks. */
    List<Unreadable> unreadable();

    @Override
    void close();

    /** The part of {@code Croniq.Builder} that finds a store. Its methods block. */
    interface Opener {
        Opener croniqfile(@Nullable Path file);

        Opener dataDirectory(@Nullable Path folder);

        Opener database(@Nullable String database);

        Opener onConfigured(Consumer<Configuration> listener);

        LocalStore openStore();

        LocalStore openExistingStore();

        LocalStore readStore();

        LocalStore openMovedStore();

        StoreProvider.Restored restore(Path backup);
    }
}
