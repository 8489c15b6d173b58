package dev.croniq.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.plugin.OperationException;
import dev.croniq.product.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

class FaultsIT {
    private static final List<Fault> SHORT_RUN = List.of(
            Fault.KILL_LEADER,
            Fault.CUT_RUNNER_LINK,
            Fault.FREEZE_LEADER_IN_COMMIT,
            Fault.KILL_RUNNER,
            Fault.RESTART_SHELL_RUNNER,
            Fault.STOP_LEADER,
            Fault.CUT_DATABASE_LINK,
            Fault.FORGET_DATABASE_LINKS_IN_COMMIT,
            Fault.FREEZE_RUNNER,
            Fault.RESTART_DATABASE);

    /** The logs and diaries of a run that fails are kept. */
    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    @Test
    void aClusterLosesAndDoublesNothing() throws Exception {
        long seed = Long.getLong("faults.seed", 1);
        Integer count = Integer.getInteger("faults.count");
        Random random = new Random(seed);
        System.out.printf("Seed %d, in %s%n", seed, folder);
        try (Rig rig = Rig.cluster(folder, Integer.getInteger("faults.pooled", 2))) {
            rig.start();
            Saboteur saboteur = new Saboteur(rig, random);
            for (Fault fault : count == null ? SHORT_RUN : Fault.choose(count, random)) {
                saboteur.cause(fault);
            }
            System.out.println(saboteur.timings());
            System.out.println(rig.check());
        }
    }

    @Test
    void sqliteOutlivesAFullDiskAndAKill() throws IOException {
        try (Rig rig = Rig.single(folder)) {
            rig.start();
            Machine server = rig.leader();

            // As on a full disk, every write fails; unlike a small file system, this needs no root.
            limitFileSize(server, "1");
            Program.patiently().until(() -> server.role().isEmpty());
            assertThatThrownBy(() -> server.product.api().post("/v1/trigger", Map.of("job_key", Load.TRIGGERED)))
                    .isInstanceOfSatisfying(
                            OperationException.class,
                            refusal -> assertThat(refusal.code()).isEqualTo("unavailable"));
            limitFileSize(server, "unlimited");
            rig.awaitHealth();

            server.program.kill();
            server.start();
            rig.awaitHealth();
            // The checker counts whole seconds, and a quick machine gets here within two.
            rig.awaitRunAfter(System.currentTimeMillis() + 2000);
            System.out.println(rig.check());
        }
    }

    private static void limitFileSize(Machine server, String bytes) throws IOException {
        Process prlimit = new ProcessBuilder(
                        "prlimit", "--pid=" + server.program.process().pid(), "--fsize=" + bytes + ":")
                .inheritIO()
                .start();
        assertThat(prlimit.onExit().join().exitValue()).isZero();
    }
}
