package dev.croniq.runner.shell;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;

/** Whether commands can go on after the process that a supervisor watches has exited. */
final class Stops {
    /** Linux gives the machine's own process namespace this number. */
    private static final String MACHINE = "pid:[4026531836]";

    /** With one of these as its first process, a container is run like a machine. */
    private static final Set<String> INITS = Set.of("systemd", "init");

    private Stops() {}

    /** Why they cannot, if so. */
    static Optional<String> obstacle(Settings settings) {
        if (!processNamespace().equals(MACHINE)
                && !INITS.contains(Host.read("/proc/1/comm").orElse(""))) {
            return Optional.of("nothing outlives it in a container");
        }
        return settings.get("INVOCATION_ID")
                .flatMap(underSystemd -> Cgroup.OWN)
                .filter(cgroup -> cgroup.endsWith(".service"))
                .flatMap(cgroup -> Host.ask(
                        "systemctl",
                        cgroup.contains("/user@") ? "--user" : "--system",
                        "show",
                        "--property=KillMode",
                        cgroup.substring(cgroup.lastIndexOf('/') + 1)))
                .filter(mode -> mode.equals("KillMode=mixed") || mode.equals("KillMode=control-group"))
                .map(mode -> "its systemd unit has " + mode + ", not KillMode=process");
    }

    private static String processNamespace() {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/ns/pid")).toString();
        } catch (IOException notLinux) {
            return MACHINE;
        }
    }
}
