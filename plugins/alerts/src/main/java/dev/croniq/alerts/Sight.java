package dev.croniq.alerts;

import dev.croniq.feature.Owners;
import dev.croniq.plugin.alert.Channel;
import dev.croniq.plugin.model.AlertDelivery;
import dev.croniq.plugin.model.AlertRule;
import dev.croniq.plugin.model.Silence.Mute;
import dev.croniq.plugin.operations.Alerts.DeliveryView;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.runner.common.Glob;
import java.util.List;
import java.util.Optional;

/** What a caller may learn of alerts. One that is limited gets only what bears on its own jobs. */
record Sight(Caller caller, Owners owners, List<Channel> serverChannels) {

    /** Takes the place of an error, which may name the host or a recipient. */
    static final String HIDDEN_ERROR = "the server's channel failed; its admin can see why";

    /** Whether it may learn where the channel leads. */
    boolean seesTarget(String channel) {
        return isWhole() || serverChannels.stream().noneMatch(one -> one.name().equals(channel));
    }

    DeliveryView view(AlertDelivery delivery) {
        return DeliveryView.of(
                seesTarget(delivery.channel())
                        ? delivery
                        : delivery.withRecipients(List.of()).withError(delivery.error() == null ? null : HIDDEN_ERROR));
    }

    /** Of the rules, a limited caller may hold back only those of its teams. */
    void requireOwnRule(String name) {
        if (caller.teams().stream().map(TeamRules::nameFor).noneMatch(name::equals)) {
            caller.requireAllJobs();
        }
    }

    boolean isWhole() {
        return caller.jobKeys().isEmpty();
    }

    boolean sees(AlertDelivery delivery) {
        String jobKey = delivery.alert().jobKey();
        return jobKey == null ? isWhole() || owners.isChannelOf(caller, delivery.channel()) : caller.mayUse(jobKey);
    }

    List<AlertRule> rules(List<AlertRule> all) {
        return isWhole()
                ? all
                : all.stream()
                        .filter(rule ->
                                rule.only() == null || rule.only().stream().anyMatch(caller::mayUse))
                        .map(rule -> rule.withJobKeys(own(rule.jobKeys())))
                        .filter(rule -> !rule.jobKeys().isEmpty())
                        .toList();
    }

    boolean seesRule(String name, List<AlertRule> all) {
        return isWhole() || rules(all).stream().anyMatch(rule -> rule.name().equals(name));
    }

    /** The note of one that also names other jobs may tell of them. */
    Optional<Mute> mute(Mute mute, List<AlertRule> rules) {
        if (isWhole() || isOwn(mute)) {
            return Optional.of(mute);
        }
        String jobs = mute.jobKey() == null ? null : String.join(", ", own(List.of(mute.jobKey())));
        boolean applies = !"".equals(jobs) && (mute.ruleName() == null || seesRule(mute.ruleName(), rules));
        String note = jobs == null ? mute.note() : null;
        return Optional.of(new Mute(
                        mute.id(),
                        mute.ruleName(),
                        jobs,
                        mute.from(),
                        mute.until(),
                        note,
                        mute.createdBy(),
                        mute.createdAt()))
                .filter(part -> applies);
    }

    /** Whether it holds back the alerts of the caller's jobs alone. */
    boolean isOwn(Mute mute) {
        return mute.jobKey() != null && Glob.coverAll(caller.jobKeys(), Glob.split(mute.jobKey()));
    }

    private List<String> own(List<String> lists) {
        return lists.stream()
                .map(Glob::split)
                .flatMap(List::stream)
                .filter(caller::touches)
                .toList();
    }
}
