package dev.croniq.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.croniqfile.Croniqfile;
import dev.croniq.croniqfile.CroniqfileLoader;
import dev.croniq.engine.firing.CustomSchedules;
import dev.croniq.engine.flows.RequestedRuns;
import dev.croniq.engine.state.Ack;
import dev.croniq.engine.state.ClockReading;
import dev.croniq.engine.state.Delivery;
import dev.croniq.engine.state.EngineSettings;
import dev.croniq.engine.state.Kind;
import dev.croniq.engine.state.Output;
import dev.croniq.engine.state.Poll;
import dev.croniq.engine.state.PollRequest;
import dev.croniq.feature.reports.Title;
import dev.croniq.feature.turns.Participant;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.language.BlockChecker;
import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.Problems;
import dev.croniq.plugin.model.Event;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.store.Document;
import dev.croniq.runner.common.Durations;
import dev.croniq.testing.FakeNotifier;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;

/** One engine with a hand-driven clock. Every command is committed before it returns, as the runtime would do. */
public final class World {
    /** A Monday. */
    public static final Instant START = Instant.parse("2027-01-04T12:00:00Z");

    public static final Duration LEASE = EngineSettings.DEFAULT.leaseTtl();

    public final Disk disk = new Disk();
    public final List<Event> events = new ArrayList<>();
    EngineSettings settings = EngineSettings.DEFAULT;
    public Instant wall;

    private final SplittableRandom random = new SplittableRandom(1);
    private final List<Participant.Factory> participants;
    private Croniqfile file;
    private Engine engine;
    private long monotonic;

    public World(String croniqfile, Participant.Factory... participants) {
        this(START, croniqfile, participants);
    }

    public World(Instant start, String croniqfile, Participant.Factory... participants) {
        this.participants = List.of(participants);
        wall = start;
        restartWith(croniqfile);
    }

    public static Croniqfile compile(String croniqfile) {
        return new CroniqfileLoader(Map.of(), List.of(new FakeNotifier(), new AlertsBlock())).loadUntrusted(croniqfile);
    }

    /** A poll for one execution that does not wait. */
    public static PollRequest pollBy(String runnerId, String... capabilities) {
        return new PollRequest(
                runnerId,
                "client",
                Title.UNLIMITED,
                runnerId + "-1",
                List.of(capabilities),
                List.of(),
                List.of(),
                null,
                1,
                0,
                null,
                0,
                0,
                List.of(),
                Duration.ZERO,
                false,
                null,
                false);
    }

    public <T> T ask(Function<Engine, T> command) {
        engine.advance(new ClockReading(wall, monotonic));
        try {
            return command.apply(engine);
        } finally {
            Output output = engine.flush();
            disk.apply(output.batch());
            events.addAll(output.events());
            output.answers().forEach(Runnable::run);
        }
    }

    public void tell(Consumer<Engine> command) {
        ask(current -> {
            command.accept(current);
            return null;
        });
    }

    /** Lets time pass, waking the engine whenever it asks to be woken. */
    public void pass(String duration) {
        long end = monotonic + Durations.parse(duration).toMillis();
        while (monotonic < end) {
            long next = Math.min(end, Math.max(monotonic + 1, engine.nextWake()));
            wall = wall.plusMillis(next - monotonic);
            monotonic = next;
            tell(current -> {});
        }
    }

    public void stepClockTo(Instant time) {
        wall = time;
        tell(current -> {});
    }

    public void restartAfter(String downtime) {
        wall = wall.plus(Durations.parse(downtime));
        monotonic = random.nextLong(-1_000_000, 1_000_000);
        Engine.Setup setup =
                new Engine.Setup(settings, file.definitions(), file.secrets(), CustomSchedules.NONE, participants);
        engine = new Engine(setup, disk.snapshot(), new ClockReading(wall, monotonic), random.split());
        tell(current -> {});
    }

    public void restartWith(String croniqfile) {
        file = compile(croniqfile);
        restartAfter("0s");
    }

    public void reload(String croniqfile) {
        file = compile(croniqfile);
        tell(current -> current.applyFile(file.definitions(), file.secrets()));
    }

    public UUID trigger(String jobKey) {
        return trigger(RequestedRuns.Request.plain(jobKey)).executionId();
    }

    RequestedRuns.Result trigger(RequestedRuns.Request request) {
        return ask(current -> current.triggers().trigger(request));
    }

    OpenPoll open(PollRequest request) {
        OpenPoll open = new OpenPoll();
        open.handle = ask(current -> current.work().poll(request, open));
        return open;
    }

    public Delivery poll(PollRequest request) {
        return open(request).delivery;
    }

    /** All that a runner with plenty of room is given at once. */
    public List<Execution> take(String runnerId, String... capabilities) {
        return executionsOf(poll(pollBy(runnerId, capabilities).withMaxInflight(100)));
    }

    public Execution takeOne(String runnerId, String... capabilities) {
        List<Execution> taken = take(runnerId, capabilities);
        assertThat(taken).hasSize(1);
        return taken.get(0);
    }

    public void succeed(Execution execution) {
        ack(execution, new Ack(execution.id(), Ack.Result.SUCCESS, null, 5L, null));
    }

    public void fail(Execution execution) {
        ack(execution, new Ack(execution.id(), Ack.Result.FAILURE, "boom", 5L, null));
    }

    public void ack(Execution execution, Ack ack) {
        tell(current -> current.work().ack("client", execution.claim().runnerId(), ack));
    }

    RunnerProtocol.Hold renew(Execution execution) {
        return ask(current -> current.work().renew("client", execution.claim().runnerId(), execution.id()));
    }

    public List<Document> documents(Kind kind) {
        return documents(kind.stored);
    }

    public List<Document> documents(String kind) {
        return disk.snapshot().documents().stream()
                .filter(document -> document.key().kind().equals(kind))
                .toList();
    }

    public Execution stored(UUID id) {
        return disk.executions.get(id);
    }

    /** The planned times of all that schedules have started. */
    public List<Instant> fires() {
        return disk.executions.values().stream()
                .filter(execution -> execution.scheduleId() != null)
                .map(Execution::scheduledFor)
                .toList();
    }

    /** Each as "reason count first..last", with the times of day. */
    public List<String> skips() {
        return disk.skips.values().stream()
                .map(skip -> "%s %d %s..%s"
                        .formatted(skip.reason(), skip.count(), timeOfDay(skip.from()), timeOfDay(skip.to())))
                .toList();
    }

    /** A time on the day of {@link #START}. */
    public static Instant at(String timeOfDay) {
        return LocalDate.ofInstant(START, ZoneOffset.UTC)
                .atTime(java.time.LocalTime.parse(timeOfDay))
                .toInstant(ZoneOffset.UTC);
    }

    public static List<Execution> executionsOf(Delivery delivery) {
        return delivery.work().stream().map(Delivery.Assignment::execution).toList();
    }

    private static String timeOfDay(Instant time) {
        return time.atOffset(ZoneOffset.UTC).toLocalTime().toString();
    }

    private static final class AlertsBlock implements BlockChecker {
        @Override
        public String block() {
            return "alerts";
        }

        @Override
        public void check(Directive block, Problems problems) {}
    }

    static final class OpenPoll implements Poll.Reply {
        Poll handle;
        Delivery delivery;
        OperationException refusal;

        @Override
        public void deliver(Delivery delivery) {
            this.delivery = delivery;
        }

        @Override
        public void refuse(OperationException refusal) {
            this.refusal = refusal;
        }
    }
}
