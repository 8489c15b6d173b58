package dev.croniq.operations.alerts;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.engine.alerts.Outbox;
import dev.croniq.engine.alerts.Silences;
import dev.croniq.plugin.alert.Alert;
import dev.croniq.plugin.model.AlertDelivery;
import dev.croniq.plugin.model.AlertRule;
import dev.croniq.plugin.model.Durations;
import dev.croniq.plugin.model.Ids;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.plugin.model.Silence;
import dev.croniq.plugin.store.Unreadable;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Raises {@code store_down} when the scheduler has not answered for a while. With no store there is no outbox, so it
 * keeps and retries its alerts in memory. All calls come from the courier's event loop.
 */
final class StoreWatch {
    private static final int TICKS_BETWEEN_READS = 10;
    private static final int MOST_KEPT = 100;

    private final Services services;
    private final AlertSender sender;
    private final Ids ids = new Ids(new SplittableRandom());

    /** By channel: the rule that told it. */
    private final Map<String, AlertRule> told = new HashMap<>();

    /** By channel. The first of each is the one being tried. */
    private final Map<String, Deque<AlertDelivery>> waiting = new HashMap<>();

    private final Set<String> busy = new HashSet<>();
    private final List<AlertDelivery> finished = new ArrayList<>();
    private List<? extends Silence> snoozes = List.of();
    private @Nullable String cause;

    /** Counted in ticks, since a process that was only frozen has learnt nothing about its store. */
    private long silentSeconds;

    private long ticks;

    StoreWatch(Services services, AlertSender sender) {
        this.services = services;
        this.sender = sender;
    }

    /** Call it once a second. */
    void tick() {
        List<AlertRule> rules = services.configuration().current().definitions().alertRules().stream()
                .filter(rule -> rule.when().contains(Alert.Kind.STORE_DOWN))
                .toList();
        if (services.scheduler().standsBy()) {
            healthy();
            if (ticks++ % TICKS_BETWEEN_READS == 0 && !rules.isEmpty()) {
                readSnoozes();
            }
        } else {
            rules.stream().filter(this::isDue).forEach(this::raise);
            silentSeconds++;
        }
        Map.copyOf(waiting).forEach(this::send);
    }

    /** @param recorded those of {@link #finished} that the engine has now stored */
    void answered(List<Silence> inForce, List<AlertDelivery> recorded) {
        snoozes = inForce;
        finished.removeAll(recorded);
        healthy();
    }

    void refused(Throwable failure) {
        cause = failure.getMessage();
    }

    List<AlertDelivery> finished() {
        return List.copyOf(finished);
    }

    private boolean isDue(AlertRule rule) {
        return silentSeconds >= Math.max(1, rule.storePatience().toSeconds())
                && !Silences.isSnoozed(snoozes, rule, null, services.clock().instant());
    }

    private void raise(AlertRule rule) {
        String why = "nothing has fired for %s: %s"
                .formatted(silence(), Secrets.maskUrls(requireNonNullElse(cause, "the store does not answer")));
        for (String channel : rule.channels()) {
            if (told.putIfAbsent(channel, rule) == null) {
                add(channel, rule, Alert.Kind.STORE_DOWN, "Croniq cannot use its store", why);
            }
        }
    }

    private void healthy() {
        told.forEach((channel, rule) ->
                add(channel, rule, Alert.Kind.STORE_BACK, "Croniq's store is back", "it was away for " + silence()));
        told.clear();
        silentSeconds = 0;
        cause = null;
    }

    private void add(String channel, AlertRule rule, Alert.Kind kind, String title, String why) {
        Instant now = services.clock().instant();
        Alert alert = Alert.of(
                ids.next(now),
                rule.name(),
                kind,
                "store",
                title,
                services.secrets().mask(why),
                now);
        Deque<AlertDelivery> queue = waiting.computeIfAbsent(channel, name -> new ArrayDeque<>());
        if (queue.size() < MOST_KEPT) {
            queue.add(AlertDelivery.of(alert, channel, AlertDelivery.State.PENDING));
        }
    }

    private void send(String channel, Deque<AlertDelivery> queue) {
        AlertDelivery first = queue.peek();
        Instant due = first == null ? null : first.nextAttemptAt();
        if (first == null || (due != null && due.isAfter(services.clock().instant())) || !busy.add(channel)) {
            return;
        }
        Context context = services.vertx().getOrCreateContext();
        sender.attempt(first)
                .onSuccess(result -> context.runOnContext(turn -> {
                    Courier.log(first, result);
                    busy.remove(channel);
                    queue.remove();
                    AlertDelivery tried =
                            Outbox.after(first, result, services.clock().instant());
                    if (tried.state() == AlertDelivery.State.PENDING) {
                        queue.addFirst(tried);
                    } else if (finished.size() < MOST_KEPT) {
                        finished.add(tried);
                    }
                }));
    }

    /** A standby has no engine to ask, and must keep quiet in a planned outage too. */
    private void readSnoozes() {
        Context context = services.vertx().getOrCreateContext();
        List<Future<List<Silence>>> reads = Silences.STORED_SNOOZES.entrySet().stream()
                .map(kind -> services.store()
                        .documents()
                        .list(kind.getKey())
                        .map(documents -> documents.stream()
                                .<Silence>flatMap(
                                        document -> Unreadable.readOrSetAside(
                                                services.store().documents(), document, kind.getValue())
                                                .stream())
                                .toList()))
                .toList();
        Future.all(reads)
                .onSuccess(all -> context.runOnContext(turn -> snoozes =
                        reads.stream().flatMap(read -> read.result().stream()).toList()));
    }

    private String silence() {
        return Durations.approximate(Duration.ofSeconds(silentSeconds));
    }
}
