package dev.croniq.sources;

import static java.util.Objects.requireNonNullElse;

import com.cronutils.model.field.expression.Between;
import dev.croniq.croniqfile.Croniqfile;
import dev.croniq.croniqfile.Sources;
import dev.croniq.feature.Host;
import dev.croniq.feature.reports.JobReport;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.input.Checks;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.JobSources;
import dev.croniq.plugin.operations.JobSources.Version.Cause;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.operations.Plan;
import dev.croniq.plugin.operations.Reload;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.sources.AppliedSources.Entry;
import dev.croniq.sources.Deployer.Order;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

record SourceOperations(Host host, Deployer deployer, ServerFile serverFile) implements JobSources {

    @Override
    public Future<List<SourceView>> list(Caller caller, Operation.None request) {
        return host.read(AppliedSources.class, AppliedSources::entries)
                .compose(entries -> entries.isEmpty()
                        ? host.offLoop(() -> views(caller, entries, List.of()))
                        : host.withJobs(caller, jobs -> views(caller, entries, jobs)));
    }

    private List<SourceView> views(Caller caller, Map<String, Entry> entries, List<JobReport> live) {
        Croniqfile server = host.configuration().file();
        List<SourceView> views = new ArrayList<>();
        int jobs = (int) server.definitions().jobs().stream()
                .filter(job -> caller.mayUse(job.key()))
                .count();
        if (jobs > 0 || (caller.jobKeys().isEmpty() && !server.sources().files().isEmpty())) {
            views.add(new SourceView(SERVER, jobs, null, null));
        }
        if (!entries.isEmpty()) {
            SourceProblems problems = new SourceProblems(host.configuration(), live);
            for (Entry entry : entries.values()) {
                Version latest = entry.stored().latest().version();
                if (entry.stored().isOpenTo(caller)) {
                    views.add(new SourceView(entry.stored().name(), latest.jobs(), latest, problems.of(entry)));
                }
            }
        }
        return views;
    }

    @Override
    public Future<List<Version>> history(Caller caller, Named request) {
        return host.read(AppliedSources.class, AppliedSources::entries)
                .map(entries -> find(entries, caller, request.name()).steps().stream()
                        .map(StoredSource.Step::version)
                        .toList());
    }

    @Override
    public Future<List<Plan.Change>> diff(Caller caller, Between request) {
        Checks.within("from", request.from(), 0, 0, Integer.MAX_VALUE);
        Checks.within("to", request.to(), 1, 1, Integer.MAX_VALUE);
        return deployer.inTurn(scene -> {
            StoredSource source = find(scene.sources(), caller, request.name());
            int to = requireNonNullElse(request.to(), source.version());
            int from = requireNonNullElse(request.from(), to - 1);
            return compiled(source, to, caller)
                    .compose(after -> compiled(source, from, caller)
                            .compose(before -> host.offLoop(() -> {
                                Hidden hidden = deployer.hidden(before, after);
                                Map<String, String> renames = from == 0 ? Map.of() : source.renames(from, to);
                                return hidden.in(new Comparison(caller, hidden)
                                        .between(before.file(), Definitions.NONE, after.file(), renames));
                            })));
        });
    }

    @Override
    public Future<SourceText> text(Caller caller, Named request) {
        return deployer.inTurn(scene -> {
            StoredSource source = find(scene.sources(), caller, request.name());
            return compiled(source, source.version(), caller).compose(live -> host.offLoop(() -> textOf(live, caller)));
        });
    }

