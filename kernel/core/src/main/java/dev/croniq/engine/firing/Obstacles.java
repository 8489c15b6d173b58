package dev.croniq.engine.firing;

import static java.util.Objects.requireNonNull;

import dev.croniq.engine.queue.Backlog;
import dev.croniq.engine.runners.Roster;
import dev.croniq.engine.state.JobEntry;
import dev.croniq.engine.state.JobPart;
import dev.croniq.engine.state.Run;
import dev.croniq.engine.state.Time;
import dev.croniq.feature.reports.Fleet;
import dev.croniq.feature.reports.Needs;
import dev.croniq.feature.reports.Obstacle;
import dev.croniq.feature.reports.Obstacle.Cause;
import dev.croniq.feature.reports.RunnerReport;
import java.util.Optional;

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
        if (run.lane != null && run.lane.isHeld(time.wall())) {
            return found(Cause.JOB_LIMIT, "the job is paused, which holds its backfill");
        }
        JobPart part = new JobPart(job, run.pinnedTo());
        boolean behindCatchUp = run.isCatchUp() && part.running().anyMatch(Run::isCatchUp);
        if (!part.hasRoom() || behindCatchUp) {
            return found(
                    Cause.JOB_LIMIT,
                    "the job is at its limit, with %s running"
                            .formatted(part.running().count()));
        }
        if (job.throttledUntil(time.wall()) != null) {
            return found(
                    Cause.RATE_LIMIT,
                    "the job is at its rate_limit of " + job.job().rateLimit());
        }
        if (backlog.isFull(job.job().group())) {
            return found(
                    Cause.GROUP_LIMIT,
                    "its concurrency group '%s' is at its limit"
                            .formatted(job.job().group()));
        }
        return amongRunners(job.key(), run.needs());
    }

    private Optional<Obstacle> amongRunners(String jobKey, Needs needs) {
        Fleet live = new Fleet(roster.all().stream()
                .filter(runner -> roster.status(runner) != RunnerReport.Status.DEAD)
                .map(runner -> runner.profile)
                .toList());
        boolean room = live.takers(jobKey, needs)
                .anyMatch(taker -> requireNonNull(roster.find(taker.id())).held.size() < taker.maxInflight());
        return room
                ? Optional.empty()
                : live.lack(jobKey, needs).or(() -> found(Cause.RUNNERS_BUSY, "every runner that may take it is busy"));
    }

    private static Optional<Obstacle> found(Cause cause, String sentence) {
        return Optional.of(new Obstacle(cause, sentence));
    }
}
