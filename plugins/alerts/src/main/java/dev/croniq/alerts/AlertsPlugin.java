package dev.croniq.alerts;

import dev.croniq.feature.Feature;
import dev.croniq.feature.Host;
import dev.croniq.feature.Owners;
import dev.croniq.feature.turns.Participant;
import dev.croniq.feature.turns.Turn;
import dev.croniq.plugin.language.BlockChecker;
import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.Problems;
import dev.croniq.plugin.operations.Alerts;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.pf4j.Extension;

/** Claims the Croniqfile's {@code alerts} block, so that a file with one is refused where nothing would raise them. */
@Extension
public final class AlertsPlugin implements Feature, Participant.Factory, BlockChecker {
    private volatile Map<String, Instant> lastSuccesses = Map.of();
    private volatile Supplier<Owners> owners = () -> Owners.NONE;

    @Override
    public void install(Host host) {
        owners = () -> host.configuration().owners();
        host.at(
                Host.Stage.STORE_OPEN,
                () -> LastSuccesses.read(host.store()).onSuccess(found -> lastSuccesses = found));
        AlertSender sender = new AlertSender(host);
        ChannelViews channels = new ChannelViews(host, sender);

        host.add(Alerts.class, new AlertOperations(host, channels));

        host.at(Host.Stage.SCHEDULING, () -> host.deploy(new DeliveryLoop(host, sender)));
    }

    @Override
    public Set<String> documentKinds() {
        return Set.of(AlertEngine.DELIVERY, Troubles.KIND, Silences.OVERRIDE, Silences.MUTE, Silences.ACK);
    }

    @Override
    public Participant create(Turn turn, Participant.Saved saved) {
        return new AlertEngine(turn, saved, lastSuccesses, owners);
    }

    @Override
    public String block() {
        return "alerts";
    }

    /** The language compiles this block itself, since its rules are part of a file's definitions. */
    @Override
    public void check(Directive block, Problems problems) {}
}
