package dev.croniq.alerts;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.feature.Host;
import dev.croniq.plugin.alert.Alert;
import dev.croniq.plugin.model.AlertDelivery;
import dev.croniq.plugin.model.AlertRule;
import dev.croniq.plugin.model.Ids;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.plugin.model.Silence;
import dev.croniq.plugin.store.Document;
import dev.croniq.plugin.store.Documents;
import dev.croniq.plugin.store.Unreadable;
import dev.croniq.runner.common.Durations;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Raises {@code store_down} when the scheduler has not answered for a while. The engine's outbox is gone then, so its
 * alerts wait in one that is not stored. All calls come from the event loop of the {@link DeliveryLoop}.
 */
final class StoreCheck implements Outbox.Listener {
    private static final int TICKS_BETWEEN_READS = 10;
    private static final int MOST_KEPT = 100;
    private static final int OFFER_AGAIN_SECONDS = 300;

    private final Host host;
    private final AlertSender sender;
    private final Ids ids = new Ids(new SplittableRandom());

    /** By channel: the rule that told it. */
    private final Map<String, AlertRule> told = new HashMap<>();

    /** By channel that refused the alert: how long the silence must have lasted before it is offered again. */
    private final Map<String, Long> offerAgain = new HashMap<>();

    private final Outbox outbox;

    private final Set<String> busy = new HashSet<>();
    private final List<AlertDelivery> finished = new ArrayList<>();
    private List<? extends Silence> snoozes = List.of();
    private @Nullable String cause;

    /** Counted in ticks, since a process that was only frozen has learnt nothing about its store. */
    private long silentSeconds;

    private long ticks;

    StoreCheck(Host host, AlertSender sender) {
        this.host = host;
        this.sender = sender;
        this.outbox = new Outbox(host.clock(), this);
    }

    /** Call it once a second. */
    void tick() {
        List<AlertRule> rules = host.configuration().current().definitions().alertRules().stream()
                .filter(rule -> rule.when().contains(Alert.Kind.STORE_DOWN))
                .toList();
        if (host.standsBy()) {
            healthy();
            if (ticks++ % TICKS_BETWEEN_READS == 0 && !rules.isEmpty()) {
                readSnoozes();
            }
        } else {
            rules.stream().filter(this::isDue).forEach(this::raise);
            silentSeconds++;
        }
        outbox.due(busy, held -> false).forEach(this::send);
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
                && !Silences.isSnoozed(snoozes, rule, null, host.clock().instant());
    }

    private void raise(AlertRule rule) {
        String why = "nothing has fired for %s: %s"
                .formatted(silence(), Secrets.maskUrls(requireNonNullElse(cause, "the store does not answer")));
        for (String channel : rule.channels()) {
            if (silentSeconds >= offerAgain.getOrDefault(channel, 0L) && told.putIfAbsent(channel, rule) == null) {
                add(channel, rule, Alert.Kind.STORE_DOWN, "Croniq cannot use its store", why);
            }
        }
    }

    private void healthy() {
        told.forEach((channel, rule) ->
                add(channel, rule, Alert.Kind.STORE_BACK, "Croniq's store is back", "it was away for " + silence()));
        told.clear();
        offerAgain.clear();
        silentSeconds = 0;
        cause = null;
    }

    private void add(String channel, AlertRule rule, Alert.Kind kind, String title, String why) {
        Instant now = host.clock().instant();
        String masked = host.configuration().secrets().mask(why);
        Alert alert = Alert.of(ids.next(now), rule.name(), kind, "store", title, masked, now);
        outbox.put(AlertDelivery.of(alert, channel, AlertDelivery.State.PENDING));
    }

    private void send(AlertDelivery delivery) {
        busy.add(delivery.channel());
        sender.deliver(delivery, outbox.behind(delivery)).onSuccess(attempt -> {
            busy.remove(delivery.channel());
            outbox.report(attempt);
        });
    }

    @Override
    public void settled(AlertDelivery delivery) {
        if (delivery.alert().kind() == Alert.Kind.STORE_DOWN && !delivery.reachedAnyone()) {
            outbox.waitingBehind(delivery).ifPresentOrElse(outbox::remove, () -> {
                told.remove(delivery.channel());
                offerAgain.put(delivery.channel(), silentSeconds + OFFER_AGAIN_SECONDS);
            });
        }
    }

    @Override
    public void changed(AlertDelivery delivery) {
        if (delivery.state() != AlertDelivery.State.PENDING && finished.size() < MOST_KEPT) {
            finished.add(delivery);
        }
    }

    /** A standby has no engine to ask, and must keep quiet in a planned outage too. */
    private void readSnoozes() {
        Context context = host.vertx().getOrCreateContext();
        Documents documents = host.store().documents();
        List<Silence> all = new ArrayList<>();
        BiConsumer<List<Document>, Class<? extends Silence>> add = (found, type) -> found.forEach(
                one -> Unreadable.readOrSetAside(documents, one, type).ifPresent(all::add));
        Future.all(documents.list(Silences.OVERRIDE), documents.list(Silences.MUTE))
                .onSuccess(both -> {
                    add.accept(both.resultAt(0), Silence.RuleOverride.class);
                    add.accept(both.resultAt(1), Silence.Mute.class);
                    context.runOnContext(turn -> snoozes = all);
                });
    }

    private String silence() {
        return Durations.approximate(Duration.ofSeconds(silentSeconds));
    }
}
