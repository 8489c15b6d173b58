package dev.croniq.runner.shell;

import dev.croniq.runner.JobFailure;
import dev.croniq.runner.common.Sizes;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Watches the memory of all of a command's processes. The kernel's own limits will not do: {@code ulimit} counts each
 * process alone, and what it only reserves; a cgroup's controller would keep systemd from restarting the runner.
 */
final class MemoryLimit {
    private static final long CHECK_NANOS = 100_000_000;

    private final String written;
    private final long bytes;
    private long checkedAt = System.nanoTime();
    private boolean exceeded;

    MemoryLimit(String written) {
        if (!Host.HAS_PROC) {
            throw new JobFailure("cannot start the command: a memory_limit needs /proc, which this host lacks");
        }
        this.written = written;
        this.bytes = Sizes.parse(written);
    }

    /** Whether it is exceeded. May be called at any rate. */
    boolean check(Supplier<List<ProcessHandle>> processes) {
        if (!exceeded && System.nanoTime() - checkedAt >= CHECK_NANOS) {
            checkedAt = System.nanoTime();
            List<ProcessHandle> all = processes.get();
            // The first sum is cheap, but counts pages that processes share once for each of them.
            exceeded = all.stream().mapToLong(MemoryLimit::resident).sum() > bytes
                    && all.stream().mapToLong(MemoryLimit::share).sum() > bytes;
        }
        return exceeded;
    }

    boolean exceeded() {
        return exceeded;
    }

    JobFailure failure() {
        return new JobFailure("killed: it used more than its memory_limit of " + written);
    }

    private static long resident(ProcessHandle process) {
        return sum(process, "status", "RssAnon:", "RssShmem:", "VmSwap:").orElse(0L);
    }

    private static long share(ProcessHandle process) {
        return sum(process, "smaps_rollup", "Pss_Anon:", "Pss_Shmem:", "SwapPss:")
                .orElseGet(() -> resident(process));
    }

    /** Of lines such as {@code RssAnon: 96 kB}. Empty if the first is missing, as it is in older kernels. */
    private static Optional<Long> sum(ProcessHandle process, String file, String... names) {
        return Host.read("/proc/" + process.pid() + "/" + file)
                .filter(text -> text.contains(names[0]))
                .map(text -> text.lines()
                        .filter(line -> Stream.of(names).anyMatch(line::startsWith))
                        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) << 10)
                        .sum());
    }
}
