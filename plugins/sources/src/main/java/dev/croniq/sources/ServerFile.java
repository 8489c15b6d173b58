package dev.croniq.sources;

import dev.croniq.croniqfile.Croniqfile;
import dev.croniq.croniqfile.CroniqfileException;
import dev.croniq.croniqfile.CroniqfileLoader;
import dev.croniq.croniqfile.Sources;
import dev.croniq.feature.Configuration;
import dev.croniq.feature.Host;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.JobSources;
import dev.croniq.plugin.operations.Plan;
import dev.croniq.plugin.operations.Reload;
import dev.croniq.plugin.store.Documents;
import dev.croniq.plugin.store.Unreadable;
import io.vertx.core.Future;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The server's own Croniqfile as one of the sources: it gets the same plan, and may touch no other. */
record ServerFile(Host host, Deployer deployer) {

    private static final String CLASH = "source_clash";

    Future<?> checkAtStart() {
        return clash(host.configuration().own()).map(clash -> {
            clash.ifPresent(why -> {
                throw new SetupException(why);
            });
            return clash;
        });
    }

    /** A reload may be what mends a cluster that has no leader, so it goes without a plan where none can be had. */
    Future<Optional<Plan>> planReload(Croniqfile file, Reload.Request request) {
        return clash(file).compose(clash -> {
            if (clash.isPresent()) {
                throw OperationException.conflict(CLASH, clash.get());
            }
            return (host.standsBy() ? askLeader(file, request) : prepare(file, request))
                    .map(Optional::of)
                    .recover(failure -> failure instanceof OperationException refusal
                                    && !refusal.code().equals(CLASH)
                            ? Future.succeededFuture(Optional.empty())
                            : Future.failedFuture(failure));
        });
    }

    /** For the file of a node that stands by. The leader will compile it with its own values, so the plan does too. */
    Future<Plan> prepare(List<Sources.File> files, Reload.Request request) {
        return host.offLoop(() -> {
                    try {
                        return host.configuration()
                                .loader()
                                .with(CroniqfileLoader.Outside.OPTIONAL)
                                .load(new Sources(files, List.of()));
                    } catch (CroniqfileException e) {
                        throw Faults.refusal(Faults.Kind.INVALID, e.errors(), Secrets.NONE);
                    }
                })
                .compose(file -> prepare(file, request));
    }

    private Future<Plan> askLeader(Croniqfile file, Reload.Request request) {
        var files = file.sources().files().stream()
                .map(one -> new JobSources.SentFile(one.path(), one.text(), one.imports()))
                .toList();
        return host.operations()
                .sources()
                .apply(
                        Caller.SYSTEM,
                        new JobSources.Apply(JobSources.SERVER, files, null, null, request.dryRun(), request.planId()));
    }

    /** Plans the reload and, if it is to go ahead, takes its names in the scheduler's turn, as an apply does. */
    private Future<Plan> prepare(Croniqfile file, Reload.Request request) {
        return plan(file).compose(plan -> {
            if (Boolean.TRUE.equals(request.dryRun())
                    || (request.planId() != null && !request.planId().equals(plan.id()))) {
                return Future.succeededFuture(plan);
            }
            return host.offLoop(() -> Names.in(file))
                    .compose(names -> host.ask(AppliedSources.class, applied -> applied.reserve(names)))
                    .map(clash -> {
                        if (clash.isPresent()) {
                            throw OperationException.conflict(CLASH, refusal(file, clash.get()));
                        }
                        return plan;
                    });
        });
    }

    private Future<Plan> plan(Croniqfile file) {
        return deployer.inTurn(scene -> host.read(
                        AppliedSources.class,
                        applied -> applied.renamesBy(
                                JobSources.SERVER, file.definitions().jobs()))
                .compose(renaming -> host.offLoop(() -> {
                    Configuration configuration = host.configuration();
                    Croniqfile before = configuration.file();
                    var hidden = new Hidden(configuration.secrets().and(file.secrets()), List.of());
                    return new Prospect(Caller.SYSTEM, scene, before, file, renaming.renames(), hidden)
                            .plan(
                                    JobSources.SERVER,
                                    0,
                                    before.sources().fingerprint()
                                            + file.sources().fingerprint(),
                                    new Comparison(Caller.SYSTEM, hidden)
                                            .between(configuration.settings(), file.settings()),
                                    renaming.warnings(file.definitions().jobs(), Caller.SYSTEM, scene)
                                            .toList());
                })));
    }

    /** It asks the store, since a node that starts or stands by has no scheduler. */
    private Future<Optional<String>> clash(Croniqfile file) {
        Documents documents = host.store().documents();
        return documents
                .list(StoredSource.KIND)
                .compose(all -> host.offLoop(() -> {
                    Set<String> names = all.isEmpty() ? Set.of() : Names.in(file);
                    Stream<StoredSource> sources = all.stream()
                            .flatMap(document ->
                                    Unreadable.readOrSetAside(documents, document, StoredSource.class).stream());
                    return Names.clash(names, sources).map(clash -> refusal(file, clash));
                }));
    }

    private static String refusal(Croniqfile file, String clash) {
        List<Sources.File> files = file.sources().files();
        return "%s: %s; remove it from the one or the other"
                .formatted(files.isEmpty() ? "the server" : files.get(0).name(), clash);
    }
}
