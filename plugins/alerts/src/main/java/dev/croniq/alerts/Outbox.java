package dev.croniq.alerts;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.alert.Alert;
import dev.croniq.plugin.alert.Recipient;
import dev.croniq.plugin.model.AlertDelivery;
import dev.croniq.plugin.model.AlertDelivery.State;
import dev.croniq.plugin.model.Ids;
import dev.croniq.runner.common.Backoff;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Alerts that wait to be delivered, when each is tried again, and a bounded record of what became of the others. */
final class Outbox {
    static final int MOST_PENDING_PER_CHANNEL = 10_000;

    /** Counted for each state, so that a flood of throttled alerts does not push out the record of a failure. */
    static final int MOST_KEPT_PER_STATE = 500;

    private static final Duration KEPT_FOR = Duration.ofDays(30);
    private static final Backoff BACKOFF =
            new Backoff(3_000, Duration.ofMinutes(30).toMillis());
    private static final Duration LONGEST_WAIT = Duration.ofHours(1);

    /** A channel that is down gets one attempt in this time, however many alerts wait for it. */
    private static final Duration REST = Duration.ofSeconds(1);

    interface Listener {
        default void changed(AlertDelivery delivery) {}

        /** Once for each delivery: it has first reached somebody, or is given up without. */
        void settled(AlertDelivery delivery);

        default void removed(UUID id) {}
    }

    private final InstantSource clock;
    private final Listener listener;
    private final Map<UUID, AlertDelivery> byId = new HashMap<>();

    /** By channel, oldest first. */
    private final Map<String, NavigableMap<UUID, AlertDelivery>> pending = new TreeMap<>();

    /** In the order in which they finished. */
    private final Map<State, Map<UUID, AlertDelivery>> finished = new EnumMap<>(State.class);

    private final Map<String, Instant> restingUntil = new HashMap<>();
    private final Map<String, AlertDelivery> lastTried = new HashMap<>();

    Outbox(InstantSource clock, Listener listener) {
        this.clock = clock;
        this.listener = listener;
    }

    /** The delivery after that attempt. */
    static AlertDelivery after(Attempt attempt, boolean mayRetry, Instant now) {
        AlertDelivery next = attempt.tried()
                .withAttempts(attempt.tried().attempts() + 1)
                .withTriedAt(now)
                .withError(attempt.error())
                .withRecipients(attempt.recipients());
        if (attempt.error() == null) {
            return next.withState(State.DELIVERED).withNextAttemptAt(null).withDeliveredAt(now);
        }
        Duration backoff = Duration.ofMillis(BACKOFF.millisAfter(next.attempts()));
        return mayRetry && attempt.retryAfter() != null
                ? next.withNextAttemptAt(now.plus(atLeast(backoff, attempt.retryAfter())))
                : turned(next, State.FAILED, Recipient.Status.FAILED);
    }

    /** For a new round of attempts. */
    static AlertDelivery reopened(AlertDelivery delivery) {
        return turned(delivery, State.PENDING, Recipient.Status.PENDING).withAttempts(0);
    }

    private static AlertDelivery turned(AlertDelivery delivery, State state, Recipient.Status others) {
        return delivery.withState(state)
                .withNextAttemptAt(null)
                .withRecipients(delivery.recipients().stream()
                        .map(one -> one.status() == Recipient.Status.DELIVERED
                                ? one
                                : new Recipient(one.address(), others, one.error()))
                        .toList());
    }

    /**
     * For each other channel, the oldest alert that is due. Alerts about one subject never overtake each other, unless
     * the earlier has reached some recipients: one full mailbox must not keep all news from the rest.
     */
    List<AlertDelivery> due(Set<String> busyChannels, Predicate<AlertDelivery> held) {
        List<AlertDelivery> due = new ArrayList<>();
        pending.forEach((channel, queue) -> {
            if (!busyChannels.contains(channel) && hasCome(restingUntil.get(channel))) {
                Set<String> subjects = new HashSet<>();
                queue.values().stream()
                        .filter(one ->
                                one.reachedAnyone() || subjects.add(one.alert().subject()))
                        .filter(one -> !held.test(one) && hasCome(one.nextAttemptAt()))
                        .findFirst()
                        .ifPresent(due::add);
            }
        });
        return due;
    }

    /** Takes in an attempt at a delivery that {@link #due} gave. A late or repeated report changes nothing. */
    Optional<AlertDelivery> report(Attempt attempt) {
        AlertDelivery tried = attempt.tried();
        if (!tried.equals(byId.get(tried.alert().id()))) {
            return Optional.empty();
        }
        if (attempt.needless()) {
            remove(tried);
            return Optional.empty();
        }
        if (attempt.retryAfter() != null) {
            restingUntil.put(tried.channel(), clock.instant().plus(atLeast(REST, attempt.retryAfter())));
        }
        AlertDelivery next = after(attempt, true, clock.instant());
        put(next);
        return Optional.of(next);
    }

