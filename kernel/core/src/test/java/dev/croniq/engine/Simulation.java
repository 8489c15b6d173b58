package dev.croniq.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.engine.firing.CustomSchedules;
import dev.croniq.engine.flows.RequestedRuns;
import dev.croniq.engine.state.Ack;
import dev.croniq.engine.state.ClockReading;
import dev.croniq.engine.state.EngineSettings;
import dev.croniq.engine.state.Output;
import dev.croniq.feature.turns.Participant;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.plugin.store.Cursor;
import dev.croniq.schedule.Timetable;
import dev.croniq.schedule.Timetables;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Days of a scheduler's life under faults, from one seed: the same seed gives the same days. */
public final class Simulation {
    public enum Fault {
        CRASH,
        UNKNOWN_COMMIT,
        LOST_REPLY,
        DYING_RUNNER,
        CLOCK_STEP
    }

    /** Two days before the clocks go forward in Vienna. */
    public static final Instant START = Instant.parse("2027-03-26T22:00:00Z");

    public final Disk disk = new Disk();

    /** What a reload or a start takes. */
    public Definitions file;

    public final List<UUID> started = new ArrayList<>();
    /** By idempotency key. */
    public final Map<String, UUID> acceptedTriggers = new HashMap<>();
    /** Times that the clock passed more than once. */
    public final List<Cursor.Stretch> repeatedTimes = new ArrayList<>();

    long monotonic;
    public Instant wall = START;

    /** What a test adds to each step. */
    public Consumer<Engine> meanwhile = engine -> {};

    private final SplittableRandom random;
    public final List<SimulatedRunner> runners;
    private final Deque<RequestedRuns.Request> unansweredTriggers = new ArrayDeque<>();
    private final List<Participant.Factory> participants;
    private Set<Fault> faults;
    private Engine engine;
    private long downUntil;

    public Simulation(long seed, Definitions file, Set<Fault> faults, Participant.Factory... participants) {
        this.participants = List.of(participants);
        this.random = new SplittableRandom(seed);
        this.file = file;
        this.faults = Set.of();
        this.runners = Stream.of("a", "b", "c")
                .map(id -> new SimulatedRunner(id, this, random))
                .toList();
        step(0);
        this.faults = faults;
    }

    public void runFor(Duration span) {
        for (long end = monotonic + span.toMillis(); monotonic < end; ) {
            step(random.nextLong(1, 16_000));
        }
    }

    /** Stops the faults, and runs until the clock is past every time that it ever showed, and has caught up. */
    public void heal() {
        faults = Set.of();
        Instant latest = repeatedTimes.stream()
                .map(Cursor.Stretch::to)
                .max(Comparator.naturalOrder())
                .orElse(wall);
        runFor(Duration.ofHours(4).plus(latest.isAfter(wall) ? Duration.between(wall, latest) : Duration.ZERO));
    }

    /** Every slot of the schedule so far, worked out apart from the engine. */
    public List<Instant> slotsOf(ScheduleDefinition schedule) {
        Timetable timetable = Timetables.of(schedule, null);
        return Stream.iterate(
                        timetable.nextSlot(START).orElseThrow().at(),
                        at -> !at.isAfter(wall),
                        at -> timetable.nextSlot(at).orElseThrow().at())
                .toList();
    }

    boolean strikes(Fault fault, int oneIn) {
        return faults.contains(fault) && random.nextInt(oneIn) == 0;
    }

    public void noteStart(Execution execution) {
        started.add(execution.id());
    }

    public void checkClaimIsStored(Execution execution, String runnerId) {
        Execution stored = disk.executions.get(execution.id());
        assertThat(stored.state()).as("work left before its claim was on disk").isEqualTo(Execution.State.CLAIMED);
        assertThat(stored.claim().runnerId()).isEqualTo(runnerId);
    }

    public void checkAckIsStored(Ack ack) {
        assertThat(disk.unfinished.get(ack.executionId()))
                .as("an ack was answered before it was on disk")
                .isNull();
    }

