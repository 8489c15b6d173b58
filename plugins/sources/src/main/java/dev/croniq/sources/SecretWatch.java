package dev.croniq.sources;

import dev.croniq.feature.Host;
import dev.croniq.plugin.Repeat;
import io.vertx.core.Context;
import io.vertx.core.Deployable;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows the files that sources read their secrets from, so that one that is rotated or was missing needs no apply. On a
 * standby, it says which secrets would be missing after a failover.
 */
record SecretWatch(Host host) implements Deployable {
    private static final Logger LOG = LoggerFactory.getLogger(SecretWatch.class);
    private static final Duration LOOK_EVERY = Duration.ofSeconds(2);

    @Override
    public Future<?> deploy(Context context) {
        return Repeat.every(context.owner(), LOOK_EVERY, () -> host.standsBy() ? lookAhead() : follow());
    }

    private Future<?> lookAhead() {
        Restorer restorer = new Restorer(host.configuration());
        return host.store()
                .documents()
                .list(NeededSecrets.KIND)
                .compose(all -> host.offLoop(() -> all.stream()
                        .flatMap(source -> restorer
                                .lacking(source.as(NeededSecrets.class).names())
                                .stream()
                                .map(names -> "it lacks %s, which the source '%s' needs"
                                        .formatted(names, source.key().id())))
                        .collect(Collectors.joining("; "))))
                .onSuccess(lack -> host.configuration().lack(lack.isEmpty() ? null : lack));
    }

    private Future<?> follow() {
        host.configuration().lack(null);
        return host.read(AppliedSources.class, AppliedSources::entries)
                .compose(entries -> Future.join(entries.values().stream()
                        .filter(entry ->
                                entry.stored().content().secrets().stream().anyMatch(name -> name.startsWith("file.")))
                        .map(this::look)
                        .toList()));
    }

    /** A file that vanishes or is emptied, as while it is replaced, leaves the value that it had. */
    private Future<?> look(AppliedSources.Entry entry) {
        LiveSource live = entry.live();
        Restorer restorer = new Restorer(host.configuration());
        return host.offLoop(() -> {
                    Map<String, String> secrets = new HashMap<>(live.secrets());
                    restorer.secretsOf(live.content().secrets()).forEach((name, value) -> {
                        if (!value.isEmpty()) {
                            secrets.put(name, value);
                        }
                    });
                    return secrets.equals(live.secrets())
                            ? live
                            : restorer.restore(live.name(), live.content(), secrets);
                })
                .compose(fresh -> fresh.secrets().equals(live.secrets())
                        ? Future.succeededFuture()
                        : host.ask(AppliedSources.class, applied -> applied.refresh(entry, fresh))
                                .onSuccess(done -> tell(fresh)));
    }

    private static void tell(LiveSource source) {
        if (source.lack() == null) {
            LOG.info("The source '{}' has read its secrets anew", source.name());
        } else {
            LOG.error("Runs and alerts of the source '{}' wait, since {}", source.name(), source.lack());
        }
    }
}
