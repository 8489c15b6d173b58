package dev.croniq.plugin.operations;

import dev.croniq.plugin.alert.Alert;
import dev.croniq.plugin.model.AlertDelivery;
import dev.croniq.plugin.model.AlertRule;
import dev.croniq.plugin.model.Silence.Acknowledgement;
import dev.croniq.plugin.model.Silence.Mute;
import dev.croniq.plugin.model.Silence.RuleOverride;
import dev.croniq.plugin.operations.Operation.None;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Alert settings as they are in force, what was sent, and the ways to hold alerts back. */
public interface Alerts {
    Future<Config> config(Caller caller, None request);

    /** Newest first. */
    Future<List<DeliveryView>> deliveries(Caller caller, Filter request);

    Future<DeliveryView> delivery(Caller caller, Id request);

    /** Makes one attempt to send a sample, and answers with how it went. */
    Future<DeliveryView> test(Caller caller, Name channel);

    Future<RuleOverride> snooze(Caller caller, Snooze request);

    Future<RuleOverride> disable(Caller caller, Disable request);

    Future<RuleOverride> throttle(Caller caller, Throttle request);

    Future<RuleOverride> override(Caller caller, Name rule);

    Future<Void> removeOverride(Caller caller, Name rule);

    /** Those in force, and those to come. */
    Future<List<Mute>> mutes(Caller caller, None request);

    Future<Mute> mute(Caller caller, NewMute request);

    Future<Void> unmute(Caller caller, Id request);

    Future<List<Acknowledgement>> acknowledgements(Caller caller, None request);

    Future<Acknowledgement> acknowledgement(Caller caller, JobKey request);

    Future<Acknowledgement> acknowledge(Caller caller, Acknowledge request);

    Future<Void> removeAcknowledgement(Caller caller, JobKey request);

    record Id(UUID id) {}

    record Name(String name) {}

    record JobKey(String jobKey) {}

    /** @param untilId only older deliveries than this one */
    record Filter(
            @Nullable String jobKey,
            @Nullable String ruleName,
            @Nullable String channelName,
            AlertDelivery.@Nullable State state,
            @Nullable UUID untilId,
            @Nullable Integer limit) {}

    record Snooze(String name, Instant until, @Nullable String note) {}

    record Disable(
            String name,
            @Nullable Instant expiresAt,
            @Nullable String note) {}

    record Throttle(
            String name,
            String throttle,
            @Nullable Instant expiresAt,
            @Nullable String note) {}

    /** @param from null means now */
    record NewMute(
            @Nullable Instant from,
            Instant until,
            @Nullable String ruleName,
            @Nullable String jobKey,
            @Nullable String note) {}

    /** @param until null means in three days */
    record Acknowledge(
            String jobKey,
            @Nullable Instant until,
            @Nullable String note) {}

    record Config(List<ChannelView> channels, List<AlertRule> rules, List<RuleOverride> overrides) {}

    /**
     * @param target where it leads, without secrets
     * @param problem what keeps it from delivering, or why its latest attempt failed
     */
    record ChannelView(
            String name,
            String kind,
            String target,
            int pending,
            @Nullable String problem) {}

    /** @param error of the last attempt to deliver it */
    record DeliveryView(
            UUID deliveryId,
            String ruleName,
            String channelName,
            @Nullable String jobKey,
            @Nullable UUID executionId,
            AlertDelivery.State state,
            Alert.Kind kind,
            String title,
            String cause,
            int attempts,
            @Nullable String error,
            Instant firedAt,
            @Nullable Instant nextAttemptAt,
            @Nullable Instant deliveredAt) {

        public static DeliveryView of(AlertDelivery delivery) {
            Alert alert = delivery.alert();
            return new DeliveryView(
                    alert.id(),
                    alert.rule(),
                    delivery.channel(),
                    alert.jobKey(),
                    alert.executionId(),
                    delivery.state(),
                    alert.kind(),
                    alert.title(),
                    alert.cause(),
                    delivery.attempts(),
                    delivery.error(),
                    alert.firedAt(),
                    delivery.nextAttemptAt(),
                    delivery.deliveredAt());
        }
    }
}
