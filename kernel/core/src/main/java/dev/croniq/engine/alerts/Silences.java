package dev.croniq.engine.alerts;

import dev.croniq.engine.state.Journal;
import dev.croniq.engine.state.Kind;
import dev.croniq.engine.state.Stored;
import dev.croniq.engine.state.Time;
import dev.croniq.plugin.model.AlertDelivery.State;
import dev.croniq.plugin.model.AlertRule;
import dev.croniq.plugin.model.Glob;
import dev.croniq.plugin.model.Silence;
import dev.croniq.plugin.model.Silence.Acknowledgement;
import dev.croniq.plugin.model.Silence.Mute;
import dev.croniq.plugin.model.Silence.RuleOverride;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The snoozes, mutes and acknowledgements in force. Each ends by itself at its time. */
public final class Silences {
    /** The kinds of document that hold overrides and mutes, for a node that has no engine to ask. */
    public static final Map<String, Class<? extends Silence>> STORED_SNOOZES =
            Map.of(Kind.ALERT_OVERRIDE.stored, RuleOverride.class, Kind.ALERT_MUTE.stored, Mute.class);

    private final Time time;
    private final Shelf<RuleOverride> overrides;
    private final Shelf<Mute> mutes;
    private final Shelf<Acknowledgement> acknowledgements;

    Silences(Time time, Journal journal, Stored stored) {
        this.time = time;
        overrides = new Shelf<>(time, journal, Kind.ALERT_OVERRIDE, RuleOverride::ruleName);
        mutes = new Shelf<>(time, journal, Kind.ALERT_MUTE, mute -> mute.id().toString());
        acknowledgements = new Shelf<>(time, journal, Kind.ALERT_ACK, Acknowledgement::jobKey);
        overrides.restore(stored, RuleOverride.class);
        mutes.restore(stored, Mute.class);
        acknowledgements.restore(stored, Acknowledgement.class);
    }

    /** By rule name. */
    public Shelf<RuleOverride> overrides() {
        return overrides;
    }

    /** By id. */
    public Shelf<Mute> mutes() {
        return mutes;
    }

    /** By job key. */
    public Shelf<Acknowledgement> acknowledgements() {
        return acknowledgements;
    }

    /** Whether these snoozes and mutes hold back the rule's alerts at that time. */
    public static boolean isSnoozed(
            Collection<? extends Silence> silences, AlertRule rule, @Nullable String jobKey, Instant now) {
        return silences.stream().filter(silence -> lasts(silence, now)).anyMatch(silence -> {
            if (silence instanceof Mute mute) {
                return !now.isBefore(mute.from())
                        && (mute.ruleName() == null || mute.ruleName().equals(rule.name()))
                        && (mute.jobKey() == null || (jobKey != null && Glob.matches(mute.jobKey(), jobKey)));
            }
            return silence instanceof RuleOverride override
                    && override.ruleName().equals(rule.name())
                    && override.mode() != Silence.Mode.THROTTLED;
        });
    }

    /** A copy of the overrides and mutes. */
    public List<Silence> snoozes() {
        return Stream.<Silence>concat(overrides.all().stream(), mutes.all().stream())
                .toList();
    }

    /**
     * Pending if the alert may go out, and else what holds it back.
     *
     * @param lastSentAt null where no throttle applies
     */
    State verdict(AlertRule rule, @Nullable String jobKey, @Nullable Instant lastSentAt) {
        if (rule.origin() == AlertRule.Origin.HOOK) {
            return State.PENDING;
        }
        if (isSnoozed(snoozes(), rule, jobKey, time.wall())) {
            return State.SNOOZED;
        }
        if (jobKey != null && acknowledgements.find(jobKey).isPresent()) {
            return State.ACKNOWLEDGED;
        }
        Duration throttle = throttleOf(rule);
        boolean throttled = throttle != null
                && lastSentAt != null
                && !lastSentAt.isAfter(time.wall())
                && time.wall().isBefore(lastSentAt.plus(throttle));
        return throttled ? State.THROTTLED : State.PENDING;
    }

    @Nullable
    Duration throttleOf(AlertRule rule) {
        return overrides.find(rule.name()).map(RuleOverride::throttle).orElse(rule.throttle());
    }

    void countSuppressed(String jobKey) {
        acknowledgements
                .find(jobKey)
                .ifPresent(ack -> acknowledgements.put(new Acknowledgement(
                        jobKey, ack.until(), ack.note(), ack.createdBy(), ack.createdAt(), ack.suppressed() + 1)));
    }

    void prune() {
        overrides.prune();
        mutes.prune();
        acknowledgements.prune();
    }

    private static boolean lasts(Silence silence, Instant now) {
        return silence.until() == null || now.isBefore(silence.until());
    }

    /** The stored silences of one sort. It shows only those that have not ended. */
    public static final class Shelf<T extends Silence> {
        private final Time time;
        private final Journal journal;
        private final Kind kind;
        private final Function<T, String> idOf;
        private final Map<String, T> byId = new TreeMap<>();

        private Shelf(Time time, Journal journal, Kind kind, Function<T, String> idOf) {
            this.time = time;
            this.journal = journal;
            this.kind = kind;
            this.idOf = idOf;
        }

        public Optional<T> find(String id) {
            return Optional.ofNullable(byId.get(id)).filter(silence -> lasts(silence, time.wall()));
        }

        public List<T> all() {
            return byId.values().stream()
                    .filter(silence -> lasts(silence, time.wall()))
                    .toList();
        }

        public void put(T silence) {
            byId.put(idOf.apply(silence), silence);
            journal.save(kind, idOf.apply(silence), silence);
        }

        public void remove(String id) {
            if (byId.remove(id) != null) {
                journal.remove(kind, id);
            }
        }

        private void restore(Stored stored, Class<T> type) {
            stored.each(kind, type, byId::put);
        }

        private void prune() {
            List.copyOf(byId.keySet()).stream().filter(id -> find(id).isEmpty()).forEach(this::remove);
        }
    }
}
