package dev.croniq.engine.flows;

import dev.croniq.engine.catalog.LiveJobs;
import dev.croniq.engine.firing.Firing;
import dev.croniq.engine.queue.Attempts;
import dev.croniq.engine.state.JobEntry;
import dev.croniq.engine.state.Run;
import dev.croniq.engine.state.Time;
import dev.croniq.feature.turns.Participant;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.operations.Server.Held;
import dev.croniq.plugin.operations.Server.HeldJob;
import dev.croniq.runner.common.Glob;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Maintenance#held} scheduler would do once it is let go. Work that was due before the hold began may have
 * been done by the store that this one replaced, so a person may drop it. Later work cannot have been, and stays.
 */
public record HeldWork(
        Time time,
        LiveJobs jobs,
        Attempts executions,
        Firing firing,
        BackfillRuns backfills,
        List<Participant> participants) {

    public Held list() {
        Instant since = firing.maintenance.heldSince();
        if (since == null) {
            return new Held(null, List.of(), 0);
        }
        Map<String, Count> counts = new TreeMap<>();
        unfinished()
                .forEach(run -> counts.computeIfAbsent(run.job.key(), key -> new Count(since))
                        .add(run.execution));
        for (JobEntry job : jobs.all()) {
            for (Instant fire : firing.wouldCatchUp(job)) {
                counts.computeIfAbsent(job.key(), key -> new Count(since)).add(fire);
            }
            for (Backfill backfill : backfillsOf(job, since)) {
                counts.computeIfAbsent(job.key(), key -> new Count(since)).slots +=
                        backfill.total() - backfill.started();
            }
        }
        List<HeldJob> rows = new ArrayList<>();
        counts.forEach((key, count) -> rows.add(count.of(key)));
        return new Held(
                since, rows, participants.stream().mapToInt(Participant::held).sum());
    }

    /** @param patterns globs of job keys, each of which has to match */
    public void drop(List<String> patterns, boolean alerts, String by) {
        Instant since = firing.maintenance.heldSince();
        if (since == null) {
            throw OperationException.conflict(
                    "nothing_held", "no work is held; that is so only after a restore, or a start with --maintenance");
        }
        List<JobEntry> known = Stream.concat(
                        jobs.withRetired(), executions.leased().stream().map(run -> run.job))
                .distinct()
                .toList();
        for (String pattern : patterns) {
            if (!pattern.equals("*") && known.stream().noneMatch(job -> Glob.matches(pattern, job.key()))) {
                throw new OperationException(
                        404, "not_found", "no job matches '%s', so nothing was dropped".formatted(pattern));
            }
        }
        Predicate<JobEntry> chosen = job -> Glob.matchesAny(patterns, job.key());
        String reason = "dropped by %s, since it may have run before the store was restored".formatted(by);
        for (JobEntry job : known.stream().filter(chosen).toList()) {
            // First, or each cancelled slot would queue the next.
            backfillsOf(job, since).forEach(backfill -> backfills.cancel(backfill.id(), by));
            job.schedules.forEach(active -> firing.skipHeld(active, since, reason));
            executions.shelves.drop(job.key(), since, reason);
        }
        unfinished()
                .filter(run -> chosen.test(run.job) && isEarlier(run.execution, since))
                .toList()
                .forEach(run -> executions.cancel(run, reason));
        if (alerts) {
            participants.forEach(Participant::dropHeld);
        }
    }

    /** A job that runs elsewhere went on meanwhile, so nobody owes a ping for those times. */
    public void end() {
        jobs.all().stream()
                .filter(JobEntry::isExternal)
                .flatMap(job -> job.schedules.stream())
                .forEach(active -> firing.skipHeld(active, time.wall(), firing.maintenance.note()));
    }

    private Stream<Run> unfinished() {
        return Stream.of(
                        executions.leased().stream(),
                        executions.external.stream(),
                        jobs.withRetired().flatMap(job -> job.waiting().stream()))
                .flatMap(runs -> runs)
                .filter(run -> !run.execution.state().finished());
    }

    private List<Backfill> backfillsOf(JobEntry job, Instant since) {
        return backfills.of(job.key()).stream()
                .filter(backfill ->
                        backfill.endedAt() == null && backfill.createdAt().isBefore(since))
                .toList();
    }

    private static boolean isEarlier(Execution execution, Instant since) {
        return execution.fireAt().isBefore(since);
    }

    private static final class Count {
        private final Instant since;
        private int queued;
        private int claimed;
        private int fires;
        private int slots;
        private int later;
        private @Nullable Instant from;
        private @Nullable Instant to;

        Count(Instant since) {
            this.since = since;
        }

        void add(Execution execution) {
            if (!isEarlier(execution, since)) {
                later++;
                return;
            }
            if (execution.claim() == null) {
                queued++;
            } else {
                claimed++;
            }
            span(execution.scheduledFor());
        }

        void add(Instant fire) {
            if (fire.isAfter(since)) {
                later++;
            } else {
                fires++;
                span(fire);
            }
        }

        private void span(Instant planned) {
            from = from == null || planned.isBefore(from) ? planned : from;
            to = to == null || planned.isAfter(to) ? planned : to;
        }

        HeldJob of(String jobKey) {
            return new HeldJob(jobKey, queued, claimed, fires, slots, from, to, later);
        }
    }
}
