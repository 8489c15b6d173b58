package dev.croniq.alerts;

import dev.croniq.croniqfile.Croniqfile;
import dev.croniq.feature.Host;
import dev.croniq.plugin.alert.Channel;
import dev.croniq.plugin.alert.Notifier;
import dev.croniq.plugin.model.AlertDelivery;
import dev.croniq.plugin.model.Ids;
import dev.croniq.plugin.operations.Alerts.ChannelView;
import dev.croniq.plugin.operations.Server;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Says of each channel where it leads, and whether it works. */
record ChannelViews(Host host, AlertSender sender) {
    Future<Optional<Server.Finding>> finding() {
        return all().map(channels -> Server.Finding.of(
                "alert_channels",
                Server.Severity.WARNING,
                "Alerts do not reach their channel",
                "Mend the channel, then try it with croniq alerts test CHANNEL.",
                channels.stream()
                        .filter(channel -> channel.problem() != null)
                        .map(channel -> channel.name() + ": " + channel.problem())));
    }

    Future<List<ChannelView>> all() {
        Croniqfile file = host.configuration().current();
        return host.read(AlertEngine.class, engine -> engine.outbox.all().toList())
                // Notifiers are strangers' code, so they are kept off the event loop.
                .compose(deliveries -> host.offLoop(() -> file.channels().stream()
                        .map(channel -> view(channel, file, deliveries))
                        .toList()));
    }

    private ChannelView view(Channel channel, Croniqfile file, List<AlertDelivery> all) {
        List<AlertDelivery> own = all.stream()
                .filter(delivery -> delivery.channel().equals(channel.name()))
                .toList();
        Optional<String> problem = own.stream()
                .filter(delivery -> delivery.attempts() > 0 || delivery.triedAt() != null)
                .max(Comparator.comparing(
                                AlertDelivery::triedAt, Comparator.nullsFirst(Comparator.<Instant>naturalOrder()))
                        .thenComparing(delivery -> delivery.alert().id(), Ids.ORDER))
                .map(AlertDelivery::error);
        String target = channel.kind();
        try {
            Notifier notifier = sender.notifier(channel);
            target = notifier.describe(channel);
            Optional<String> missing =
                    notifier.missing(channel, file.blocks(), host.settings().variables());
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
