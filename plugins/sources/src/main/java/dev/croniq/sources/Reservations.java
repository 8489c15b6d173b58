package dev.croniq.sources;

import dev.croniq.feature.turns.Participant;
import dev.croniq.feature.turns.Turn;
import dev.croniq.plugin.OperationException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * The names that a reload is about to give to the server's own file. A reload takes effect outside the scheduler's turn,
 * and on another node even later, so it takes its names first. They are stored, since the leader may change meanwhile.
 */
final class Reservations {

    static final String KIND = "source-reservation";

    private static final String ID = "server";

    /** So that a reload which then fails does not keep them. */
    private static final Duration LASTS = Duration.ofMinutes(1);

    record Stored(Map<String, Instant> until) {}

    private final Turn turn;
    private final Map<String, Instant> until = new HashMap<>();

    Reservations(Turn turn, Participant.Saved saved) {
        this.turn = turn;
        saved.each(KIND, Stored.class, (id, stored) -> until.putAll(stored.until()));
    }

    /** @param inForce the names that the server's file has now, which need no reservation */
    void take(Set<String> names, Set<String> inForce) {
        Map<String, Instant> before = Map.copyOf(until);
        until.values().removeIf(end -> !end.isAfter(turn.now()));
        names.forEach(name -> until.put(name, turn.now().plus(LASTS)));
        until.keySet().removeIf(inForce::contains);
        if (until.equals(before)) {
            return;
        }
        if (until.isEmpty()) {
            turn.remove(KIND, ID);
        } else {
            turn.save(KIND, ID, new Stored(Map.copyOf(until)));
        }
    }

    void requireFree(Collection<String> names) {
        for (String name : names) {
            if (until.getOrDefault(name, Instant.MIN).isAfter(turn.now())) {
                throw OperationException.conflict(
                        "source_clash",
                        Names.belongs(name, ID) + ", which is just being reloaded; nothing was applied");
            }
        }
    }
}
