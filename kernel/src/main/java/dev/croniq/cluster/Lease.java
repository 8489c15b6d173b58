package dev.croniq.cluster;

import dev.croniq.plugin.Json;
import dev.croniq.plugin.store.Membership;
import java.time.Duration;
import java.util.Optional;

/** The times of an election, and how they judge a roll. docs/cluster.md gives the reasons. */
final class Lease {
    static final Duration LOOK_EVERY = Duration.ofMillis(200);
    static final Duration REPORT_EVERY = Duration.ofSeconds(1);

    /** On the store's clock. Long enough for a pause to collect garbage, or a machine that is very busy. */
    static final Duration LENGTH = Duration.ofSeconds(7);

    /** On the leader's monotonic clock, so that it has stopped before another begins. */
    static final Duration STEP_DOWN = Duration.ofSeconds(6);

    /** A node whose connection has closed is dead or knows of it, so there is no need to wait out its lease. */
    static final Duration DISCONNECTED = Duration.ofMillis(1500);

    private Lease() {}

    static boolean isAlive(Membership.Member member) {
        return member.silence().compareTo(member.connected() ? LENGTH : DISCONNECTED) < 0;
    }

    static Report reportOf(Membership.Member member) {
        return Json.read(member.details(), Report.class);
    }

    static Optional<Membership.Member> leader(Membership.Roll roll) {
        return roll.members().stream()
                .filter(member -> member.id().equals(roll.leaderId())
                        && isAlive(member)
                        && reportOf(member).claim() == roll.term())
                .findAny();
    }
}
