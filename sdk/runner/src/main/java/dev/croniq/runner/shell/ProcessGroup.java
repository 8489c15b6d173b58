package dev.croniq.runner.shell;

import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Everything that one command started: its session, which also holds the groups that tools such as {@code timeout}
 * make, all descendants, and what is in its cgroup or has its execution id in the environment, as a daemon does that has
 * left the session. Without /proc, as on macOS, only descendants can be found.
 */
final class ProcessGroup {
    private static final Logger LOG = LoggerFactory.getLogger(ProcessGroup.class);
    private static final long CHECK_NANOS = 50_000_000;
    private static final Duration KILL_WAIT = Duration.ofSeconds(1);

    /** Fields of /proc/PID/stat, counted from the one after the program's name. */
    private static final int STATE = 0;

    private static final int SESSION = 3;
    private static final int START_TIME = 19;

    private static final String NO_SESSION = "none";

    private final String session;
    private final @Nullable String executionId;

    /** Remembered, because a child can no longer be traced once its parent is dead. */
    private final Set<ProcessHandle> known = new LinkedHashSet<>();

    /** Processes that have been looked at, since reading an environment is dear. */
    private final Set<ProcessHandle> strangers = new HashSet<>();

    private ProcessGroup(String session, @Nullable String executionId, List<ProcessHandle> members) {
        this.session = session;
        this.executionId = executionId;
        known.addAll(members);
    }

    static ProcessGroup of(ProcessHandle leader, @Nullable String executionId) {
        return new ProcessGroup(String.valueOf(leader.pid()), executionId, List.of(leader));
    }

    /** What is left of an earlier runner's command. Process ids are reused, so the id alone proves nothing. */
    static ProcessGroup leftBehind(long pid, String birth, String executionId) {
        Optional<ProcessHandle> leader =
                ProcessHandle.of(pid).filter(process -> birth(process).equals(birth));
        if (leader.isPresent()) {
            return of(leader.get(), executionId);
        }
        var marked = new ProcessGroup(NO_SESSION, executionId, List.of());
        String session = String.valueOf(pid);
        boolean ours =
                marked.alive().stream().anyMatch(member -> stat(member, SESSION).equals(session));
        return ours ? new ProcessGroup(session, executionId, List.of()) : marked;
    }

    /** Tells a process from any other that has had its id. On Linux it does not depend on the wall clock. */
    static String birth(ProcessHandle process) {
        return Host.HAS_PROC
                ? Host.BOOT_ID + "/" + stat(process, START_TIME)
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

    List<ProcessHandle> alive() {
        known.removeIf(process -> !process.isAlive());
        if (executionId != null) {
            Cgroup.of(executionId).ifPresent(cgroup -> known.addAll(cgroup.members()));
        }
        List<ProcessHandle> all = ProcessHandle.allProcesses().toList();
        strangers.retainAll(new HashSet<>(all));
        for (ProcessHandle process : all) {
            if (!known.contains(process) && !strangers.contains(process)) {
                (stat(process, SESSION).equals(session) || isMarked(process) ? known : strangers).add(process);
            }
        }
        for (boolean grew = true; grew; ) {
            grew = false;
            for (ProcessHandle process : all) {
                if (!known.contains(process)
                        && process.parent().filter(known::contains).isPresent()) {
                    grew |= known.add(process);
                }
            }
        }
        // In a container without an init, nothing reaps orphans, and they stay as zombies.
        return known.stream()
                .filter(process -> process.isAlive() && !stat(process, STATE).equals("Z"))
                .toList();
    }

    private boolean isMarked(ProcessHandle process) {
        return executionId != null
                && Host.read("/proc/" + process.pid() + "/environ")
                        .orElse("")
                        .contains("CRONIQ_EXECUTION_ID=" + executionId);
    }

    private static String stat(ProcessHandle process, int field) {
        return Host.read("/proc/" + process.pid() + "/stat")
                .map(line -> line.substring(line.lastIndexOf(')') + 1).strip().split(" ", field + 2))
                .filter(fields -> fields.length > field)
                .map(fields -> fields[field])
                .orElse("");
    }
}
