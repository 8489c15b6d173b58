package dev.croniq.engine.state;

import dev.croniq.feature.reports.KeyFilter;
import dev.croniq.feature.reports.Title;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.Execution;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A poll that the engine has taken and not yet forgotten. Outside the engine it is only a handle. */
public final class Poll {
    /** Where the outcome goes, once it is on disk. */
    public interface Reply {
        void deliver(Delivery delivery);

        void refuse(OperationException refusal);
    }

    public static final Comparator<Poll> BY_DEADLINE =
            Comparator.<Poll>comparingLong(poll -> poll.deadline).thenComparingLong(poll -> poll.arrival);

    public final Runner runner;
    final Title title;
    public final Set<String> capabilities;
    public final KeyFilter filter;
    public final boolean masksSecrets;
    public final Reply reply;
    public final Execution.@Nullable Recipient recipient;
    public final List<Run> given = new ArrayList<>();

    public int room;
    /** Of the work that it has been given. */
    public long bytes;

    public long deadline;
    public long arrival;

    @Nullable
    public OperationException refusal;

    public Poll(Runner runner, PollRequest request, KeyFilter filter, Reply reply) {
        this.runner = runner;
        this.title = runner.profile.heldBy();
        this.capabilities = new HashSet<>(request.capabilities());
        this.masksSecrets = request.masksSecrets();
        this.filter = filter;
        this.reply = reply;
        this.recipient =
                request.instanceId() == null ? null : new Execution.Recipient(request.instanceId(), request.number());
    }
}
