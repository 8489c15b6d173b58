package dev.croniq.alerts;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.croniq.alerts.Trouble.Mark;
import dev.croniq.alerts.Trouble.Phase;
import dev.croniq.feature.reports.JobReport;
import dev.croniq.feature.turns.Participant;
import dev.croniq.feature.turns.Turn;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.alert.Alert;
import dev.croniq.plugin.model.AlertDelivery;
import dev.croniq.plugin.model.AlertDelivery.State;
import dev.croniq.plugin.model.AlertRule;
import dev.croniq.plugin.model.Renames;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides whether an alert that a rule calls for goes out, and remembers who has been told what. */
final class Troubles {
    static final String KIND = "alert-trouble";

    /** Longer than a retired job is held. */
    private static final Duration KEPT_WHILE_GONE = Duration.ofDays(8);

    /** How often lasting trouble is offered again to a channel that has refused it, and shown no sign of life since. */
    private static final Duration OFFER_AGAIN = Duration.ofMinutes(30);

    private static final Trouble NONE = new Trouble();

    private final Turn turn;
    private final Outbox outbox;
    private final Silences silences;
    private final Map<String, Trouble> troubles = new HashMap<>();
    private final Map<Alert.Kind, List<AlertRule>> byKind = new EnumMap<>(Alert.Kind.class);
    List<AlertRule> rules = List.of();

    Troubles(Turn turn, Participant.Saved saved, Outbox outbox, Silences silences) {
        this.turn = turn;
        this.outbox = outbox;
        this.silences = silences;
        saved.each(KIND, Trouble.class, troubles::put);
    }

    /** Rules of one name share their marks, so for each kind they act as one. */
    void define(List<AlertRule> all) {
        rules = all;
        BinaryOperator<AlertRule> both =
                (one, other) -> one.withChannels(Stream.concat(one.channels().stream(), other.channels().stream())
                        .toList());
        for (Alert.Kind kind : Alert.Kind.values()) {
            Map<String, AlertRule> byName = new LinkedHashMap<>();
            all.stream()
                    .filter(rule -> rule.when().contains(kind))
                    .forEach(rule -> byName.merge(rule.name(), rule, both));
            byKind.put(kind, List.copyOf(byName.values()));
        }
    }

    void rename(Renames renames) {
        Map.copyOf(troubles)
                .forEach((id, trouble) -> Subject.renamed(id, renames).ifPresent(next -> {
                    troubles.remove(id);
                    turn.remove(KIND, id);
                    trouble.formerSubject =
                            trouble.told.isEmpty() ? null : requireNonNullElse(trouble.formerSubject, id);
                    troubles.put(next, trouble);
                    turn.save(KIND, next, trouble);
                }));
    }

    /** The id under which the alert's subject is kept today. */
    private String subjectOf(Alert alert) {
        return troubles.containsKey(alert.subject())
                ? alert.subject()
                : troubles.entrySet().stream()
                        .filter(kept -> alert.subject().equals(kept.getValue().formerSubject))
                        .map(Map.Entry::getKey)
                        .findAny()
                        .orElse(alert.subject());
    }

    /** With no rule, the trouble that is on record is still followed, since the rules may come back. */
    boolean isIdle() {
        return rules.isEmpty() && troubles.isEmpty();
    }

    List<AlertRule> rules(Alert.Kind kind, Subject subject) {
        String jobKey = subject.jobKey();
        return byKind.getOrDefault(kind, List.of()).stream()
                .filter(rule -> jobKey == null || rule.covers(kind, jobKey))
                .toList();
    }

    /** None if it has just been removed. */
    Optional<JobReport> job(String key) {
        try {
            return Optional.of(turn.scheduler().job(key));
        } catch (OperationException gone) {
            return Optional.empty();
        }
    }

    static AlertRule narrowed(AlertRule rule, Predicate<String> channels) {
        return rule.withChannels(rule.channels().stream().filter(channels).toList());
    }

    /** The subject's record, or an empty one that is shared and must stay so. */
    Trouble of(Subject subject) {
        return troubles.getOrDefault(subject.id(), NONE);
    }

    /** The subject's record, which is stored as it stands at the next commit. */
    Trouble edit(Subject subject) {
        Trouble trouble = troubles.computeIfAbsent(subject.id(), id -> new Trouble());
        turn.save(KIND, subject.id(), trouble);
        return trouble;
    }

    void raiseOnce(Alert.Kind kind, Subject subject, Predicate<AlertRule> which, Supplier<Alert> alert) {
        rules(kind, subject).stream().filter(which).forEach(rule -> raiseOnce(rule, kind, subject, alert));
    }

