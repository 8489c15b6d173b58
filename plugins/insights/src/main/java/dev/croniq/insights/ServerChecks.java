package dev.croniq.insights;

import dev.croniq.feature.Configuration;
import dev.croniq.feature.Host;
import dev.croniq.feature.Issuers;
import dev.croniq.feature.reports.JobReport;
import dev.croniq.feature.reports.Maintenance;
import dev.croniq.feature.reports.RunnerReport;
import dev.croniq.insights.Concern.Found;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.Ids;
import dev.croniq.plugin.operations.Alerts;
import dev.croniq.plugin.operations.Attention.Case;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Jobs;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.operations.Scope;
import dev.croniq.plugin.operations.Server;
import dev.croniq.plugin.store.JobSelection;
import dev.croniq.plugin.store.Unreadable;
import dev.croniq.port.Port;
import dev.croniq.port.ServerCertificate;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says what is wrong beyond single jobs. Everybody hears of it, but a cause that may quote a file is for admins. */
record ServerChecks(Host host, Caller caller) {
    private static final Operation.None NONE = new Operation.None();

    /** How far back it looks for the start of a trouble, in dead letters or deliveries. */
    private static final int LOOK_BACK = 200;

    /** What takes a question to the store, or to another plugin. */
    Future<List<Found>> ask() {
        return joined(
                List.of(unreadable(), deadLetters(), otherNodes(), ifInstalled(alerts()), ifInstalled(sources())));
    }

    /** What this node knows already. */
    List<Found> of(Watch.Sight sight, List<JobReport> jobs) {
        List<Found> found = new ArrayList<>();
        if (sight.memoryFullSince() != null) {
            String queue = jobs.stream()
                    .max(Comparator.comparingInt(JobReport::waiting))
                    .map(job -> "the longest queue is that of %s, with %d waiting"
                            .formatted(job.job().key(), job.waiting()))
                    .orElse("other jobs fill it");
            found.add(Concern.MEMORY_FULL.of(Case.of(queue, sight.memoryFullSince())));
        }
        Maintenance maintenance = sight.maintenance();
        Instant since = maintenance.activeSince(sight.now());
        if (since != null) {
            String note = maintenance.note() == null ? "" : ": " + maintenance.note();
            found.add((maintenance.held() ? Concern.HELD : Concern.MAINTENANCE)
                    .of(Case.of("set by " + maintenance.updatedBy() + note, since)));
        }
        Configuration configuration = host.configuration();
        configuration
                .failedReload()
                .ifPresent(failed ->
                        found.add(Concern.RELOAD_FAILED.of(Case.of(forAdmins(failed.message()), failed.at()))));
        host.port()
                .flatMap(Port::certificate)
                .flatMap(ServerCertificate::problem)
                .ifPresent(problem -> found.add(Concern.CERTIFICATE.of(Case.of(forAdmins(problem), null))));
        if (isAdmin()) {
            configuration
                    .current()
                    .warnings()
                    .forEach(warning -> found.add(Concern.CRONIQFILE_WARNINGS.of(Case.of(warning.summary(), null))));
            Issuers.unknownTeams(
                            configuration.current().blocks(),
                            configuration.owners().names())
                    .forEach(problem -> found.add(Concern.UNKNOWN_TEAMS.of(Case.of(problem, null))));
        }
        if (caller.has(Scope.RUNNERS_READ) && caller.jobKeys().isEmpty() && !sight.starting()) {
            sight.runners().stream()
                    .filter(runner -> runner.status() == RunnerReport.Status.DEAD)
                    .map(RunnerReport::profile)
                    .forEach(runner -> found.add(Concern.DEAD_RUNNERS.of(Case.of(runner.id(), runner.lastSeenAt()))));
        }
        return found;
    }

    Future<List<Jobs.Retired>> retired() {
        return host.operations().jobs().retired(caller.with(Set.of(Scope.JOBS_READ), null), NONE);
    }

    /** Taking out a job is everyday work. Losing most of them, or one with work that waits, is seldom meant. */
    static List<Found> ofRetired(List<Jobs.Retired> retired, int liveJobs) {
        return retired.stream()
                .filter(job -> job.held() > 0 || retired.size() > liveJobs)
                .map(job -> Concern.RETIRED_JOBS.of(new Case(
                        job.jobKey(),
                        job.held() > 0 ? "its waiting runs (%d) are held".formatted(job.held()) : "it fires no more",
                        job.since(),
                        null)))
                .toList();
    }

    private Future<List<Found>> unreadable() {
        return Unreadable.all(host.store().documents())
                .map(notes -> notes.stream()
                        .map(note ->
                                Concern.UNREADABLE.of(Case.of(forAdmins(note.place() + ": " + note.cause()), null)))
                        .toList());
    }

