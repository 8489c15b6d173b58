package dev.croniq.alerts;

import dev.croniq.croniqfile.Croniqfile;
import dev.croniq.feature.Host;
import dev.croniq.plugin.alert.Channel;
import dev.croniq.plugin.alert.Notifier;
import dev.croniq.plugin.model.AlertDelivery;
import dev.croniq.plugin.operations.Alerts.ChannelView;
import io.vertx.core.Future;
import java.util.List;
import java.util.Optional;

/** Says of each channel where it leads, and whether it works. */
record ChannelViews(Host host, AlertSender sender) {

    Future<List<ChannelView>> all() {
        Croniqfile file = host.configuration().current();
        return host.read(
                        AlertEngine.class,
                        engine -> file.channels().stream()
                                .map(channel -> new Standing(
                                        channel,
                                        engine.outbox.waitingFor(channel.name()),
                                        engine.outbox.lastTried(channel.name())))
                                .toList())
                // Notifiers are strangers' code, so they are kept off the event loop.
                .compose(all -> host.offLoop(
                        () -> all.stream().map(one -> view(one, file)).toList()));
    }

    private record Standing(Channel channel, int pending, Optional<AlertDelivery> lastTried) {}

    private ChannelView view(Standing standing, Croniqfile file) {
        Channel channel = standing.channel();
        Optional<String> problem = standing.lastTried().map(AlertDelivery::error);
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
                standing.pending(),
                problem.map(file.secrets()::mask).orElse(null));
    }
}
