package dev.croniq.engine.queue;

import static java.util.Objects.requireNonNull;

import dev.croniq.engine.state.Demand;
import dev.croniq.engine.state.JobEntry;
import dev.croniq.engine.state.Lane;
import dev.croniq.engine.state.Lease;
import dev.croniq.engine.state.Route;
import dev.croniq.engine.state.Run;
import dev.croniq.engine.state.Time;
import dev.croniq.feature.reports.KeyFilter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The executions that wait, arranged so that the next one for a runner is found without looking at the rest. */
public final class Backlog {
    private final Time time;
    private final NavigableSet<Run> delayed =
            new TreeSet<>(Comparator.comparingLong(Run::dueSinceMillis).thenComparingLong(run -> run.arrival));
    private final Set<Lane> lanes = new LinkedHashSet<>();
    private final Map<Demand, Route> routes = new LinkedHashMap<>();
    /** Routes that a waiting poll might serve. The others were tried, and nothing has changed for them since. */
    private final Set<Route> promising = new LinkedHashSet<>();

    private final Map<KeyFilter.Source, KeyFilter> filters = new LinkedHashMap<>();
    private final Map<String, Integer> runningByGroup = new HashMap<>();
    private Map<String, Integer> groupLimits = Map.of();
    private int size;

    /** The delayed ones that can be parked. */
    public final Set<Run> far = new LinkedHashSet<>();

    /** Jobs with work that their rate limit holds back, and the first time at which one of them may go on. */
    private final Set<JobEntry> throttled = new LinkedHashSet<>();

    private Instant throttledUntil = Instant.MAX;

    /** While tasks are held, those that are due. */
    private @Nullable Set<Run> heldTasks;

    public Backlog(Time time) {
        this.time = time;
    }

    public int size() {
        return size;
    }

    void add(Run run) {
        count(run);
        if (run.isTask() && run.job.runningTasks.containsKey(run.execution.taskId())) {
            // No time releases it: one task never runs twice at once.
            run.job.delayed.add(run);
        } else if (run.dueMillis > time.wall().toEpochMilli()) {
            delayed.add(run);
            run.job.delayed.add(run);
            if (run.isFar(time.wall())) {
                far.add(run);
            }
        } else {
            queue(run, false);
        }
    }

    /** Returns a claim that never reached its runner to the front. */
    void putBack(Run run) {
        count(run);
        queue(run, true);
    }

    void remove(Run run) {
        size--;
        run.job.waiting--;
        if (run.isTask()) {
            run.job.waitingTasks.remove(run.execution.taskId(), run);
        }
        Lane lane = run.lane;
        if (lane == null) {
            delayed.remove(run);
            run.job.delayed.remove(run);
            far.remove(run);
            if (heldTasks != null) {
                heldTasks.remove(run);
            }
            return;
        }
        run.lane = null;
        lane.queue.removeFirstOccurrence(run);
        if (lane.queue.isEmpty()) {
            lanes.remove(lane);
            run.job.lanes.remove(lane.key);
        }
        place(lane);
    }

    public void holdTasks(boolean hold) {
        if (hold != (heldTasks != null)) {
            List<Run> due = heldTasks != null
                    ? List.copyOf(heldTasks)
                    : lanes.stream().flatMap(Lane::runs).filter(Run::isTask).toList();
            heldTasks = hold ? new LinkedHashSet<>() : null;
            due.forEach(this::requeue);
        }
    }

    public void releaseDelayed() {
        if (!throttledUntil.isAfter(time.wall())) {
            List<JobEntry> jobs = List.copyOf(throttled);
            throttled.clear();
            throttledUntil = Instant.MAX;
            jobs.forEach(this::reroute);
        }
        while (!delayed.isEmpty() && delayed.first().dueMillis <= time.wall().toEpochMilli()) {
            Run run = requireNonNull(delayed.pollFirst());
            far.remove(run);
            run.job.delayed.remove(run);
            queue(run, false);
        }
    }

    public Optional<Instant> nextRelease() {
        Instant due = delayed.isEmpty() ? Instant.MAX : Instant.ofEpochMilli(delayed.first().dueMillis);
        return Optional.of(Time.earlier(due, throttledUntil)).filter(Instant.MAX::isAfter);
    }

    /** Sorts everything anew around a change of the times at which executions are due. */
    void retime(Runnable change) {
        List<Run> later = List.copyOf(delayed);
        delayed.clear();
        change.run();
        delayed.addAll(later);
        lanes.forEach(this::reroute);
    }

    /** Those that have waited longer than their job's {@code queue_ttl}. */
    List<Run> expired() {
        List<Run> expired = new ArrayList<>();
        for (Lane lane : lanes) {
            Duration ttl = lane.job.job().queueTtl();
            if (ttl != null && !lane.job.isRetired() && lane.key.purpose() != Lane.Purpose.BACKFILL) {
                long limit = time.wall().minus(ttl).toEpochMilli();
                lane.runs().takeWhile(run -> run.dueSinceMillis() < limit).forEach(expired::add);
            }
        }
        return expired;
    }

