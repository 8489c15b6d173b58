package dev.croniq.engine.firing;

import dev.croniq.engine.queue.Backlog;
import dev.croniq.engine.runners.Roster;
import dev.croniq.engine.state.JobEntry;
import dev.croniq.engine.state.JobPart;
import dev.croniq.engine.state.Run;
import dev.croniq.engine.state.Runner;
import dev.croniq.engine.state.Time;
import dev.croniq.feature.reports.Obstacle;
import dev.croniq.feature.reports.Obstacle.Cause;
import dev.croniq.feature.reports.RunnerReport;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.Routing;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out why a job waits, by going through the dispatcher's conditions one at a time. */
public record Obstacles(Time time, Firing firing, Backlog backlog, Roster roster) {

    public Optional<Obstacle> of(Run run) {
        JobEntry job = run.job;
        if (firing.maintenance.activeSince(time.wall()) != null) {
            String note = firing.maintenance.note();
            return found(Cause.MAINTENANCE, "maintenance is on" + (note == null ? "" : ": " + note));
        }
        if (job.status.awaitsMending()) {
            return found(Cause.JOB_LIMIT, "its stored status could not be read, so none may run until it is resumed");
        }
        String pinned = run.pinnedTo() == null ? job.job().routing().runnerId() : run.pinnedTo();
        JobPart share = new JobPart(job, run.pinnedTo());
        boolean behindCatchUp = run.isCatchUp() && share.running().anyMatch(Run::isCatchUp);
        if (!share.hasRoom() || behindCatchUp) {
            return found(
                    Cause.JOB_LIMIT,
                    "the job is at its limit, with %s running"
                            .formatted(share.running().count()));
        }
        if (backlog.isFull(job.job().group())) {
            return found(
                    Cause.GROUP_LIMIT,
                    "its concurrency group '%s' is at its limit"
                            .formatted(job.job().group()));
        }
        return amongRunners(job.job(), pinned, run.execution.overrides().require());
    }

    private record Hurdle(Predicate<Runner> passes, String otherwise) {}

    private Optional<Obstacle> amongRunners(Job job, @Nullable String pinned, List<String> alsoRequired) {
        List<Runner> left = roster.all().stream()
                .filter(runner -> roster.status(runner) != RunnerReport.Status.DEAD)
                .filter(runner -> pinned == null || pinned.equals(runner.id()))
                .toList();
        if (pinned != null && left.isEmpty()) {
            return found(Cause.PINNED_RUNNER_AWAY, "it is pinned to the runner '%s', which is away".formatted(pinned));
        }
        String prefix = pinned == null ? "" : "it is pinned to the runner '%s', and there ".formatted(pinned);
        for (Hurdle hurdle : hurdles(job, alsoRequired)) {
            left = left.stream().filter(hurdle.passes()).toList();
            if (left.isEmpty()) {
                return found(Cause.NO_RUNNER, prefix + hurdle.otherwise());
            }
        }
        boolean room = left.stream().anyMatch(runner -> runner.held.size() < runner.profile.maxInflight());
        return room ? Optional.empty() : found(Cause.RUNNERS_BUSY, "every runner that may take it is busy");
    }

    /** Each hurdle sees only the runners that passed those before it. */
    private static List<Hurdle> hurdles(Job job, List<String> alsoRequired) {
        List<Hurdle> hurdles = new ArrayList<>();
        boolean command = job.command() != null;
        if (command) {
            hurdles.add(new Hurdle(has(Routing.SHELL_RUNNER), "no shell runner is online to run its command"));
        }
        List<String> required = Stream.concat(job.routing().require().stream(), alsoRequired.stream())
                .distinct()
                .toList();

        for (int i = 0; i < required.size(); i++) {
            String named =
                    (i == 0 ? "capability " : "capabilities ") + String.join(" and ", required.subList(0, i + 1));
            String who = command ? "no shell runner" : "no runner";
            hurdles.add(new Hurdle(has(required.get(i)), "%s that is online has the %s".formatted(who, named)));
        }
        hurdles.add(new Hurdle(runner -> true, "no runner is online"));
        if (!command) {
            hurdles.add(new Hurdle(
                    has(Routing.SHELL_RUNNER).negate(),
                    "only shell runners could take it, and the job has no command"));
        }
        for (String excluded : job.routing().exclude()) {
            hurdles.add(new Hurdle(
                    has(excluded).negate(), "every runner that could take it has the excluded capability " + excluded));
        }
        hurdles.add(new Hurdle(
                runner -> runner.filter == null || runner.filter.allows(job.key()),
                "no runner that is online asks for this job, or is allowed to"));
        if (job.routing().runnerId() != null) {
            hurdles.add(new Hurdle(
                    runner -> runner.profile.heldBy().getsPinnedJobs(),
                    "the API client is limited and does not name that id; add it to the client's runner ids"));
        }
        return hurdles;
    }

    private static Predicate<Runner> has(String capability) {
        return runner -> runner.profile.capabilities().contains(capability);
    }

    private static Optional<Obstacle> found(Cause cause, String sentence) {
        return Optional.of(new Obstacle(cause, sentence));
    }
}
