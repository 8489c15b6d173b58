package dev.croniq.alerts;

import static java.util.Objects.requireNonNull;

import dev.croniq.alerts.Trouble.Mark;
import dev.croniq.alerts.Trouble.Phase;
import dev.croniq.feature.turns.Participant;
import dev.croniq.feature.turns.Turn;
import dev.croniq.plugin.alert.Alert;
import dev.croniq.plugin.model.AlertDelivery;
import dev.croniq.plugin.model.AlertDelivery.State;
import dev.croniq.plugin.model.AlertRule;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decides whether an alert that a rule calls for goes out, and remembers who has been told what. */
final class Troubles {
    static final String KIND = "alert-trouble";

    private final Turn turn;
    private final Outbox outbox;
    private final Silences silences;
    private final Map<String, Trouble> troubles = new HashMap<>();
    List<AlertRule> rules = List.of();

    Troubles(Turn turn, Participant.Saved saved, Outbox outbox, Silences silences) {
        this.turn = turn;
        this.outbox = outbox;
        this.silences = silences;
        saved.each(KIND, Trouble.class, troubles::put);
    }

    List<AlertRule> rules(Alert.Kind kind, Subject subject) {
        String jobKey = subject.jobKey();
        return rules.stream()
                .filter(rule -> jobKey == null ? rule.when().contains(kind) : rule.covers(kind, jobKey))
                .toList();
    }

    @Nullable
    Trouble find(Subject subject) {
        return troubles.get(subject.id());
    }

    /** The subject's record, which is stored as it stands at the next commit. */
    Trouble edit(Subject subject) {
        Trouble trouble = troubles.computeIfAbsent(subject.id(), id -> new Trouble());
        turn.save(KIND, subject.id(), trouble);
        return trouble;
    }

    /** For trouble that lasts: one alert, until {@link #clear} or {@link #end}. */
    void raiseOnce(AlertRule rule, Alert.Kind kind, Subject subject, Supplier<Alert> alert) {
        Trouble trouble = troubles.computeIfAbsent(subject.id(), id -> new Trouble());
        Mark mark = trouble.mark(kind, rule);
        boolean known = mark.phase == Phase.TOLD
                || (rule.origin() == AlertRule.Origin.DEFAULT && trouble.told.containsAll(rule.channels()))
                || (mark.phase == Phase.HELD && silences.verdict(rule, subject.jobKey(), mark.sentAt) != State.PENDING);
        if (!known) {
            raise(rule, subject, alert.get());
        }
    }

    void raise(AlertRule rule, Subject subject, Alert alert) {
        Trouble trouble = edit(subject);
        Mark mark = trouble.mark(alert.kind(), rule);
        State state = silences.verdict(rule, subject.jobKey(), mark.sentAt);
        mark.phase = state == State.PENDING ? Phase.TOLD : Phase.HELD;
        mark.executionId = alert.executionId();
        if (state == State.PENDING) {
            mark.sentAt = turn.now();
            if (alert.kind().isTrouble() && rule.origin() != AlertRule.Origin.HOOK) {
                trouble.told.addAll(rule.channels());
            }
        } else if (state == State.ACKNOWLEDGED) {
            silences.countSuppressed(requireNonNull(subject.jobKey()));
        }
        rule.channels().forEach(channel -> send(rule, channel, subject, alert, state));
    }

    /** This kind of trouble is over as far as the rule goes, so its next bout is news. */
    void clear(AlertRule rule, Alert.Kind kind, Subject subject) {
        Trouble trouble = find(subject);
        if (trouble != null && trouble.lasts(kind) && trouble.mark(kind, rule).phase != Phase.CLEAR) {
            edit(subject).mark(kind, rule).phase = Phase.CLEAR;
        }
    }

    void clear(Alert.Kind kind, Subject subject) {
        Trouble trouble = find(subject);
        if (trouble != null && trouble.lasts(kind)) {
            requireNonNull(edit(subject).marks.get(kind)).values().forEach(mark -> mark.phase = Phase.CLEAR);
        }
    }

    /**
     * Tells of the end of the trouble, on those channels of the rules that heard of it. No throttle applies, or an
     * incident would stay open. A channel that is snoozed is told at a later call.
     */
    void end(List<AlertRule> endRules, Subject subject, Supplier<Alert> alert) {
        Trouble trouble = find(subject);
        if (trouble == null || trouble.told.isEmpty()) {
            return;
        }
        Set<String> untold = new HashSet<>(trouble.told);
        Set<String> later = new HashSet<>();
        for (AlertRule rule : endRules) {
            if (silences.verdict(rule, subject.jobKey(), null) != State.PENDING) {
                later.addAll(rule.channels());
                continue;
            }
            for (String channel : rule.channels()) {
                if (untold.remove(channel)) {
                    send(rule, channel, subject, alert.get(), State.PENDING);
                }
            }
        }
        untold.retainAll(later);
        if (trouble.told.retainAll(untold)) {
            edit(subject);
        }
    }

    /** Forgets subjects and rules that are gone. */
    void prune(Supplier<Set<String>> liveSubjects) {

        if (troubles.isEmpty()) {
            return;
        }
        Set<String> live = rules.isEmpty() ? Set.of() : liveSubjects.get();
        Set<String> names = rules.stream().map(AlertRule::name).collect(Collectors.toSet());
        Map.copyOf(troubles).forEach((id, trouble) -> {
            if (!live.contains(id)) {
                troubles.remove(id);
                turn.remove(KIND, id);
            }
            trouble.marks.values().forEach(byRule -> byRule.keySet().retainAll(names));
        });
    }

    private void send(AlertRule rule, String channel, Subject subject, Alert alert, State state) {
        outbox.put(AlertDelivery.of(
                alert.with()
                        .id(turn.newId())
                        .rule(rule.name())
                        .subject(subject.id())
                        .build(),
                channel,
                state));
    }
}