    /** For trouble that lasts: one alert that arrives, until {@link #clear} or {@link #end}. */
    void raiseOnce(AlertRule rule, Alert.Kind kind, Subject subject, Supplier<Alert> alert) {
        Mark mark = troubles.computeIfAbsent(subject.id(), id -> new Trouble()).mark(kind, rule.name());
        boolean told = mark.phase == Phase.TOLD;
        AlertRule owed = told ? narrowed(rule, channel -> isOwed(mark, kind, channel)) : rule;
        if (!owed.channels().isEmpty()
                && (mark.phase == Phase.CLEAR
                        || silences.verdict(rule, subject.jobKey(), told ? null : mark.sentAt) == State.PENDING)) {
            raise(owed, subject, alert.get());
        }
    }

    /** Each failure is a new chance. Other trouble is looked at every second, which would flood a broken channel. */
    private boolean isOwed(Mark mark, Alert.Kind kind, String channel) {
        Instant missedAt = mark.missed.get(channel);
        return missedAt != null
                && (kind == Alert.Kind.JOB_FAILED
                        || outbox.lastTried(channel)
                                .map(AlertDelivery::deliveredAt)
                                .filter(missedAt::isBefore)
                                .isPresent()
                        || Duration.between(missedAt, turn.now()).abs().compareTo(OFFER_AGAIN) >= 0);
    }

    void raise(AlertRule rule, Subject subject, Alert alert) {
        Trouble trouble = edit(subject);
        if (trouble.told.isEmpty()) {
            trouble.formerSubject = null;
        }
        Mark mark = trouble.mark(alert.kind(), rule.name());
        State state = silences.verdict(rule, subject.jobKey(), mark.sentAt);
        mark.phase = Phase.HELD;
        for (String channel : rule.channels()) {
            // An alert that never arrived throttles nothing.
            boolean goes = state == State.PENDING || (state == State.THROTTLED && mark.missed.containsKey(channel));
            if (goes) {
                mark.phase = Phase.TOLD;
                mark.missed.remove(channel);
                if (alert.kind().isTrouble() && rule.origin() != AlertRule.Origin.HOOK) {
                    trouble.told.add(channel);
                }
            }
            send(rule, channel, subject, alert, goes ? State.PENDING : state);
        }

        mark.executionId = alert.executionId();
        if (state == State.PENDING) {
            mark.sentAt = turn.now();
        } else if (state == State.ACKNOWLEDGED) {
            silences.countSuppressed(requireNonNull(subject.jobKey()));
        }
    }

    /** Takes in that a delivery has reached somebody, or has been given up without. */
    void settled(AlertDelivery delivery) {
        Alert alert = delivery.alert();
        Subject subject = new Subject(subjectOf(alert), alert.jobKey());
        String channel = delivery.channel();
        if (!troubles.containsKey(subject.id())
                || !(alert.kind().isTrouble() || alert.kind().isRecovery())) {
            return;
        }
        Trouble trouble = edit(subject);
        if (alert.kind().isRecovery()) {
            if (delivery.reachedAnyone()) {
                trouble.heard.remove(channel);
            }
            return;
        }
        Mark mark = trouble.mark(alert.kind(), alert.rule());
        Optional<AlertDelivery> next = outbox.waitingBehind(delivery);
        if (delivery.reachedAnyone()) {
            mark.missed.remove(channel);
            trouble.heard.add(channel);
            if (next.isEmpty()) {
                // One that was sent again by hand is owed its end too.
                trouble.told.add(channel);
            }
            return;
        }
        mark.missed.put(channel, turn.now());
        if (!trouble.heard.contains(channel)) {
            if (next.isEmpty()) {
                trouble.told.remove(channel);
            }
            next.filter(end -> end.alert().kind().isRecovery()).ifPresent(outbox::remove);
        }
    }

    /** Whether what the alert tells of still holds: its trouble lasts, or for a recovery, no other has begun. */
    boolean stillHolds(Alert alert) {
        Trouble trouble = troubles.getOrDefault(subjectOf(alert), NONE);
        return alert.kind().isRecovery()
                ? trouble.told.isEmpty()
                : !alert.kind().isTrouble() || trouble.lasts(alert.kind());
    }

