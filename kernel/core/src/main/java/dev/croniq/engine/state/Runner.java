package dev.croniq.engine.state;

import dev.croniq.feature.reports.Fleet;
import dev.croniq.feature.reports.KeyFilter;
import dev.croniq.feature.reports.Needs;
import dev.croniq.feature.reports.RunnerProfile;
import dev.croniq.plugin.model.Job;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A runner that has polled, in this term or an earlier one. */
public final class Runner {
    public RunnerProfile profile;
    /** When it last gave a sign of life, on the monotonic clock, as are the other times here. */
    public long seenAt;

    public long savedAt;
    public boolean lost;

    @Nullable
    public KeyFilter filter;

    public final Deque<Long> takeovers = new ArrayDeque<>();
    public final Set<Run> held = new LinkedHashSet<>();
    public final Set<Poll> polls = new LinkedHashSet<>();
    /** Attempts that it must stop, and has not been told of yet. */
    public final Set<UUID> toStop = new LinkedHashSet<>();
    /** Attempts that it has acked or was told to stop, and may go on listing for a moment. */
    public Set<UUID> lettingGo = new HashSet<>();

    /** Its latest result that came apart from its polls for work. */
    public @Nullable UUID ackedApart;

    private final Consumer<Runner> waker;

    public Runner(RunnerProfile profile, long seenAt, Consumer<Runner> waker) {
        this.profile = profile;
        this.seenAt = seenAt;
        this.savedAt = seenAt;
        this.waker = waker;
    }

    public String id() {
        return profile.id();
    }

    /** Whether it could take the job, going by its last poll for work. */
    public boolean suits(Job job) {
        return new Fleet(List.of(profile))
                .able(job.key(), Needs.of(job))
                .findAny()
                .isPresent();
    }

    public void askToStop(UUID executionId) {
        toStop.add(executionId);
        waker.accept(this);
    }
}
