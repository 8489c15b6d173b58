package dev.croniq.alerts;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import dev.croniq.plugin.alert.Alert;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is remembered about one subject between alerts. It is stored, so that no restart repeats or forgets one. */
@JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
final class Trouble {
    /** Final failures since the last success. */
    int failures;

    /** The earliest planned time that was left out, if nothing has started since. */
    @Nullable
    Instant owedSince;

    /** The last of those failures. */
    @Nullable
    Instant failedAt;

    /** The planned time of the last of them, leaving aside backfills for earlier times. */
    @Nullable
    Instant failedFor;

    /** When a fire was last dropped, until a run that came after it has ended. */
    @Nullable
    Instant droppedAt;

    /** Since when the subject has been away, as a retired job is. */
    @Nullable
    Instant goneSince;

    /** What the subject was called before its job was renamed. An incident that was opened under it must close under it. */
    @Nullable
    String formerSubject;

    /** Channels that have heard of trouble or have an alert on its way, and are owed word of its end. */
    Set<String> told = new TreeSet<>();

    /** Channels to which the last news that arrived was of trouble. */
    Set<String> heard = new TreeSet<>();

    Map<Alert.Kind, Map<String, Mark>> marks = new EnumMap<>(Alert.Kind.class);

    /** How one rule stands to one kind of this subject's trouble. */
    @JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
    static final class Mark {
        Phase phase = Phase.CLEAR;

        @Nullable
        Instant sentAt;

        /** The execution that the last alert was about. */
        @Nullable
        UUID executionId;

        /** The channels that the last alert never reached, and when it was given up. */
        Map<String, Instant> missed = new TreeMap<>();
    }

    enum Phase {
        CLEAR,
        /** An alert was held back. It goes out if the trouble outlasts what holds it. */
        HELD,
        TOLD
    }

    Mark mark(Alert.Kind kind, String rule) {
        return marks.computeIfAbsent(kind, absent -> new TreeMap<>()).computeIfAbsent(rule, name -> new Mark());
    }

    /** Whether the last failure is known to lie before that time. */
    boolean failedOnlyBefore(Instant time) {
        return Stream.concat(
                        Stream.ofNullable(failedAt),
                        marks.getOrDefault(Alert.Kind.JOB_FAILED, Map.of()).values().stream()
                                .flatMap(mark -> Stream.ofNullable(mark.sentAt)))
                .max(Comparator.naturalOrder())
                .filter(time::isAfter)
                .isPresent();
    }

    boolean lasts(Alert.Kind kind) {
        return marks.getOrDefault(kind, Map.of()).values().stream().anyMatch(mark -> mark.phase != Phase.CLEAR);
    }
}
