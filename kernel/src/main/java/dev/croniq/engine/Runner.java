package dev.croniq.engine;

import dev.croniq.plugin.model.Job;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A runner that has polled, in this term or an earlier one. */
final class Runner {
    RunnerProfile profile;
    /** When it last gave a sign of life, on the monotonic clock, as are the other times here. */
    long seenAt;
    /** When it last listed all that it holds. */
    long listedAt = Long.MIN_VALUE;

    long savedAt;
    boolean lost;

    @Nullable
    KeyFilter filter;

    final Deque<Long> takeovers = new ArrayDeque<>();
    final Set<Run> held = new LinkedHashSet<>();
    final Set<Poll> polls = new LinkedHashSet<>();
    /** Attempts that it must stop, and has not been told of yet. */
    final Set<UUID> toStop = new LinkedHashSet<>();
    /** Attempts that it has acked or was told to stop, and may go on listing for a moment. */
    Set<UUID> lettingGo = new HashSet<>();

    private final Consumer<Runner> waker;

    Runner(RunnerProfile profile, long seenAt, Consumer<Runner> waker) {
        this.profile = profile;
        this.seenAt = seenAt;
        this.savedAt = seenAt;
        this.waker = waker;
    }

    String id() {
        return profile.id();
    }

    /** Whether it could take the job, going by its last poll for work. */
    boolean suits(Job job) {
        return profile.maxInflight() > 0
                && Demand.of(job).suits(id(), profile.heldBy(), profile.capabilities())
                && new KeyFilter(new KeyFilter.Source(profile.jobKeys(), profile.allowedJobKeys())).allows(job.key());
    }

    void askToStop(UUID executionId) {
        toStop.add(executionId);
        waker.accept(this);
    }
}
