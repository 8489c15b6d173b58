package dev.croniq.feature.code;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The live copies of one application, and which of its versions is the newer. */
final class Copies {
    private static final int REMEMBERED_VERSIONS = 100;

    /** @param versions in the order in which they first came */
    record Stored(List<String> versions, List<Start> copies) {}

    record Start(String runnerId, String version, Instant since) {}

    static final class Copy {
        final Start start;
        /** On the monotonic clock. Like a lease, it begins afresh with each term. */
        long heardAt;

        /** Null until it is heard in this term. */
        @Nullable
        Declaration code;

        /** The number of changes at which it last had nothing to do. */
        long settledAt = -1;

        private Copy(Start start, long now) {
            this.start = start;
            this.heardAt = now;
        }

        boolean mayDeclare(String key) {
            return code == null || code.keys().contains(key);
        }
    }

    private final List<String> versions;
    private final Map<String, Copy> byRunner = new TreeMap<>();

    Copies(Stored stored, long now) {
        versions = new ArrayList<>(stored.versions());
        stored.copies().forEach(start -> byRunner.put(start.runnerId(), new Copy(start, now)));
    }

    Stored stored() {
        return new Stored(
                List.copyOf(versions), all().stream().map(copy -> copy.start).toList());
    }

    Collection<Copy> all() {
        return byRunner.values();
    }

    /** Null if that runner is not known with that version. */
    @Nullable
    Copy find(Declaration code) {
        Copy copy = byRunner.get(code.runnerId());
        return copy != null && copy.start.version().equals(code.version()) ? copy : null;
    }

    Copy join(Declaration code, Instant since, long now) {
        Copy copy = new Copy(new Start(code.runnerId(), code.version(), since), now);
        byRunner.put(code.runnerId(), copy);
        if (!versions.contains(code.version())) {
            versions.add(code.version());
        }
        if (versions.size() > REMEMBERED_VERSIONS) {
            versions.stream()
                    .filter(version -> all().stream()
                            .noneMatch(live -> live.start.version().equals(version)))
                    .findFirst()
                    .ifPresent(versions::remove);
        }
        return copy;
    }

    List<Copy> newerThan(Copy copy) {
        int age = versions.indexOf(copy.start.version());
        return all().stream()
                .filter(other -> versions.indexOf(other.start.version()) > age)
                .toList();
    }

    /** Going only by those that have been heard. */
    boolean declare(String key) {
        return all().stream().anyMatch(copy -> copy.code != null && copy.mayDeclare(key));
    }

    boolean mayDeclare(String key) {
        return all().stream().anyMatch(copy -> copy.mayDeclare(key));
    }

    boolean handle(String key) {
        return all().stream()
                .anyMatch(copy -> copy.code != null && copy.code.handles().contains(key));
    }
}
