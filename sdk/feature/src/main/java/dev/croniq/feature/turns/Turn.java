package dev.croniq.feature.turns;

import dev.croniq.feature.reports.Obstacle;
import dev.croniq.feature.reports.SchedulerView;
import dev.croniq.plugin.model.AuditEvent;
import dev.croniq.plugin.model.Event;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Whichever turn the scheduler is in. What is changed through it is stored in that turn's commit, or not at all. */
public interface Turn {
    SchedulerView scheduler();

    Instant now();

    /** In milliseconds. It never steps, and means nothing in another term. */
    long monotonic();

    /** How long a runner may be silent before it is lost. */
    Duration lease();

    UUID newId();

    /** What has been told in this turn, but for changes of executions, which are among the {@link #runs}. */
    List<Event> events();

    /** Those that have changed in this turn. */
    List<RunView> runs();

    Collection<JobView> jobs();

    /** Why the schedule cannot fire as it stands. */
    @Nullable
    String faultOf(String scheduleId);

    Optional<Obstacle> obstacle(RunView run);

    /** The value is written as JSON, as it stands when the turn ends. */
    void save(String kind, String id, Object value);

    void remove(String kind, String id);

    /** It is published after the commit. */
    void tell(Event event);

    /** Call it after the change, so that the revisions of the jobs that changed say who it was. */
    void audit(AuditEvent event);

    /** Has the scheduler ask for the {@linkplain Participant#addTo additions} again, and take them in this turn. */
    void redefine();

    /**
     * Keeps every later term from starting without this participant, as one must whose jobs would be retired.
     *
     * @param refusal what the operator is then told; null lifts it
     */
    void insist(@Nullable String refusal);
}
