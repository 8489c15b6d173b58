package dev.croniq.sources;

import dev.croniq.croniqfile.Croniqfile;
import dev.croniq.feature.Configuration;
import dev.croniq.feature.turns.Addition;
import dev.croniq.feature.turns.Participant;
import dev.croniq.feature.turns.Turn;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.ProvidedBy;
import dev.croniq.plugin.alert.Channel;
import dev.croniq.plugin.model.AuditEvent;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.plugin.operations.JobSources;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The sources in force. It is a part of the scheduler, so a source is stored in the commit that changes its jobs. */
final class AppliedSources implements Participant {
    private static final Logger LOG = LoggerFactory.getLogger(AppliedSources.class);

    record Entry(StoredSource stored, LiveSource live) {}

    final Turn turn;
    private final Configuration configuration;
    private final Reservations reservations;

    /** Replaced and never changed, so that a plan can tell whether it still stands. */
    private Map<String, Entry> entries;

    private Definitions file = Definitions.NONE;

    /** Blocks, on the worker that builds the scheduler. */
    AppliedSources(Turn turn, List<StoredSource> stored, Reservations reservations, Configuration configuration) {
        this.reservations = reservations;
        this.turn = turn;
        this.configuration = configuration;
        Restorer restorer = new Restorer(configuration);
        entries = new TreeMap<>();
        for (StoredSource one : stored) {
            LiveSource live = restorer.restore(
                    one.name(), one.content(), restorer.secretsOf(one.content().secrets()));
            entries.put(one.name(), new Entry(one, live));
            if (live.lack() != null) {
                LOG.error("Runs and alerts of the source '{}' wait, since {}", one.name(), live.lack());
            }
        }
    }

    Map<String, Entry> entries() {
        return entries;
    }

    Definitions file() {
        return file;
    }

    /** A clash is refused on either side. Should a node's start and an apply cross, the server's file wins. */
    @Override
    public Addition addTo(Definitions serverFile) {
        file = serverFile;
        Set<String> taken = entries.isEmpty() ? Set.of() : Names.in(serverFile);
        Definitions all = new Definitions(
                new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new HashMap<>(), new ArrayList<>());
        Secrets secrets = Secrets.NONE;
        List<Channel> channels = new ArrayList<>();
        Map<String, String> away = new HashMap<>();
        for (Entry entry : entries.values()) {
            LiveSource live = entry.live();
            Definitions own = live.file().definitions();
            if (!Collections.disjoint(taken, entry.stored().names())) {
                LOG.error("The server's Croniqfile hides a part of the source '{}'; see `croniq sources`", live.name());
                own = Names.without(own, taken);
            }
            all.jobs().addAll(own.jobs());
            all.schedules().addAll(own.schedules());
            all.calendars().addAll(own.calendars());
            all.groups().putAll(own.groups());
            all.alertRules().addAll(own.alertRules());
            secrets = live.file().secrets().isEmpty()
                    ? secrets
                    : secrets.and(live.file().secrets());
            channels.addAll(live.file().channels());
            live.channelsAway().forEach(name -> away.put(name, String.valueOf(live.lack())));
        }
        Addition addition = entries.isEmpty() ? Addition.NONE : new Addition(all, secrets);
        configuration.extend(server -> extended(server, addition, channels), away);
        return addition;
    }

    /** Keeps the names of a file that is being reloaded from all sources, or answers how one has them already. */
    Optional<String> reserve(Set<String> names) {
        Optional<String> clash = Names.clash(names, entries.values().stream().map(Entry::stored));
        if (clash.isEmpty()) {
            reservations.take(names, Names.in(configuration.file()));
        }
        return clash;
    }

    /** What the scheduler would rename if this source had these jobs. */
    Renaming renamesBy(String source, List<Job> jobs) {
        List<Job> all = new ArrayList<>(jobs);
        all.addAll(source.equals(JobSources.SERVER) ? List.of() : file.jobs());
        entries.values().stream()
                .filter(entry -> !entry.stored().name().equals(source))
                .forEach(entry -> all.addAll(entry.live().file().definitions().jobs()));
        return Renaming.of(turn.scheduler().renamesBy(all));
    }

    /** Refuses if anything that the proposal was judged by has changed since. */
    void commit(Scene scene, Proposal proposal, StoredSource stored, AuditEvent event) {
        reservations.requireFree(stored.names());
        Map<String, Job> jobs = new HashMap<>();
        turn.jobs().forEach(job -> jobs.put(job.key(), job.job()));
        boolean same = entries == scene.sources()
                && file.equals(scene.file())
                && turn.scheduler().calendars().equals(scene.calendars())
                && renamesBy(stored.name(), proposal.jobs()).renames().equals(proposal.renames())
                && Stream.concat(proposal.jobs().stream().map(Job::key), proposal.renames().values().stream())
                        .allMatch(key -> Objects.equals(jobs.get(key), scene.job(key)));
        if (!same) {
            throw OperationException.conflict(
                    "plan_changed", "the server's jobs changed meanwhile; nothing was applied");
        }
        Entry old = entries.get(stored.name());
        if (turn.scheduler().isMemoryFull()
                && stored.names().size()
                        > (old == null ? 0 : old.stored().names().size())) {
            throw new OperationException(
                    429, "memory_full", "the server's heap has no room for more jobs; raise its -Xmx");
        }
        turn.save(StoredSource.KIND, stored.name(), stored);
        turn.save(
                NeededSecrets.KIND,
                stored.name(),
                new NeededSecrets(stored.content().secrets()));
        replace(new Entry(stored, proposal.live()));
        turn.audit(event);
        boolean anyDefines =
                entries.values().stream().anyMatch(one -> !one.stored().names().isEmpty());
        turn.insist(
                anyDefines
                        ? "this store holds sources, whose jobs would stop; running them "
                                + ProvidedBy.Missing.advice(JobSources.class)
                        : null);
    }

    /** For the same version with other secrets. */
    boolean refresh(Entry old, LiveSource live) {
        boolean current = old.equals(entries.get(live.name()));
        if (current) {
            replace(new Entry(old.stored(), live));
        }
        return current;
    }

    private void replace(Entry entry) {
        entries = new TreeMap<>(entries);
        entries.put(entry.stored().name(), entry);
        turn.redefine();
    }

    private static Croniqfile extended(Croniqfile server, Addition addition, List<Channel> channels) {
        return addition.equals(Addition.NONE)
                ? server
                : new Croniqfile(
                        server.definitions().and(addition.definitions()),
                        server.settings(),
                        server.secrets().and(addition.secrets()),
                        server.blocks(),
                        Stream.concat(server.channels().stream(), channels.stream())
                                .toList(),
                        server.warnings(),
                        server.sources());
    }
}