    /** Whole or not at all, since a text with masks in it would be applied with them. */
    private SourceText textOf(LiveSource live, Caller caller) {
        List<Sources.File> files = live.content().files();
        if (files.size() > 1) {
            return new SourceText(null, "it has imports or calendar files");
        }
        boolean seesAll = caller.has(Scope.ADMIN) && caller.jobKeys().isEmpty();
        boolean hasHidden = !live.file().channels().isEmpty()
                || !live.channelsAway().isEmpty()
                || live.file().definitions().jobs().stream().anyMatch(job -> !Comparison.mayEdit(caller, job));
        if (hasHidden && !seesAll) {
            return new SourceText(null, "it has channels or commands that you may not read");
        }
        String text = files.isEmpty() ? "" : files.get(0).text();
        return deployer.hidden(live, live).secrets().mask(text).equals(text)
                ? new SourceText(text, null)
                : new SourceText(null, "a secret is written in it");
    }

    @Override
    public Future<Plan> plan(Caller caller, Draft request) {
        Submission submission = Submission.of(caller, name(request.name()), request.files(), request.adopt());
        return deployer.inTurn(
                scene -> deployer.deploy(scene, submission, new Order(Cause.APPLY, null, null, true, null)));
    }

    @Override
    public Future<Plan> apply(Caller caller, Apply request) {
        // A standby that is being reloaded, which then puts the file in force itself.
        if (request.name().equals(SERVER) && caller.type() == Caller.Type.SYSTEM) {
            return serverFile.prepare(
                    Submission.checked(request.files()), new Reload.Request(request.dryRun(), request.planId()));
        }
        Submission submission = Submission.of(caller, name(request.name()), request.files(), request.adopt());
        String commit = request.commit() == null ? null : Checks.name("commit", request.commit());
        return deployer.inTurn(scene -> deployer.deploy(
                scene,
                submission,
                new Order(Cause.APPLY, null, commit, Boolean.TRUE.equals(request.dryRun()), request.planId())));
    }

    @Override
    public Future<Plan> rollback(Caller caller, Rollback request) {
        return deployer.inTurn(scene -> {
            StoredSource source = find(scene.sources(), caller, request.name());
            int version = request.version() == null ? source.previousVersion() : request.version();
            Order order = new Order(
                    Cause.ROLLBACK,
                    version,
                    source.step(version).version().commit(),
                    Boolean.TRUE.equals(request.dryRun()),
                    request.planId());
            return deployer.content(source, version)
                    .compose(content -> deployer.deploy(
                            scene, new Submission(caller, source.name(), content.files(), false, content), order));
        });
    }

    @Override
    public Future<Plan> delete(Caller caller, Delete request) {
        return deployer.inTurn(scene -> {
            StoredSource source = find(scene.sources(), caller, request.name());
            Order order = new Order(Cause.DELETE, null, null, Boolean.TRUE.equals(request.dryRun()), request.planId());
            return deployer.deploy(scene, new Submission(caller, source.name(), List.of(), false, null), order);
        });
    }

    /** Version 0 is the state before the first. */
    private Future<LiveSource> compiled(StoredSource source, int version, Caller caller) {
        Restorer restorer = new Restorer(host.configuration());
        return (version == 0 ? Future.succeededFuture(Content.EMPTY) : deployer.content(source, version))
                .compose(content -> host.offLoop(() -> {
                    LiveSource live = restorer.recall(source.name(), content);
                    live.file().definitions().jobs().forEach(job -> caller.requireJob(job.key()));
                    return live;
                }));
    }

    private static StoredSource find(Map<String, Entry> entries, Caller caller, String name) {
        Entry entry = entries.get(name(name));
        if (entry == null || !entry.stored().isOpenTo(caller)) {
            throw OperationException.notFound("source", name);
        }
        return entry.stored();
    }

    private static String name(String name) {
        if (name.equals(SERVER)) {
            throw OperationException.invalidValue(
                    "name",
                    "is that of the server's own Croniqfile, which `croniq reload` applies and `croniq audit` follows");
        }
        if (!name.matches("[a-z0-9][a-z0-9._-]{0,63}")) {
            throw OperationException.invalidValue(
                    "name", "of a source has up to 64 lower-case letters, digits, '.', '_' and '-'");
        }
        return name;
    }
}
