package dev.croniq.sources;

import dev.croniq.feature.Configuration;
import dev.croniq.feature.Feature;
import dev.croniq.feature.Host;
import dev.croniq.feature.turns.Participant;
import dev.croniq.feature.turns.Turn;
import dev.croniq.plugin.operations.JobSources;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.pf4j.Extension;

@Extension
public final class SourcesPlugin implements Feature, Participant.Factory {
    private volatile @Nullable Configuration configuration;

    @Override
    public void install(Host host) {
        configuration = host.configuration();
        Deployer deployer = new Deployer(host);
        ServerFile serverFile = new ServerFile(host, deployer);
        host.configuration().planWith(serverFile::planReload);
        host.add(JobSources.class, new SourceOperations(host, deployer, serverFile));
        host.at(Host.Stage.STORE_OPEN, serverFile::checkAtStart);
        host.at(Host.Stage.SCHEDULING, () -> host.deploy(new SecretWatch(host)));
    }

    @Override
    public Set<String> documentKinds() {
        return Set.of(StoredSource.KIND, Reservations.KIND, NeededSecrets.KIND);
    }

    @Override
    public Participant create(Turn turn, Participant.Saved saved) {
        List<StoredSource> stored = new ArrayList<>();
        saved.each(StoredSource.KIND, StoredSource.class, (name, source) -> stored.add(source));
        Reservations reservations = new Reservations(turn, saved);
        Configuration installed = configuration;
        // The doctor only tries the documents.
        return installed == null ? new Participant() {} : new AppliedSources(turn, stored, reservations, installed);
    }
}
