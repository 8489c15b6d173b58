package dev.croniq.runner.shell;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Everything that one command started: its session, which also holds the groups that tools such as {@code timeout}
 * make, and all descendants. Without /proc, as on macOS, only descendants can be found.
 */
final class ProcessGroup {
    private static final Logger LOG = LoggerFactory.getLogger(ProcessGroup.class);
    private static final long CHECK_NANOS = 50_000_000;
    private static final Duration KILL_WAIT = Duration.ofSeconds(1);

    /** Fields of /proc/PID/stat, counted from the one after the program's name. */
    private static final int STATE = 0;

    private static final int SESSION = 3;
    private static final int START_TIME = 19;

    private final String session;

    /** Remembered, because a child can no longer be traced once its parent is dead. */
    private final Set<ProcessHandle> known = new LinkedHashSet<>();

    private ProcessGroup(long session, List<ProcessHandle> members) {
        this.session = String.valueOf(session);
        known.addAll(members);
    }

    static ProcessGroup of(ProcessHandle leader) {
        return new ProcessGroup(leader.pid(), List.of(leader));
    }

    /** What is left of an earlier runner's command. Process ids are reused, so the id alone proves nothing. */
    static Optional<ProcessGroup> leftBehind(long pid, String birth, String executionId) {
        Optional<ProcessHandle> leader =
                ProcessHandle.of(pid).filter(process -> birth(process).equals(birth));
        if (leader.isPresent()) {
            return leader.map(ProcessGroup::of);
        }
        var group = new ProcessGroup(pid, List.of());
        String variable = "CRONIQ_EXECUTION_ID=" + executionId;
        boolean ours = group.alive().stream()
                .anyMatch(member -> Host.read("/proc/" + member.pid() + "/environ")
                        .orElse("")
                        .contains(variable));
        return ours ? Optional.of(group) : Optional.empty();
    }

    /** Tells a process from any other that has had its id. On Linux it does not depend on the wall clock. */
    static String birth(ProcessHandle process) {
        return Host.HAS_PROC
                ? Host.bootId() + "/" + stat(process, START_TIME)
                : process.info().startInstant().map(Instant::toString).orElse("unknown");
    }

    /** Sends TERM, and KILL to what is left after the grace. Returns when all are gone. */
    void end(Duration grace, Runnable meanwhile) {
        alive().forEach(ProcessHandle::destroy);
        long start = System.nanoTime();
        for (List<ProcessHandle> left = alive(); !left.isEmpty(); left = alive()) {
            Duration waited = Duration.ofNanos(System.nanoTime() - start);
            if (waited.compareTo(grace) >= 0) {
                left.forEach(ProcessHandle::destroyForcibly);
            }
            if (waited.compareTo(grace.plus(KILL_WAIT)) > 0) {
                LOG.warn("These processes have not ended after KILL: {}", left);
                return;
            }
            meanwhile.run();
            // The interrupt that asked for this would cut every pause short.
            Thread.interrupted();
            LockSupport.parkNanos(CHECK_NANOS);
        }
    }

    private List<ProcessHandle> alive() {
        known.removeIf(process -> !process.isAlive());
        List<ProcessHandle> all = ProcessHandle.allProcesses().toList();
        for (boolean grew = true; grew; ) {
            grew = false;
            for (ProcessHandle process : all) {
                if (!known.contains(process)
                        && (stat(process, SESSION).equals(session)
                                || process.parent().filter(known::contains).isPresent())) {
                    grew |= known.add(process);
                }
            }
        }
        // In a container without an init, nothing reaps orphans, and they stay as zombies.
        return known.stream()
                .filter(process -> process.isAlive() && !stat(process, STATE).equals("Z"))
                .toList();
    }

    private static String stat(ProcessHandle process, int field) {
        return Host.read("/proc/" + process.pid() + "/stat")
                .map(line -> line.substring(line.lastIndexOf(')') + 1).strip().split(" ", field + 2))
                .filter(fields -> fields.length > field)
                .map(fields -> fields[field])
                .orElse("");
    }
}
