package dev.croniq.cli.shared;

import dev.croniq.feature.Host;
import dev.croniq.feature.LocalAccounts;
import java.net.URI;
import java.nio.file.Path;

/** A server that runs in this process, until it is closed. */
public interface LocalServer extends AutoCloseable {
    Host host();

    URI url();

    LocalAccounts accounts();

    Path dataDirectory();

    @Override
    void close();
}
