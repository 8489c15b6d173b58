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
import java.util.Set;
import java.util.stream.Collectors;

/** Says of each channel where it leads, and whether it works. */
record ChannelViews(Host host, AlertSender sender) {

    Future<List<ChannelView>> all(Sight sight) {
        Croniqfile file = host.configuration().current();
        return host.read(AlertEngine.class, engine -> {
                    engine.followTeams();
                    Set<String> used = sight.rules(engine.troubles.rules).stream()
                            .flatMap(rule -> rule.channels().stream())
                            .collect(Collectors.toSet());
                    return sender.channels().stream()
                            .filter(channel -> sight.isWhole() || used.contains(channel.name()))
                            .map(channel -> standing(engine.outbox, channel, sight))
                            .toList();
                })
                // Notifiers are strangers' code, so they are kept off the event loop.
                .compose(all -> host.offLoop(
                        () -> all.stream().map(one -> view(one, file, sight)).toList()));
    }

    private record Standing(Channel channel, int pending, Optional<AlertDelivery> lastTried) {}

    private static Standing standing(Outbox outbox, Channel channel, Sight sight) {
        int pending = sight.isWhole()
                ? outbox.waitingFor(channel.name())
                : (int) outbox.all().stream()
                        .filter(one -> one.state() == AlertDelivery.State.PENDING
                                && one.channel().equals(channel.name()))
                        .filter(sight::sees)
                        .count();
        // An error may quote the alert that met it.
        return new Standing(channel, pending, outbox.lastTried(channel.name()).filter(sight::sees));
    }

    private ChannelView view(Standing standing, Croniqfile file, Sight sight) {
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
        if (!sight.seesTarget(channel.name())) {
            target = "a channel of the server";
            problem = problem.map(told -> Sight.HIDDEN_ERROR);
        }
        return new ChannelView(
                channel.name(),
                channel.kind(),
                file.secrets().mask(target),
                standing.pending(),
                problem.map(file.secrets()::mask).orElse(null));
    }
}
