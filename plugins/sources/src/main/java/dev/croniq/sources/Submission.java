package dev.croniq.sources;

import dev.croniq.croniqfile.Croniqfile;
import dev.croniq.croniqfile.CroniqfileException;
import dev.croniq.croniqfile.Diagnostic;
import dev.croniq.croniqfile.SourceFile;
import dev.croniq.croniqfile.Sources;
import dev.croniq.feature.Configuration;
import dev.croniq.feature.Host;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.input.Checks;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.JobSources.SentFile;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Files that somebody wants a source to have.
 *
 * @param restored for a rollback, the version that they are from
 */
record Submission(
        Caller caller,
        String name,
        List<Sources.File> files,
        boolean adopts,
        @Nullable Content restored) {

    private static final int MOST_FILES = 10_000;
    private static final int LONGEST_PATH = 1000;

    static Submission of(Caller caller, String name, List<SentFile> files, @Nullable Boolean adopt) {
        return new Submission(caller, name, checked(files), Boolean.TRUE.equals(adopt), null);
    }

    static List<Sources.File> checked(List<SentFile> sent) {
        if (Checks.atMost("files", sent, MOST_FILES).isEmpty()) {
            throw OperationException.invalidValue("files", "must hold the Croniqfile");
        }
        Set<String> paths = new HashSet<>();
        for (SentFile file : sent) {
            if (file.path().isBlank() || file.path().length() > LONGEST_PATH || !paths.add(file.path())) {
                throw OperationException.invalidValue(
                        "files", "need different paths, of 1 to %d characters".formatted(LONGEST_PATH));
            }
        }
        return sent.stream()
                .map(file -> {
                    Map<String, List<String>> imports = Objects.requireNonNullElse(file.imports(), Map.of());
                    if (!imports.values().stream().allMatch(paths::containsAll)) {
                        throw OperationException.invalidValue(
                                "files", "lack one that %s imports".formatted(file.path()));
                    }
                    return new Sources.File(file.path(), file.path(), file.text(), imports);
                })
                .toList();
    }

    /** Compiles and checks them. */
    Future<Proposal> judge(Scene scene, Host host) {
        Configuration configuration = host.configuration();
        GrantedValues values = new GrantedValues(caller, configuration.loader().ownValues());
        return host.offLoop(() -> claimed(compile(configuration, values), scene))
                .compose(compiled -> host.read(
                                AppliedSources.class,
                                applied -> applied.renamesBy(
                                        name, compiled.file().definitions().jobs()))
                        .compose(renaming ->
                                host.offLoop(() -> check(compiled, renaming, scene, configuration, values.seen()))));
    }

    private SourceFile compile(Configuration configuration, GrantedValues values) {
        try {
            return configuration
                    .loader()
                    .loadSource(files, values, configuration.file().blocks(), true);
        } catch (CroniqfileException e) {
            throw Faults.refusal(Faults.Kind.INVALID, e.errors(), values.seen());
        }
    }

    /** Files from before a rename cannot tell of it, so a job that leaves as its former key returns is renamed back. */
    private SourceFile claimed(SourceFile compiled, Scene scene) {
        AppliedSources.Entry current = scene.sources().get(name);
        Map<String, String> successors =
                current == null ? Map.of() : current.stored().successors();
        Set<String> leaving =
                new HashSet<>(current == null ? List.of() : current.stored().guard());
        List<Job> written = compiled.file().definitions().jobs();
        for (Job job : written) {
            leaving.remove(job.key());
            leaving.remove(scene.jobs().containsKey(job.key()) ? null : job.renamedFrom());
        }
        List<Job> jobs = new ArrayList<>();
        for (Job job : written) {
            String later = successors.get(job.key());
            boolean returns = !scene.jobs().containsKey(job.key()) && leaving.remove(later);
            jobs.add(job.with()
                    .source(name)
                    .renamedFrom(returns ? later : job.renamedFrom())
                    .build());
        }
        return compiled.withJobs(jobs);
    }

    private Proposal check(
            SourceFile compiled, Renaming renaming, Scene scene, Configuration configuration, Secrets seen) {
        Croniqfile server = configuration.file();
        Faults faults = new Faults(
                compiled.places(), files.isEmpty() ? name : files.get(0).name());
        RightsCheck rights = new RightsCheck(this, scene, configuration.owners(), faults);
        List<Job> confined = rights.confine(compiled.file().definitions().jobs());
        rights.checkAlerts(compiled.file(), server.channels());
        LiveSource live = LiveSource.of(name, Content.of(compiled, confined), compiled, compiled.secret(), null);
        rights.checkCalendars(live.file().definitions());
        NeighbourCheck neighbours = new NeighbourCheck(this, scene, server, live.file(), faults);
        neighbours.check(renaming.renames());
        faults.refuseIfAny(seen);
        List<Job> jobs = compiled.file().definitions().jobs();
        Stream<String> warnings = Stream.of(
                        compiled.file().warnings().stream().map(Diagnostic::summary),
                        renaming.warnings(jobs, caller, scene),
                        Stream.ofNullable(scene.sources().get(name))
                                .flatMap(current -> renaming.keysUsedAgain(jobs, current.stored(), scene)),
                        neighbours.warnings())
                .flatMap(some -> some);
        return new Proposal(live, renaming.renames(), warnings.map(seen::mask).toList());
    }
}
