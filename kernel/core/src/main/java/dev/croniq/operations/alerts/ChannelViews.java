package dev.croniq.operations.alerts;

import dev.croniq.croniqfile.Croniqfile;
import dev.croniq.plugin.alert.Channel;
import dev.croniq.plugin.alert.Notifier;
import dev.croniq.plugin.model.AlertDelivery;
import dev.croniq.plugin.model.Ids;
import dev.croniq.plugin.operations.Alerts.ChannelView;
import io.vertx.core.Future;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Says of each channel where it leads, and whether it works. */
public record ChannelViews(Services services, AlertSender sender, Map<String, String> environment) {
    public Future<List<ChannelView>> all() {
        Croniqfile file = services.configuration().current();
        return services.scheduler()
                .read(engine -> engine.alerts().outbox().all().toList())
                // Notifiers are strangers' code, so they are kept off the event loop.
                .compose(deliveries -> services.vertx()
                        .executeBlocking(
                                () -> file.channels().stream()
                                        .map(channel -> view(channel, file, deliveries))
                                        .toList(),
                                false));
    }

    private ChannelView view(Channel channel, Croniqfile file, List<AlertDelivery> all) {
        List<AlertDelivery> own = all.stream()
                .filter(delivery -> delivery.channel().equals(channel.name()))
                .toList();
        Optional<String> problem = own.stream()
                .filter(delivery -> delivery.attempts() > 0)
                .max(Comparator.comparing(delivery -> delivery.alert().id(), Ids.ORDER))
                .map(AlertDelivery::error);
        String target = channel.kind();
        try {
            Notifier notifier = sender.notifier(channel);
            target = notifier.describe(channel);
            Optional<String> missing = notifier.missing(channel, file.blocks(), environment);
            problem = missing.isPresent() ? missing : problem;
        } catch (RuntimeException | LinkageError e) {
            problem = Optional.of("its plugin failed: " + e);
        }
        return new ChannelView(
                channel.name(),
                channel.kind(),
                file.secrets().mask(target),
                (int) own.stream()
                        .filter(delivery -> delivery.state() == AlertDelivery.State.PENDING)
                        .count(),
                problem.map(file.secrets()::mask).orElse(null));
    }
}