    private void step(long millis) {
        monotonic += millis;
        wall = wall.plusMillis(millis);
        injectFaults();
        if (monotonic < downUntil) {
            return;
        }
        ClockReading now = new ClockReading(wall, monotonic);
        if (engine == null) {
            engine = new Engine(
                    new Engine.Setup(EngineSettings.DEFAULT, file, Secrets.NONE, CustomSchedules.NONE, participants),
                    disk.snapshot(),
                    now,
                    random.split());
        }
        engine.advance(now);
        runners.forEach(runner -> runner.step(engine, monotonic));
        act();

        meanwhile.accept(engine);
        Output output = engine.flush();
        if (strikes(Fault.UNKNOWN_COMMIT, 150)) {
            if (random.nextBoolean()) {
                disk.apply(output.batch());
            }
            goDown(random.nextLong(3000));
        } else {
            disk.apply(output.batch());
            output.answers().forEach(Runnable::run);
            checkLimits();
        }
    }

    private void injectFaults() {
        if (strikes(Fault.CRASH, 300)) {
            goDown(random.nextLong(random.nextInt(4) == 0 ? 3_600_000 : 30_000));
        }
        if (strikes(Fault.DYING_RUNNER, 100)) {
            SimulatedRunner runner = runners.get(random.nextInt(runners.size()));
            long back = monotonic + random.nextLong(200_000);
            if (random.nextBoolean()) {
                runner.die(back);
            } else {
                runner.freeze(back);
            }
        }
        if (strikes(Fault.CLOCK_STEP, 1500)) {
            Instant stepped = wall.plusSeconds(random.nextLong(-7200, 7200) / (random.nextBoolean() ? 1 : 100));
            if (stepped.isAfter(START)) {
                if (stepped.isBefore(wall)) {
                    repeatedTimes.add(new Cursor.Stretch(stepped, wall));
                }
                wall = stepped;
            }
        }
    }

    private void goDown(long millis) {
        engine = null;
        downUntil = monotonic + millis;
        runners.forEach(SimulatedRunner::loseConnection);
    }

    /** What people do meanwhile. A trigger that got no answer is sent again, with its key. */
    private void act() {
        if (random.nextInt(40) == 0) {
            String key = "key-" + monotonic;
            unansweredTriggers.add(
                    new RequestedRuns.Request("sim:keeps-all", Map.of(), Execution.Overrides.NONE, key, null));
        }
        for (RequestedRuns.Request request : List.copyOf(unansweredTriggers)) {
            UUID id = engine.triggers().trigger(request).executionId();
            engine.afterCommit(() -> {
                assertThat(disk.executions)
                        .as("a trigger was answered before it was on disk")
                        .containsKey(id);
                acceptedTriggers.put(request.idempotencyKey(), id);
                unansweredTriggers.remove(request);
            });
        }
        switch (random.nextInt(300)) {
            case 0 -> engine.catalog().pause("sim:paused", "someone", null);
            case 1 -> engine.catalog().resume("sim:paused", random.nextBoolean() ? null : wall.plusSeconds(600));
            case 2 ->
                disk.deadLetters.values().stream()
                        .filter(letter -> letter.execution().jobKey().equals("sim:keeps-all"))
                        .findFirst()
                        .ifPresent(letter -> engine.triggers().replay(letter, false));
            case 3, 4 ->
                disk.unfinished.keySet().stream()
                        .findFirst()
                        .filter(id -> engine.triggers().find(id).isPresent())
                        .ifPresent(id -> engine.triggers().cancel(id, "someone"));
            case 5 -> engine.applyFile(file, Secrets.NONE);
            default -> {}
        }
    }

    private void checkLimits() {
        Map<String, Long> running = disk.unfinished.values().stream()
                .filter(execution -> execution.claim() != null)
                .collect(Collectors.groupingBy(Execution::jobKey, Collectors.counting()));
        long inGroup = 0;
        for (Job job : file.jobs()) {
            long count = running.getOrDefault(job.key(), 0L);
            int limit = job.routing().each() ? runners.size() : 1;
            inGroup += job.group() == null ? 0 : count;
            if ((job.overlap() != Job.Overlap.ALLOW && count > limit)
                    || inGroup > file.groups().get("pair")) {
                throw new AssertionError("a limit was passed: " + running);
            }
        }
    }
}
