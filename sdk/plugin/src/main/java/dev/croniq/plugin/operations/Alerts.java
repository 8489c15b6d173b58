package dev.croniq.plugin.operations;

import dev.croniq.plugin.ProvidedBy;
import dev.croniq.plugin.alert.Alert;
import dev.croniq.plugin.alert.Recipient;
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
@ProvidedBy("alerts")
public interface Alerts {
    @Api(route = "GET /v1/alerts/config", scope = "alerts:read", jobs = Api.JobRule.FILTERED)
    Future<Config> config(Caller caller, None request);

    /** Where an alert would get lost. */
    @Api(route = "GET /v1/alerts/gaps", scope = "alerts:read", jobs = Api.JobRule.FILTERED)
    Future<Gaps> gaps(Caller caller, None request);

    /** Newest first. */
    @Api(route = "GET /v1/alerts/deliveries", scope = "alerts:read", jobs = Api.JobRule.FILTERED)
    Future<List<DeliveryView>> deliveries(Caller caller, Filter request);

    @Api(route = "GET /v1/alerts/deliveries/{id}", scope = "alerts:read", jobs = Api.JobRule.FILTERED)
    Future<DeliveryView> delivery(Caller caller, Id request);

    /** Puts a failed delivery back in its channel's queue, for the recipients who do not have it. */
    @Api(route = "POST /v1/alerts/deliveries/{id}/resend", scope = "alerts:write", jobs = Api.JobRule.FILTERED)
    Future<DeliveryView> resend(Caller caller, Id request);

    /** Makes one attempt to send a sample, and answers with how it went. */
    @Api(route = "POST /v1/alerts/channels/{name}/test", scope = "alerts:write", jobs = Api.JobRule.FILTERED)
    Future<DeliveryView> test(Caller caller, Name channel);

    @Api(route = "POST /v1/alerts/rules/{name}/snooze", scope = "alerts:write", jobs = Api.JobRule.FILTERED)
    Future<RuleOverride> snooze(Caller caller, Snooze request);

    @Api(route = "POST /v1/alerts/rules/{name}/disable", scope = "alerts:write", jobs = Api.JobRule.FILTERED)
    Future<RuleOverride> disable(Caller caller, Disable request);

    @Api(route = "POST /v1/alerts/rules/{name}/throttle", scope = "alerts:write", jobs = Api.JobRule.FILTERED)
    Future<RuleOverride> throttle(Caller caller, Throttle request);

    @Api(route = "GET /v1/alerts/rules/{name}/override", scope = "alerts:read", jobs = Api.JobRule.FILTERED)
    Future<RuleOverride> override(Caller caller, Name rule);

    @Api(route = "DELETE /v1/alerts/rules/{name}/override", scope = "alerts:write", jobs = Api.JobRule.FILTERED)
    Future<Void> removeOverride(Caller caller, Name rule);

    /** Those in force, and those to come. */
    @Api(route = "GET /v1/alerts/mutes", scope = "alerts:read", jobs = Api.JobRule.FILTERED)
    Future<List<MuteView>> mutes(Caller caller, None request);

    @Api(route = "POST /v1/alerts/mutes", scope = "alerts:write", creates = true, jobs = Api.JobRule.OWN_CHECK)
    Future<MuteView> mute(Caller caller, NewMute request);

    @Api(route = "DELETE /v1/alerts/mutes/{id}", scope = "alerts:write", jobs = Api.JobRule.FILTERED)
    Future<Void> unmute(Caller caller, Id request);

    @Api(route = "GET /v1/alerts/acks", scope = "alerts:read", jobs = Api.JobRule.FILTERED)
    Future<List<Acknowledgement>> acknowledgements(Caller caller, None request);

    @Api(route = "GET /v1/jobs/{job_key}/alert-ack", scope = "alerts:read")
    Future<Acknowledgement> acknowledgement(Caller caller, JobKey request);

    @Api(route = "POST /v1/jobs/{job_key}/alert-ack", scope = "alerts:ack")
    Future<Acknowledgement> acknowledge(Caller caller, Acknowledge request);

    @Api(route = "DELETE /v1/jobs/{job_key}/alert-ack", scope = "alerts:ack")
    Future<Void> removeAcknowledgement(Caller caller, JobKey request);

    record Id(UUID id) {}

    record Name(String name) {}

    record JobKey(String jobKey) {}

    /**
     * @param since only those that were raised then or later
     * @param untilId only older deliveries than this one
     */
    record Filter(
            @Nullable String jobKey,
            @Nullable String ruleName,
            @Nullable String channelName,
            AlertDelivery.@Nullable State state,
            @Nullable Instant since,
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

    /**
     * @param from null means now
     * @param jobKey globs with commas between them
     * @param jobKeys more globs
     */
    record NewMute(
            @Nullable Instant from,
            Instant until,
            @Nullable String ruleName,
            @Nullable String jobKey,
            @Nullable List<String> jobKeys,
            @Nullable String note) {}

    /** @param unmatched those of its globs that match no job now */
    record MuteView(
            UUID id,
            @Nullable String ruleName,
            @Nullable String jobKey,
            Instant from,
            Instant until,
            @Nullable String note,
            String createdBy,
            Instant createdAt,
            List<String> unmatched) {

        public static MuteView of(Mute mute, List<String> unmatched) {
            return new MuteView(
                    mute.id(),
                    mute.ruleName(),
                    mute.jobKey(),
                    mute.from(),
                    mute.until(),
                    mute.note(),
                    mute.createdBy(),
                    mute.createdAt(),
                    unmatched);
        }
    }

    /** @param until null means in three days */
    record Acknowledge(
            String jobKey,
            @Nullable Instant until,
            @Nullable String note) {}

    record Config(List<ChannelView> channels, List<AlertRule> rules, List<RuleOverride> overrides) {}

    /**
     * @param hasChannels false if there is no alerting at all, so that every job is unheard
     * @param brokenChannels those that have a problem
     * @param unheardJobs the keys of the caller's jobs whose failure reaches nobody; a rule that is disabled until
     *     further notice does not count
     */
    record Gaps(boolean hasChannels, List<ChannelView> brokenChannels, List<String> unheardJobs) {}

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
            @Nullable Instant deliveredAt,
            List<Recipient> recipients) {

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
                    delivery.deliveredAt(),
                    delivery.recipients());
        }
    }
}
