package dev.croniq.plugin.cli;

import dev.croniq.plugin.Environment;
import dev.croniq.plugin.SetupException;
import dev.croniq.runner.shell.ShellRunner;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The names of hosts, as shell runners offer them in the capability {@code host:NAME}. */
public final class Hosts {
    /** Stands for no host in particular. */
    public static final String ANY = "any";

    public static final String CAPABILITY_PREFIX = "host:";

    /** Before the host, in the name of the API client that enrolling makes. */
    public static final String CLIENT_PREFIX = "runner-";

    private Hosts() {}

    /**
     * The name that was given, or else the one that a runner started here would offer. It is safe in a job key, a glob
     * and a shell script.
     */
    public static String named(@Nullable String given, Map<String, String> environment) {
        String name = Optional.ofNullable(given)
                .or(() -> new Environment(environment).text("RUNNER_HOST"))
                .orElseGet(ShellRunner::hostName);
        if (!name.matches("\\w[\\w.-]{0,127}")) {
            throw new SetupException(
                    "'%s' is no host name; give --host with what 'uname -n' prints there".formatted(name));
        }
        return name;
    }
}