    private Future<List<Found>> deadLetters() {
        JobSelection jobs = new JobSelection(null, caller.jobKeys());
        return host.store().history().deadLetterIds(jobs, LOOK_BACK).compose(newest -> {
            if (newest.size() == LOOK_BACK) {
                return host.store().history().countDeadLetters(jobs).map(count -> letters(count, null));
            }
            return Future.succeededFuture(
                    newest.isEmpty() ? List.of() : letters(newest.size(), Ids.timeOf(newest.get(newest.size() - 1))));
        });
    }

    private static List<Found> letters(long count, @Nullable Instant since) {
        return List.of(
                Concern.DEAD_LETTERS.of(Case.of(count + (count == 1 ? " dead letter" : " dead letters"), since)));
    }

    private Future<List<Found>> otherNodes() {
        return host.operations()
                .server()
                .cluster(Caller.SYSTEM, NONE)
                .map(cluster -> cluster.nodes().stream()
                        .filter(node -> !node.self() && node.role() != Server.NodeRole.LOST)
                        .flatMap(this::troubles)
                        .toList());
    }

    private Stream<Found> troubles(Server.Node node) {
        String where = caller.has(Scope.RUNNERS_READ)
                ? "on the node %s (%s): ".formatted(node.url(), node.host())
                : "on a standby: ";
        return Stream.concat(
                Stream.ofNullable(node.failedReload())
                        .map(failed ->
                                Concern.RELOAD_FAILED.of(Case.of(where + forAdmins(failed.cause()), failed.at()))),
                Stream.ofNullable(node.problem())
                        .map(problem -> Concern.NODES.of(Case.of(where + forAdmins(problem), null))));
    }

    private Future<List<Found>> alerts() {
        return host.operations()
                .alerts()
                .gaps(caller.with(Set.of(Scope.ALERTS_READ), null), NONE)
                .compose(gaps -> joined(Stream.concat(
                                gaps.brokenChannels().stream().map(this::broken),
                                Stream.of(Future.succeededFuture(unheard(gaps))))
                        .toList()));
    }

    private Future<List<Found>> sources() {
        return host.operations()
                .sources()
                .list(caller.with(Set.of(Scope.JOBS_READ), null), NONE)
                .map(all -> all.stream()
                        .filter(source -> source.problem() != null)
                        .map(source -> Concern.SOURCE_PROBLEMS.of(Case.of(
                                source.name() + (caller.has(Scope.JOBS_READ) ? ": " + source.problem() : ""), null)))
                        .toList());
    }

    private static Future<List<Found>> ifInstalled(Future<List<Found>> asked) {
        return asked.recover(fault -> OperationException.from(fault).code().equals("missing_plugin")
                ? Future.succeededFuture(List.of())
                : Future.failedFuture(fault));
    }

    private Future<List<Found>> broken(Alerts.ChannelView channel) {
        String detail = channel.name() + (caller.has(Scope.ALERTS_READ) ? ": " + channel.problem() : "");
        return host.operations()
                .alerts()
                .deliveries(Caller.SYSTEM, new Alerts.Filter(null, null, channel.name(), null, null, null, LOOK_BACK))
                .map(newestFirst -> {
                    Instant since = newestFirst.stream()
                            .takeWhile(delivery -> delivery.deliveredAt() == null)
                            .filter(delivery -> delivery.error() != null)
                            .map(Alerts.DeliveryView::firedAt)
                            .min(Comparator.naturalOrder())
                            .orElse(null);
                    return List.of(Concern.ALERT_CHANNELS.of(Case.of(detail, since)));
                });
    }

    private static List<Found> unheard(Alerts.Gaps gaps) {
        Stream<Case> cases = gaps.hasChannels()
                ? gaps.unheardJobs().stream()
                        .map(key -> new Case(key, "no rule sends its failure to a channel", null, null))
                : gaps.unheardJobs().stream()
                        .limit(1)
                        .map(any -> Case.of("every job, since there is no alert channel", null));
        return cases.map(Concern.UNHEARD_FAILURES::of).toList();
    }

    private static Future<List<Found>> joined(List<Future<List<Found>>> parts) {
        return Future.all(parts)
                .map(done ->
                        parts.stream().flatMap(part -> part.result().stream()).toList());
    }

    private String forAdmins(@Nullable String cause) {
        return isAdmin() && cause != null ? cause : "an admin can see the cause";
    }

    private boolean isAdmin() {
        return caller.has(Scope.ADMIN) && caller.jobKeys().isEmpty();
    }
}