    /** Counts an attempt against the limits of its job and group. */
    void occupy(Run run, Lease lease) {
        run.job.running.add(run);
        if (run.isTask()) {
            run.job.runningTasks.put(run.execution.taskId(), run);
            requeue(run.job.waitingTasks.get(run.execution.taskId()));
        }
        if (lease.group != null) {
            runningByGroup.merge(lease.group, 1, Integer::sum);
        }
        if (!run.job.hasRoom() || run.isCatchUp()) {
            for (Lane lane : run.job.lanes.values()) {
                if (lane.part.covers(run) || run.job.status.state() != null) {
                    place(lane);
                }
            }
        }
    }

    void vacate(Run run, Lease lease) {
        run.job.running.remove(run);
        if (run.isTask() && run.job.runningTasks.remove(run.execution.taskId(), run)) {
            requeue(run.job.waitingTasks.get(run.execution.taskId()));
        }
        if (lease.group != null) {
            runningByGroup.merge(lease.group, -1, Integer::sum);
            reconsider(demand -> lease.group.equals(demand.group()));
        }
        for (Lane lane : run.job.lanes.values()) {
            if (lane.route == null) {
                place(lane);
            }
        }
    }

    /** Takes in a change of the job's routing, priority or limits. */
    public void reroute(JobEntry job) {
        job.lanes.values().forEach(this::reroute);
    }

    public void limitGroups(Map<String, Integer> limits) {
        groupLimits = limits;
        reconsider(demand -> true);
    }

    /** The shared filter for this source. A new one changes every demand. */
    public KeyFilter filter(KeyFilter.Source source) {
        KeyFilter filter = filters.get(source);
        if (filter == null) {
            filter = new KeyFilter(source);
            filters.put(source, filter);
            lanes.forEach(this::reroute);
        }
        return filter;
    }

    public void keepFilters(Set<KeyFilter> inUse) {
        filters.values().retainAll(inUse);
    }

    public void reconsider(Predicate<Demand> which) {
        for (Route route : routes.values()) {
            if (which.test(route.demand)) {
                promising.add(route);
            }
        }
    }

    /** The promising route whose first execution should go next. */
    @Nullable
    public Route mostUrgent() {
        long now = time.wall().toEpochMilli();
        Route best = null;
        for (Iterator<Route> candidates = promising.iterator(); candidates.hasNext(); ) {
            Route route = candidates.next();
            if (isFull(route.demand.group())) {
                candidates.remove();
            } else if (best == null || route.goesBefore(best, now)) {
                best = route;
            }
        }
        return best;
    }

    /** No waiting poll can serve this route. */
    public void setAside(Route route) {
        promising.remove(route);
    }

    public boolean isFull(@Nullable String group) {
        return group != null
                && runningByGroup.getOrDefault(group, 0) >= groupLimits.getOrDefault(group, Integer.MAX_VALUE);
    }

    private void count(Run run) {
        size++;
        run.job.waiting++;
        if (run.isTask()) {
            run.job.waitingTasks.put(run.execution.taskId(), run);
        }
    }

    private void requeue(@Nullable Run run) {
        if (run != null) {
            remove(run);
            add(run);
        }
    }

    private void queue(Run run, boolean first) {
        if (heldTasks != null && run.isTask()) {
            heldTasks.add(run);
            run.job.delayed.add(run);
            return;
        }
        Lane lane = run.job.lanes.computeIfAbsent(Lane.Key.of(run), key -> new Lane(run.job, key));
        run.lane = lane;
        if (first) {
            lane.queue.addFirst(run);
        } else {
            lane.queue.addLast(run);
        }
        if (lane.queue.getFirst() == run) {
            lanes.add(lane);
            place(lane);
        }
    }

    private void reroute(Lane lane) {
        leaveRoute(lane);
        place(lane);
    }

    /** Puts the lane where it belongs after a change: on its route by its first execution, or off it. */
    private void place(Lane lane) {
        Instant blocked = lane.job.throttledUntil(time.wall());
        if (blocked != null) {
            throttled.add(lane.job);
            throttledUntil = Time.earlier(throttledUntil, blocked);
        }
        if (blocked != null || !lane.canStart(time.wall())) {
            leaveRoute(lane);
            return;
        }
        Route route = lane.route;
        if (route == null) {
            route = routes.computeIfAbsent(Demand.of(lane, filters.values()), Route::new);
            lane.route = route;
            promising.add(route);
        } else {
            route.lanes.remove(lane);
        }
        lane.headDueMillis = lane.queue.getFirst().dueSinceMillis();
        lane.headArrival = lane.queue.getFirst().arrival;
        route.lanes.add(lane);
    }

    private void leaveRoute(Lane lane) {
        Route route = lane.route;
        if (route != null) {
            lane.route = null;
            route.lanes.remove(lane);
            if (route.lanes.isEmpty()) {
                routes.remove(route.demand);
                promising.remove(route);
            }
        }
    }
}
