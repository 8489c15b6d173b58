package dev.croniq.sources;

import dev.croniq.feature.Host;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.AuditEvent;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.JobSources.Version;
import dev.croniq.plugin.operations.Plan;
import dev.croniq.plugin.store.Document;
import dev.croniq.plugin.store.Documents;
import dev.croniq.sources.StoredSource.Step;
import io.vertx.core.Future;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans a submission, and makes it the next version of its source. */
final class Deployer {
    private static final int MOST_SOURCES = 1000;
    private static final int MOST_AUDITED = 100;

    /** @param planId refuses any other plan */
    record Order(
            Version.Cause cause,
            @Nullable Integer restored,
            @Nullable String commit,
            boolean dryRun,
            @Nullable String planId) {}

    private record Planned(Proposal proposal, Plan plan) {}

    private record Audited(int version, @Nullable String commit, int changes, List<String> first) {}

    private final Host host;
    private final Documents documents;
    private Future<?> last = Future.succeededFuture();

    Deployer(Host host) {
        this.host = host;
        this.documents = host.store().documents();
    }

    /** One at a time, so that two teams never refuse each other, and large files do not add up in the heap. */
    synchronized <T> Future<T> inTurn(Function<Scene, Future<T>> work) {
        Future<T> turn = last.transform(before -> Scene.of(host)).compose(work);
        last = turn.mapEmpty();
        return turn;
    }

    Future<Plan> deploy(Scene scene, Submission submission, Order order) {
        AppliedSources.Entry current = scene.sources().get(submission.name());
        if (current != null && !current.stored().isOpenTo(submission.caller())) {
            throw OperationException.forbidden("the source '%s' is for jobs that %s may not touch; choose another name"
                    .formatted(submission.name(), submission.caller().name()));
        }
        if (current == null && scene.sources().size() >= MOST_SOURCES) {
            throw OperationException.conflict(
                    "too_many_sources", "a server keeps at most %d sources".formatted(MOST_SOURCES));
        }
        Future<Planned> made = submission
                .judge(scene, host)
                .compose(proposal -> host.offLoop(() -> plan(scene, submission, proposal, current)));
        return made.compose(planned -> {
            Plan plan = planned.plan();
            if (current != null && order.restored() != null) {
                Renaming.requireWayBack(
                        current.stored(), order.restored(), planned.proposal().jobs(), scene);
            }
            if (order.planId() != null && !order.planId().equals(plan.id())) {
                throw OperationException.conflict(
                        "plan_changed",
                        "the files or the server have changed since that plan, so nothing was applied; plan again");
            }
            if (order.dryRun()) {
                return Future.succeededFuture(plan);
            }
            boolean same = current != null
                    && plan.changes().isEmpty()
                    && planned.proposal()
                            .live()
                            .content()
                            .equals(current.stored().content());
            return same
                    ? Future.succeededFuture(plan.appliedAs(plan.version()))
                    : commit(scene, submission, order, planned, current == null ? null : current.stored());
        });
    }

    /** The content of any version that is kept. */
    Future<Content> content(StoredSource source, int version) {
        return version == source.version()
                ? Future.succeededFuture(source.content())
                : documents
                        .find(key(source.step(version)))
                        .map(found -> found.orElseThrow(() -> OperationException.notFound("version", version))
                                .as(Content.class));
    }

    private Planned plan(
            Scene scene, Submission submission, Proposal proposal, AppliedSources.@Nullable Entry current) {
        LiveSource next = proposal.live();
        LiveSource old = current == null
                ? new Restorer(host.configuration()).recall(submission.name(), Content.EMPTY)
                : current.live();
        String standing = Json.write(
                List.of(current == null ? "" : current.stored().latest().id(), next.content()));
        Plan plan = new Prospect(
                        submission.caller(), scene, old.file(), next.file(), proposal.renames(), hidden(old, next))
                .plan(
                        submission.name(),
                        current == null ? 0 : current.stored().version(),
                        standing,
                        List.of(),
                        proposal.warnings());
        return new Planned(proposal, plan);
    }

    Hidden hidden(LiveSource one, LiveSource other) {
        return new Hidden(
                host.configuration()
                        .secrets()
                        .and(one.file().secrets())
                        .and(other.file().secrets()),
                Stream.of(one, other)
                        .flatMap(source -> source.content().plain().values().stream())
                        .toList());
    }

    /** The outgoing version is filed first. If the commit then fails, the next one finds it there. */
    private Future<Plan> commit(
            Scene scene, Submission submission, Order order, Planned planned, @Nullable StoredSource old) {
        Plan plan = planned.plan();
        Caller caller = submission.caller();
        Version version = new Version(
                plan.version() + 1,
                order.cause(),
                order.restored(),
                caller.name(),
                scene.now().truncatedTo(ChronoUnit.MILLIS),
                order.commit(),
                plan.jobs(),
                plan.changes().size());
        List<Step> steps = new ArrayList<>(
                List.of(new Step(UUID.randomUUID(), version, planned.proposal().renames())));
        steps.addAll(old == null ? List.of() : old.steps());
        int kept = Math.min(steps.size(), StoredSource.MOST_VERSIONS);
        LiveSource live = planned.proposal().live();
        StoredSource stored = new StoredSource(
                submission.name(),
                live.content(),
                List.copyOf(Names.in(live.file())),
                guard(planned.proposal().jobs(), old, caller),
                List.copyOf(steps.subList(0, kept)));
        AuditEvent event = host.auditor()
                .event(
                        caller,
                        "source." + order.cause().name().toLowerCase(Locale.ROOT),
                        "source",
                        stored.name(),
                        audited(version, plan));
        Future<?> filed = old == null
                ? Future.succeededFuture()
                : documents.insert(Document.of(Content.KIND, key(old.latest()).id(), old.content()));
        return filed.compose(done -> host.ask(AppliedSources.class, applied -> {
                    applied.commit(scene, planned.proposal(), stored, event);
                    return plan.appliedAs(version.version());
                }))
                .onSuccess(done -> steps.stream().skip(kept).forEach(step -> documents.delete(key(step))));
    }

    private static List<String> guard(List<Job> jobs, @Nullable StoredSource old, Caller caller) {
        if (!jobs.isEmpty()) {
            return jobs.stream().map(Job::key).toList();
        }
        return old != null ? old.guard() : caller.jobKeys().isEmpty() ? List.of("*") : caller.jobKeys();
    }

    private static Audited audited(Version version, Plan plan) {
        return new Audited(
                version.version(),
                version.commit(),
                version.changes(),
                plan.changes().stream()
                        .limit(MOST_AUDITED)
                        .map(change -> (change.action() + " " + change.subject()).toLowerCase(Locale.ROOT) + " "
                                + change.name())
                        .toList());
    }

    private static Document.Key key(Step step) {
        return new Document.Key(Content.KIND, step.id().toString());
    }
}
