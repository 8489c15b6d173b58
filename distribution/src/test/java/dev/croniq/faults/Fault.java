package dev.croniq.faults;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What can go wrong in a cluster, with how often the long run chooses it. */
enum Fault {
    KILL_LEADER(20),
    STOP_LEADER(12),
    FREEZE_LEADER(4),
    FREEZE_LEADER_IN_COMMIT(4),
    KILL_STANDBY(6),
    CUT_DATABASE_LINK(10),
    STALL_DATABASE_LINK(4),
    FORGET_DATABASE_LINKS(4),
    FORGET_DATABASE_LINKS_IN_COMMIT(4),
    CUT_RUNNER_LINK(10),
    STALL_RUNNER_LINK(5),
    RESTART_DATABASE(8),
    DATABASE_OUTAGE(0),
    KILL_RUNNER(10),
    RESTART_RUNNER(8),
    RESTART_SHELL_RUNNER(10),
    RESTART_SHELL_RUNNER_AND_KILL_LEADER(4),
    FREEZE_RUNNER(6),
    FREEZE_RUNNER_PAST_LEASE(1);

    private final int weight;

    Fault(int weight) {
        this.weight = weight;
    }

    /** Each kind once, and the rest by weight, all in a random order. */
    static List<Fault> choose(int count, Random random) {
        List<Fault> urn = Stream.of(values())
                .flatMap(fault -> Collections.nCopies(fault.weight, fault).stream())
                .toList();
        List<Fault> chosen = Stream.concat(
                        Stream.of(values()), Stream.generate(() -> urn.get(random.nextInt(urn.size()))))
                .limit(count)
                .collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(chosen, random);
        return chosen;
    }
}