    /** Adds or replaces a delivery, also one that was made without the outbox. */
    void put(AlertDelivery delivery) {
        AlertDelivery before = byId.get(delivery.alert().id());
        listener.changed(delivery);
        file(delivery);
        if (before != null
                && before.state() == State.PENDING
                && !before.reachedAnyone()
                && (delivery.reachedAnyone() || delivery.state() == State.FAILED)) {
            listener.settled(delivery);
        }
    }

    /** As {@link #put}, for one that is stored already. */
    void file(AlertDelivery delivery) {
        UUID id = delivery.alert().id();
        Optional.ofNullable(byId.put(id, delivery))
                .ifPresent(before -> shelfOf(before).remove(id));
        if (delivery.attempts() > 0) {
            lastTried.merge(
                    delivery.channel(), delivery, (last, next) -> triedAt(last).isAfter(triedAt(next)) ? last : next);
        }
        Map<UUID, AlertDelivery> shelf = shelfOf(delivery);
        shelf.put(id, delivery);
        if (shelf.size() > (delivery.state() == State.PENDING ? MOST_PENDING_PER_CHANNEL : MOST_KEPT_PER_STATE)) {
            drop(shelf.values().iterator().next(), "too many alerts were waiting for this channel");
        }
    }

    void remove(AlertDelivery delivery) {
        UUID id = delivery.alert().id();
        byId.remove(id);
        shelfOf(delivery).remove(id);
        lastTried.remove(delivery.channel(), delivery);
        listener.removed(id);
    }

    Optional<AlertDelivery> find(UUID id) {
        return Optional.ofNullable(byId.get(id));
    }

    /** A copy, in no order. */
    List<AlertDelivery> all() {
        return List.copyOf(byId.values());
    }

    /** The next alert about the same subject that has yet to reach the same channel. */
    Optional<AlertDelivery> waitingBehind(AlertDelivery delivery) {
        return queueOf(delivery.channel()).tailMap(delivery.alert().id(), false).values().stream()
                .filter(later -> later.alert().subject().equals(delivery.alert().subject())
                        && later.alert().kind() != Alert.Kind.JOB_OUTPUT)
                .findFirst();
    }

    /** Who still waits for an earlier alert about the same subject, and must not get this one first. */
    Set<String> behind(AlertDelivery delivery) {
        return queueOf(delivery.channel()).headMap(delivery.alert().id()).values().stream()
                .filter(earlier ->
                        earlier.alert().subject().equals(delivery.alert().subject()))
                .flatMap(earlier -> earlier.recipients().stream())
                .filter(one -> one.status() == Recipient.Status.PENDING)
                .map(Recipient::address)
                .collect(Collectors.toSet());
    }

    int waitingFor(String channel) {
        return queueOf(channel).size();
    }

    /** The one that had the channel's latest attempt. */
    Optional<AlertDelivery> lastTried(String channel) {
        return Optional.ofNullable(lastTried.get(channel));
    }

    void prune() {
        Instant horizon = clock.instant().minus(KEPT_FOR);
        for (AlertDelivery delivery : all()) {
            if (delivery.alert().firedAt().isBefore(horizon)
                    && byId.containsKey(delivery.alert().id())) {
                drop(delivery, "it waited for 30 days");
            }
        }
    }

    /** One that waits is given up, and so leaves a record. */
    private void drop(AlertDelivery delivery, String why) {
        if (delivery.state() == State.PENDING) {
            put(turned(delivery, State.FAILED, Recipient.Status.FAILED).withError(why));
        } else {
            remove(delivery);
        }
    }

    private Map<UUID, AlertDelivery> shelfOf(AlertDelivery delivery) {
        return delivery.state() == State.PENDING
                ? queueOf(delivery.channel())
                : finished.computeIfAbsent(delivery.state(), state -> new LinkedHashMap<>());
    }

    private NavigableMap<UUID, AlertDelivery> queueOf(String channel) {
        return pending.computeIfAbsent(channel, name -> new TreeMap<>(Ids.ORDER));
    }

    private static Instant triedAt(AlertDelivery delivery) {
        return requireNonNullElse(delivery.triedAt(), delivery.alert().firedAt());
    }

    /** A time further ahead than any wait means that the clock has stepped back. */
    private boolean hasCome(@Nullable Instant at) {
        return at == null
                || !at.isAfter(clock.instant())
                || at.isAfter(clock.instant().plus(LONGEST_WAIT));
    }

    private static Duration atLeast(Duration least, Duration asked) {
        return Collections.min(List.of(LONGEST_WAIT, Collections.max(List.of(least, asked))));
    }
}
