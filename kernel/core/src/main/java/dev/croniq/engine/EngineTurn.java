package dev.croniq.engine;

import dev.croniq.engine.catalog.LiveJobs;
import dev.croniq.engine.firing.Obstacles;
import dev.croniq.engine.state.ActiveSchedule;
import dev.croniq.engine.state.Journal;
import dev.croniq.engine.state.Kind;
import dev.croniq.engine.state.Run;
import dev.croniq.engine.state.Time;
import dev.croniq.feature.reports.Obstacle;
import dev.croniq.feature.reports.SchedulerView;
import dev.croniq.feature.turns.JobView;
import dev.croniq.feature.turns.RunView;
import dev.croniq.feature.turns.Turn;
import dev.croniq.plugin.model.AuditEvent;
import dev.croniq.plugin.model.Event;
import dev.croniq.plugin.store.Document;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The engine as one participant sees it. It may write only documents of its own kinds. */
record EngineTurn(
        Set<String> kinds,
        SchedulerView scheduler,
        Duration lease,
        Time time,
        Journal journal,
        LiveJobs liveJobs,
        Obstacles obstacles,
        Runnable redefinition)
        implements Turn {
    @Override
    public Instant now() {
        return time.wall();
    }

    @Override
    public long monotonic() {
        return time.monotonic();
    }

    @Override
    public UUID newId() {
        return time.nextId();
    }

    @Override
    public List<Event> events() {
        return journal.events();
    }

    @Override
    public List<RunView> runs() {
        return Collections.unmodifiableList(journal.runs());
    }

    @Override
    public Collection<JobView> jobs() {
        return Collections.unmodifiableCollection(liveJobs.all());
    }

    @Override
    public @Nullable String faultOf(String scheduleId) {
        ActiveSchedule schedule = liveJobs.active(scheduleId);
        return schedule == null ? null : schedule.fault;
    }

    @Override
    public Optional<Obstacle> obstacle(RunView run) {
        return obstacles.of((Run) run);
    }

    @Override
    public void save(String kind, String id, Object value) {
        journal.put(own(kind, id), value);
    }

    @Override
    public void remove(String kind, String id) {
        journal.put(own(kind, id), null);
    }

    @Override
    public void tell(Event event) {
        journal.tell(event);
    }

    @Override
    public void audit(AuditEvent event) {
        journal.save(event);
    }

    @Override
    public void redefine() {
        redefinition.run();
    }

    @Override
    public void insist(@Nullable String refusal) {
        String kind = Collections.min(kinds);
        journal.put(new Document.Key(Kind.NEEDED.stored, kind), refusal == null ? null : new Needed(kind, refusal));
    }

    /** Stored while the participant that keeps documents of this kind must not be missing. */
    record Needed(String kind, String refusal) {}

    private Document.Key own(String kind, String id) {
        if (!kinds.contains(kind)) {
            throw new IllegalArgumentException(
                    "a participant declared the documents %s, and wrote '%s'".formatted(kinds, kind));
        }
        return new Document.Key(kind, id);
    }
}
