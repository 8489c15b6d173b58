package dev.croniq.runner.shell;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * One command's cgroup (version 2), beneath the runner's own. No process can slip out of it. It has no controllers:
 * with one enabled, systemd could not start the next runner while a command is left.
 */
record Cgroup(Path folder) {
    private static final String PROCESSES = "cgroup.procs";

    /** The runner's own, as a path from the root of all cgroups. */
    static final Optional<String> OWN = Host.read("/proc/self/cgroup").stream()
            .flatMap(String::lines)
            .filter(line -> line.startsWith("0::"))
            .map(line -> line.substring(3))
            .findFirst();

    private static final Optional<Path> PARENT = OWN.stream()
            .flatMap(own -> Stream.of(Path.of("/sys/fs/cgroup", own), Path.of("/sys/fs/cgroup/unified", own)))
            .filter(own -> Files.isWritable(own.resolve(PROCESSES)))
            .findFirst();

    /** What a command's folder begins with, if this runner may make any. */
    static Optional<String> prefix() {
        return PARENT.map(parent -> parent + "/croniq-");
    }

    static Optional<Cgroup> of(String executionId) {
        return prefix().map(prefix -> new Cgroup(Path.of(prefix + RunnerFolder.fileName(executionId))));
    }

    /** Where this fails, the command's processes are found in the other ways. */
    void create(long leader) {
        try {
            Files.createDirectory(folder);
            move(leader, folder);
        } catch (IOException refused) {
            remove();
        }
    }

    List<ProcessHandle> members() {
        return Host.read(folder.resolve(PROCESSES).toString()).stream()
                .flatMap(String::lines)
                .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream())
                .toList();
    }

    /** Daemons that the command has left go on, in the runner's cgroup. */
    void remove() {
        // One may fork meanwhile, and on a busy host a process that has ended takes a moment to leave.
        for (int tries = 0; tries < 10 && Files.exists(folder); tries++) {
            try {
                for (ProcessHandle daemon : members()) {
                    move(daemon.pid(), folder.resolve(".."));
                }
                Files.delete(folder);
            } catch (IOException busy) {
                // The interrupt that stopped the command would cut the pause short.
                Thread.interrupted();
                LockSupport.parkNanos(1_000_000L << tries);
            }
        }
    }

    private static void move(long pid, Path cgroup) throws IOException {
        // A channel would be closed by the interrupt that stops a command.
        try (var processes = new FileOutputStream(cgroup.resolve(PROCESSES).toFile())) {
            processes.write(String.valueOf(pid).getBytes(StandardCharsets.US_ASCII));
        }
    }
}
