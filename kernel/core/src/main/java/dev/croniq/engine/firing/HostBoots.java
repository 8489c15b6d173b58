package dev.croniq.engine.firing;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.engine.queue.Arrival;
import dev.croniq.engine.runners.Roster;
import dev.croniq.engine.state.ActiveSchedule;
import dev.croniq.engine.state.JobPart;
import dev.croniq.engine.state.Journal;
import dev.croniq.engine.state.Kind;
import dev.croniq.engine.state.PollRequest;
import dev.croniq.engine.state.Runner;
import dev.croniq.engine.state.Stored;
import dev.croniq.engine.state.Time;
import dev.croniq.plugin.model.Execution;
import dev.croniq.schedule.EventSchedule;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Fires {@code on host_boot}: once for each boot and schedule, on the first matching runner that tells of the boot. */
public final class HostBoots {
    private static final int MOST_REMEMBERED = 10_000;

    /** A boot, and the schedules that have fired for it. */
    record Boot(String id, Instant at, List<String> scheduleIds) {}

    private final Time time;
    private final Journal journal;
    private final Roster roster;
    private final EventSchedules eventSchedules;

    /** Oldest first. */
    private final Map<String, Boot> known = new LinkedHashMap<>();

    public HostBoots(Time time, Journal journal, Roster roster, EventSchedules eventSchedules, Stored stored) {
        this.time = time;
        this.journal = journal;
        this.roster = roster;
        this.eventSchedules = eventSchedules;
        stored.all(Kind.BOOT, Boot.class)
                .sorted(Comparator.comparing(Boot::at))
                .forEach(boot -> known.put(boot.id(), boot));
        journal.onRename.add(renames -> List.copyOf(known.values()).stream()
                .map(boot -> new Boot(boot.id(), boot.at(), renames.scheduleIds(boot.scheduleIds())))
                .filter(boot -> !boot.equals(known.get(boot.id())))
                .forEach(this::remember));
    }

    public void notice(Runner runner, PollRequest request) {
        PollRequest.Boot boot = request.boot();
        String earlier = runner.profile.bootId();
        if (boot == null || request.maxInflight() == 0 || boot.id().equals(earlier)) {
            return;
        }
        runner.profile = runner.profile.withBootId(boot.id());
        roster.heard(runner, true);
        // With no uptime, only a change of the id shows that the boot is not long past.
        if (boot.uptime() != null || earlier != null) {
            Instant at = time.wall().minus(requireNonNullElse(boot.uptime(), Duration.ZERO));
            fire(runner, known.getOrDefault(boot.id(), new Boot(boot.id(), at, List.of())));
        }
    }

    private void fire(Runner runner, Boot boot) {
        List<String> fired = new ArrayList<>(boot.scheduleIds());
        for (ActiveSchedule active : eventSchedules.all()) {
            if (active.event instanceof EventSchedule.HostBoot
                    && !fired.contains(active.id())
                    && !boot.at().isBefore(active.position())
                    && runner.suits(active.job.job())) {
                fired.add(active.id());
                eventSchedules.fire(
                        active,
                        Arrival.at(Execution.Origin.BOOT, boot.at(), active.id())
                                .in(new JobPart(active.job, runner.id())));
            }
        }
        if (!fired.equals(boot.scheduleIds())) {
            remember(new Boot(boot.id(), boot.at(), fired));
        }
    }

    private void remember(Boot boot) {
        known.put(boot.id(), boot);
        journal.save(Kind.BOOT, boot.id(), boot);
        if (known.size() > MOST_REMEMBERED) {
            String oldest = known.keySet().iterator().next();
            known.remove(oldest);
            journal.remove(Kind.BOOT, oldest);
        }
    }
}
