package dev.croniq.plugin.cli;

import java.util.Map;

/** What the command line offers to a command. */
public interface CliContext {
    Map<String, String> environment();

    /** Of Croniq itself. */
    String version();

    Croniqfiles croniqfiles();

    /** Talks to the server that {@code --url} and {@code --api-key}, or their variables, name. */
    RestClient client();
}
