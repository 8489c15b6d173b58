package dev.croniq.plugin.alert;

import dev.croniq.plugin.PluginContext;
import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.LanguageExtension;
import dev.croniq.plugin.language.Problems;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The extension point that delivers alerts. The plugin alerts decides when there is one, stores it, and retries; a
 * notifier claims one kind of channel and makes one attempt at a time.
 */
public interface Notifier extends LanguageExtension {
    /** The directive that makes a channel this notifier's, in lower case: {@code channel ops { KIND … }}. */
    String kind();

    /** Checks a channel of this kind. It may throw a {@code DirectiveException}, and must have no other effect. */
    void check(Channel channel, Problems problems);

    /**
     * Makes one attempt. It is called on a thread of its own, so it may block; after two minutes it is interrupted and
     * has failed. Any failure is retried, unless a {@link DeliveryException} says otherwise. After a crash, an alert
     * may be sent again with the same id.
     */
    Future<Void> send(Alert alert, Channel channel, PluginContext context);

    /**
     * What Croniq calls for an attempt. Override it for a channel whose recipients can fail one by one.
     *
     * @param settled those who have the alert or have refused it for good, by address; they must not get it again
     * @return all of the channel's recipients, the settled ones as they were given; none if it does not tell them apart
     */
    default Future<List<Recipient>> sendToEach(
            Alert alert, Channel channel, PluginContext context, Map<String, Recipient> settled) {
        return send(alert, channel, context).map(List.of());
    }

    /** Where the channel leads, as anyone who may read alerts can see it. It must hold no secret. */
    default String describe(Channel channel) {
        return kind();
    }

    /**
     * What keeps a valid channel from working, as a sentence that says what to set up. It must not block.
     *
     * @param blocks the top-level blocks that plugins claim
     */
    default Optional<String> missing(Channel channel, List<Directive> blocks, Map<String, String> environment) {
        return Optional.empty();
    }

    /** A channel that the environment sets up to hear of every final failure, whatever the rules and snoozes. */
    default Optional<Channel> failureHook(Map<String, String> environment) {
        return Optional.empty();
    }

    /** The default, with the backoff between attempts, keeps trying for about a day. */
    default int maxAttempts() {
        return 56;
    }
}
