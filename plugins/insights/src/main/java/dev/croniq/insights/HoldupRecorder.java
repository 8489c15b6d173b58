package dev.croniq.insights;

import dev.croniq.feature.reports.Maintenance;
import dev.croniq.feature.reports.Obstacle;
import dev.croniq.feature.turns.JobView;
import dev.croniq.feature.turns.Participant;
import dev.croniq.feature.turns.Turn;
import dev.croniq.plugin.model.Renames;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.pf4j.Extension;

/**
 * Writes down what work waits for, while that can still be seen, so that a late start is explained by facts. It looks
 * every few seconds, and only at jobs that have waited that long, so an ordinary fire costs nothing.
 */
public final class HoldupRecorder implements Participant {
    @Extension
    public static final class Factory implements Participant.Factory {
        @Override
        public Set<String> documentKinds() {
            return Set.of(KIND);
        }

        @Override
        public Participant create(Turn turn, Saved saved) {
            return new HoldupRecorder(turn, saved);
        }
    }

    private static final String KIND = "holdup";

    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(5);
    private static final Duration STANDSTILL = Duration.ofSeconds(20);
    private static final Duration KEPT = Duration.ofDays(90);

    /** Bounds the time that a look takes from the scheduler. */
    private static final int MOST_WAITING_JOBS = 1_000;

    private static final int MOST_FOR_A_JOB = 100;
    private static final int MOST_IN_ALL = 20_000;

    private static final class Entry {
        final String id;
        Holdup seen;
        Holdup stored;

        Entry(String id, Holdup holdup) {
            this.id = id;
            seen = holdup;
            stored = holdup;
        }
    }

    private final Turn turn;

    /** By job, oldest first. */
    private final Map<String, Deque<Entry>> kept = new HashMap<>();

    /** Those that held at the last look, by job. */
    private Map<String, Entry> open = new HashMap<>();

    private Instant lookedAt;
    private Instant nextLook;

    HoldupRecorder(Turn turn, Saved saved) {
        this.turn = turn;
        Map<String, Holdup> byAge = new TreeMap<>();
        saved.each(KIND, Holdup.class, byAge::put);
        byAge.forEach((id, holdup) -> entriesOf(holdup.jobKey()).add(new Entry(id, holdup)));

        lookedAt = turn.now();
        nextLook = lookedAt;
        add(new Holdup(Holdup.ALL, "", null, lookedAt, lookedAt));
    }

    /** The job's and the server's, oldest first. */
    List<Holdup> of(String jobKey) {
        return Stream.of(Holdup.ALL, jobKey)
                .flatMap(key -> kept.getOrDefault(key, new ArrayDeque<>()).stream())
                .map(entry -> entry.seen)
                .sorted(Comparator.comparing(Holdup::from))
                .toList();
    }

    @Override
    public void rename(Renames renames) {
        renames.keys().forEach((from, to) -> {
            open.remove(from);
            for (Entry entry : entriesOf(from)) {
                entry.seen = entry.seen.of(to);
                entriesOf(to).add(entry);
                save(entry);
            }
            kept.remove(from);
        });
    }

    /** By the wall clock, whose jumps it has to notice. The scheduler asks at least once a second. */
    @Override
    public long wakeAt() {
        return turn.now().isBefore(nextLook) && !turn.now().isBefore(lookedAt) ? Long.MAX_VALUE : turn.monotonic();
    }

    @Override
    public void wake() {
        Instant now = turn.now();
        if (now.isAfter(lookedAt.plus(STANDSTILL))) {
            add(new Holdup(Holdup.ALL, "", "the server stood still, or its clock jumped ahead", lookedAt, now));
        }
        Map<String, Entry> earlier = open;
        open = new HashMap<>();
        for (Holdup holdup : present(now)) {
            Entry entry = earlier.get(holdup.jobKey());
            if (entry != null
                    && entry.seen.runs().equals(holdup.runs())
                    && Objects.equals(entry.seen.reason(), holdup.reason())
                    && now.isAfter(lookedAt)) {
                earlier.remove(holdup.jobKey());
                extend(entry, now);
            } else {
                entry = add(holdup);
            }
            open.put(holdup.jobKey(), entry);
        }
        earlier.values().stream()
                .filter(ended -> !ended.seen.equals(ended.stored))
                .forEach(this::save);
        forgetOldest(now.minus(KEPT));
        lookedAt = now;
        nextLook = now.plus(BETWEEN_LOOKS);
    }

    private List<Holdup> present(Instant now) {
        Maintenance maintenance = turn.scheduler().maintenance();
        if (maintenance.activeSince(now) != null) {
            String note = maintenance.note() == null ? "" : " (" + maintenance.note() + ")";
            return List.of(new Holdup(Holdup.ALL, "", "maintenance" + note, now, now));
        }
        long dueBy = now.minus(BETWEEN_LOOKS).toEpochMilli();
        return turn.jobs().stream()
                .filter(JobView::hasDue)
                .map(JobView::longestWaiting)
                .filter(Objects::nonNull)
                .filter(run -> run.dueSinceMillis() <= dueBy)
                .limit(MOST_WAITING_JOBS)
                .flatMap(run -> turn.obstacle(run).stream()
                        .map(obstacle -> new Holdup(
                                run.job().key(),
                                Holdup.runsLike(run.execution(), obstacle.cause() == Obstacle.Cause.JOB_LIMIT),
                                obstacle.sentence(),
                                now,
                                now)))
                .toList();
    }

    /** It is stored again each time that it has grown by a tenth, so a long wait takes few writes. */
    private void extend(Entry entry, Instant now) {
        entry.seen = entry.seen.until(now);
        Duration stored = Duration.between(entry.stored.from(), entry.stored.to());
        if (now.isAfter(entry.stored.to().plus(stored.dividedBy(10)))) {
            save(entry);
        }
    }

    private Entry add(Holdup holdup) {
        Entry entry = new Entry(turn.newId().toString(), holdup);
        entriesOf(holdup.jobKey()).add(entry);
        save(entry);
        return entry;
    }

    private void save(Entry entry) {
        entry.stored = entry.seen;
        turn.save(KIND, entry.id, entry.seen);
    }

    /** Jobs share the room evenly. */
    private void forgetOldest(Instant horizon) {
        int share = Math.max(1, Math.min(MOST_FOR_A_JOB, MOST_IN_ALL / Math.max(1, kept.size())));
        kept.forEach((key, entries) -> {
            while (entries.size() > (key.equals(Holdup.ALL) ? MOST_FOR_A_JOB : share)
                    || (!entries.isEmpty() && entries.getFirst().seen.to().isBefore(horizon))) {
                Entry oldest = entries.removeFirst();
                open.remove(key, oldest);
                turn.remove(KIND, oldest.id);
            }
        });
        kept.values().removeIf(Deque::isEmpty);
    }

    private Deque<Entry> entriesOf(String jobKey) {
        return kept.computeIfAbsent(jobKey, key -> new ArrayDeque<>());
    }
}
