package dev.croniq.alerts;

import static java.util.Objects.requireNonNull;

import dev.croniq.plugin.alert.Alert;
import dev.croniq.plugin.alert.Recipient;
import dev.croniq.plugin.model.AlertDelivery;
import dev.croniq.plugin.model.AlertDelivery.State;
import dev.croniq.plugin.model.AlertDeliveryBuilder;
import dev.croniq.plugin.model.Ids;
import dev.croniq.runner.common.Backoff;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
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

    /** How an attempt ended. */
    sealed interface Result {
        record Delivered(List<Recipient> recipients) implements Result {}

        /** The run that it was to tell of wrote nothing after all. */
        record Needless() implements Result {}

        /** @param retryAfter how long the receiver wants to be left alone; null if no retry can help */
        record Failed(String error, @Nullable Duration retryAfter, List<Recipient> recipients) implements Result {}
    }

    private final InstantSource clock;
    private final Predicate<AlertDelivery> held;
    private final Consumer<AlertDelivery> onChange;
    private final Consumer<UUID> onRemoval;

    /** Hears once of each delivery that first reaches somebody, or is given up without. */
    Consumer<AlertDelivery> onSettled = delivery -> {};

    /** By channel, oldest first. */
    private final Map<String, NavigableMap<UUID, AlertDelivery>> pending = new TreeMap<>();

    private final Map<String, Instant> restingUntil = new HashMap<>();
    private final Map<String, Instant> lastWorked = new HashMap<>();
    private final Map<State, Deque<AlertDelivery>> finished = new EnumMap<>(State.class);

    /** @param held those that must wait, though they are due */
    Outbox(
            InstantSource clock,
            Predicate<AlertDelivery> held,
            Consumer<AlertDelivery> onChange,
            Consumer<UUID> onRemoval) {
        this.clock = clock;
        this.held = held;
        this.onChange = onChange;
        this.onRemoval = onRemoval;
    }

    /** The delivery after one more attempt. */
    static AlertDelivery after(AlertDelivery delivery, Result result, Instant now) {
        AlertDeliveryBuilder next = delivery.with()
                .attempts(delivery.attempts() + 1)
                .nextAttemptAt(null)
                .triedAt(now);
        if (result instanceof Result.Delivered delivered) {
            next.recipients(delivered.recipients());
        }
        if (!(result instanceof Result.Failed failure)) {
            return next.state(State.DELIVERED).deliveredAt(now).error(null).build();
        }
        // An attempt that failed as a whole has learnt nothing about who has the alert.
        next.recipients(failure.recipients().isEmpty() ? delivery.recipients() : failure.recipients());
        if (failure.retryAfter() == null) {
            return givenUp(next.build(), failure.error());
        }
        Duration backoff = Duration.ofMillis(BACKOFF.millisAfter(delivery.attempts() + 1));
        return next.error(failure.error())
                .nextAttemptAt(now.plus(atLeast(backoff, failure.retryAfter())))
                .build();
    }

    static AlertDelivery givenUp(AlertDelivery delivery, String why) {
        return turned(delivery, State.FAILED, Recipient.Status.FAILED).withError(why);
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

    /** For each other channel, the oldest alert that is due. Alerts about one subject never overtake each other, unless the earlier has reached some recipients: one full mailbox must not keep all news from the rest. */
    List<AlertDelivery> due(Set<String> busyChannels) {
        List<AlertDelivery> due = new ArrayList<>();
        pending.forEach((channel, queue) -> {
            if (!busyChannels.contains(channel) && hasCome(restingUntil.get(channel))) {
                Set<String> subjects = new HashSet<>();
                for (AlertDelivery delivery : queue.values()) {
                    if ((delivery.reachedAnyone()
                                    || subjects.add(delivery.alert().subject()))
                            && !held.test(delivery)
                            && hasCome(delivery.nextAttemptAt())) {
                        due.add(delivery);
                        break;
                    }
                }
            }
        });
        return due;
    }

    /**
     * Takes in an attempt at a delivery that {@link #due} gave.
     *
     * @return the delivery as it now stands; none if it was needless, or the report is late or repeated
     */
    Optional<AlertDelivery> report(AlertDelivery tried, Result result) {
        if (!tried.equals(queueOf(tried.channel()).get(tried.alert().id()))) {
            return Optional.empty();
        }
        if (result instanceof Result.Needless) {
            withdraw(tried);
            return Optional.empty();
        }
        if (result instanceof Result.Failed failure && failure.retryAfter() != null) {
            restingUntil.put(tried.channel(), clock.instant().plus(atLeast(REST, failure.retryAfter())));
        }
        AlertDelivery next = after(tried, result, clock.instant());
        replace(tried, next);
        return Optional.of(next);
    }

    /** Adds or replaces a delivery, also one that was made without the outbox. */
    void put(AlertDelivery delivery) {
        onChange.accept(delivery);
        file(delivery);
    }

    /** Puts a failed delivery back in the queue. */
    void reopen(AlertDelivery again) {
        requireNonNull(finished.get(State.FAILED))
                .removeIf(failed -> failed.alert().id().equals(again.alert().id()));
        put(again);
    }

    void withdraw(AlertDelivery waiting) {
        queueOf(waiting.channel()).remove(waiting.alert().id());
        forget(waiting);
    }

    /** The next alert about the same subject that has yet to reach the same channel. */
    Optional<AlertDelivery> waitingBehind(AlertDelivery delivery) {
        return queueOf(delivery.channel()).tailMap(delivery.alert().id(), false).values().stream()
                .filter(later -> later.alert().subject().equals(delivery.alert().subject())
                        && later.alert().kind() != Alert.Kind.JOB_OUTPUT)
                .findFirst();
    }

    boolean workedAfter(String channel, Instant time) {
        return lastWorked.getOrDefault(channel, time).isAfter(time);
    }

    /** In no order. */
    Stream<AlertDelivery> all() {
        return Stream.concat(
                pending.values().stream().flatMap(queue -> queue.values().stream()),
                finished.values().stream().flatMap(Deque::stream));
    }

    List<AlertDelivery> held() {
        return all().filter(delivery -> delivery.state() == State.PENDING && held.test(delivery))
                .toList();
    }

    void prune() {
        Instant horizon = clock.instant().minus(KEPT_FOR);
        for (Deque<AlertDelivery> kept : finished.values()) {
            while (!kept.isEmpty() && kept.getFirst().alert().firedAt().isBefore(horizon)) {
                forget(kept.removeFirst());
            }
        }
        for (Map<UUID, AlertDelivery> queue : pending.values()) {
            queue.values().stream()
                    .filter(delivery -> delivery.alert().firedAt().isBefore(horizon))
                    .toList()
                    .forEach(delivery -> drop(delivery, "it waited for 30 days"));
        }
    }

    /** As {@link #put}, for one that is stored already. */
    void file(AlertDelivery delivery) {
        Map<UUID, AlertDelivery> queue = queueOf(delivery.channel());
        if (delivery.state() == State.PENDING) {
            queue.put(delivery.alert().id(), delivery);
            if (queue.size() > MOST_PENDING_PER_CHANNEL) {
                drop(queue.values().iterator().next(), "too many alerts were waiting for this channel");
            }
            return;
        }
        if (delivery.deliveredAt() != null) {
            lastWorked.put(delivery.channel(), delivery.deliveredAt());
        }
        queue.remove(delivery.alert().id());
        Deque<AlertDelivery> kept = finished.computeIfAbsent(delivery.state(), state -> new ArrayDeque<>());
        kept.removeIf(earlier -> earlier.alert().id().equals(delivery.alert().id()));
        kept.addLast(delivery);
        if (kept.size() > MOST_KEPT_PER_STATE) {
            forget(kept.removeFirst());
        }
    }

    private void drop(AlertDelivery delivery, String why) {
        replace(delivery, givenUp(delivery, why));
    }

    private void replace(AlertDelivery before, AlertDelivery after) {
        put(after);
        if (!before.reachedAnyone() && (after.reachedAnyone() || after.state() == State.FAILED)) {
            onSettled.accept(after);
        }
    }

    private void forget(AlertDelivery delivery) {
        onRemoval.accept(delivery.alert().id());
    }

    private NavigableMap<UUID, AlertDelivery> queueOf(String channel) {
        return pending.computeIfAbsent(channel, name -> new TreeMap<>(Ids.ORDER));
    }

    /** A time further ahead than any wait means that the clock has stepped back. */
    private boolean hasCome(@Nullable Instant at) {
        return at == null
                || !at.isAfter(clock.instant())
                || at.isAfter(clock.instant().plus(LONGEST_WAIT));
    }

    private static Duration atLeast(Duration least, Duration asked) {
        if (asked.compareTo(LONGEST_WAIT) > 0) {
            return LONGEST_WAIT;
        }
        return asked.compareTo(least) > 0 ? asked : least;
    }
}
