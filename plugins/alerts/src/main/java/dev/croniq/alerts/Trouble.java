package dev.croniq.alerts;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.croniq.plugin.alert.Alert;
import dev.croniq.plugin.model.AlertRule;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What is remembered about one subject between alerts. It is stored, so that no restart repeats or forgets one. */
final class Trouble {
    /** Final failures since the last success. */
    @JsonProperty
    int failures;

    /** The earliest planned time that was left out, if nothing has started since. */
    @JsonProperty
    @Nullable
    Instant owedSince;

    /** Channels that have heard of trouble, and not yet of its end. */
    @JsonProperty
    Set<String> told = new TreeSet<>();

    @JsonProperty
    Map<Alert.Kind, Map<String, Mark>> marks = new EnumMap<>(Alert.Kind.class);

    /** How one rule stands to one kind of this subject's trouble. */
    static final class Mark {
        @JsonProperty
        Phase phase = Phase.CLEAR;

        @JsonProperty
        @Nullable
        Instant sentAt;

        /** The execution that the last alert was about. */
        @JsonProperty
        @Nullable
        UUID executionId;
    }

    enum Phase {
        CLEAR,
        /** An alert was held back. It goes out if the trouble outlasts what holds it. */
        HELD,
        TOLD
    }

    Mark mark(Alert.Kind kind, AlertRule rule) {
        return marks.computeIfAbsent(kind, absent -> new TreeMap<>()).computeIfAbsent(rule.name(), name -> new Mark());
    }

    boolean lasts(Alert.Kind kind) {
        return marks.getOrDefault(kind, Map.of()).values().stream().anyMatch(mark -> mark.phase != Phase.CLEAR);
    }
}