    /** Word of old trouble opens an incident. Unless an end is still to be told, this closes it again. */
    void closeBehind(AlertDelivery old) {
        Alert alert = old.alert();
        if (alert.kind().isTrouble()
                && !troubles.getOrDefault(subjectOf(alert), NONE).told.contains(old.channel())
                && outbox.waitingBehind(old).isEmpty()) {
            Alert end = Alert.of(
                    turn.newId(),
                    alert.rule(),
                    endOf(alert.kind()),
                    alert.subject(),
                    "Over: " + alert.title(),
                    "this had ended before its alert was sent again",
                    turn.now());
            String jobKey = alert.jobKey();
            outbox.put(AlertDelivery.of(jobKey == null ? end : end.withJobKey(jobKey), old.channel(), State.PENDING));
        }
    }

    private static Alert.Kind endOf(Alert.Kind trouble) {
        return switch (trouble) {
            case MAINTENANCE_ACTIVE -> Alert.Kind.MAINTENANCE_ENDED;
            case RUNNER_LOST -> Alert.Kind.RUNNER_BACK;
            case STORE_DOWN -> Alert.Kind.STORE_BACK;
            case CHANNEL_BROKEN -> Alert.Kind.CHANNEL_BACK;
            default -> Alert.Kind.JOB_RECOVERED;
        };
    }

    /** This kind of trouble is over as far as those rules go, so its next bout is news. */
    void clear(Alert.Kind kind, Subject subject, Predicate<AlertRule> which) {
        if (of(subject).lasts(kind)) {
            rules(kind, subject).stream()
                    .filter(rule -> of(subject).mark(kind, rule.name()).phase != Phase.CLEAR && which.test(rule))
                    .forEach(rule -> edit(subject).mark(kind, rule.name()).phase = Phase.CLEAR);
        }
    }

    void clear(Alert.Kind kind, Subject subject) {
        if (of(subject).lasts(kind)) {
            requireNonNull(edit(subject).marks.get(kind)).values().forEach(mark -> mark.phase = Phase.CLEAR);
        }
    }

    /** For trouble whose own rules tell of its end. */
    void end(Alert.Kind kind, Subject subject, Supplier<Alert> alert) {
        clear(kind, subject);
        end(rules(kind, subject), subject, alert);
    }

    /**
     * Tells of the end of the trouble, on those channels of the rules that heard of it. No throttle applies, or an
     * incident would stay open. A channel that is snoozed is told at a later call.
     */
    void end(List<AlertRule> endRules, Subject subject, Supplier<Alert> alert) {
        if (of(subject).told.isEmpty()) {
            return;
        }
        Set<String> later = new HashSet<>();
        for (AlertRule rule : endRules) {
            boolean snoozed = silences.verdict(rule, subject.jobKey(), null) != State.PENDING;
            for (String channel : rule.channels()) {
                if (snoozed) {
                    later.add(channel);
                } else if (of(subject).told.remove(channel)) {
                    edit(subject);
                    send(rule, channel, subject, alert.get(), State.PENDING);
                }
            }
        }
        if (of(subject).told.retainAll(later)) {
            edit(subject);
        }
    }

    /** Forgets rules that are gone, and subjects that have been gone for long. */
    void prune(Supplier<Set<String>> liveSubjects) {
        if (troubles.isEmpty()) {
            return;
        }
        Set<String> live = rules.isEmpty() ? Set.of() : liveSubjects.get();
        Set<String> names = rules.stream().map(AlertRule::name).collect(Collectors.toSet());
        Map.copyOf(troubles).forEach((id, trouble) -> {
            Instant gone = live.contains(id) ? null : requireNonNullElse(trouble.goneSince, turn.now());
            if (gone == null) {
                trouble.marks.values().forEach(byRule -> byRule.keySet().retainAll(names));
            }
            if (gone != null && gone.plus(KEPT_WHILE_GONE).isBefore(turn.now())) {
                troubles.remove(id);
                turn.remove(KIND, id);
            } else if (!Objects.equals(gone, trouble.goneSince)) {
                trouble.goneSince = gone;
                turn.save(KIND, id, trouble);
            }
        });
    }

    private void send(AlertRule rule, String channel, Subject subject, Alert alert, State state) {
        Alert addressed = alert.withId(turn.newId())
                .withRule(rule.name())
                .withSubject(requireNonNullElse(of(subject).formerSubject, subject.id()));
        String jobKey = subject.jobKey();
        if (jobKey != null && alert.kind().isTrouble()) {
            addressed = addressed.withCause(alert.cause()
                    + job(jobKey)
                            .map(job -> job.job().runbook())
                            .map("\nRunbook: "::concat)
                            .orElse(""));
        }
        outbox.put(AlertDelivery.of(jobKey == null ? addressed : addressed.withJobKey(jobKey), channel, state));
    }
}
