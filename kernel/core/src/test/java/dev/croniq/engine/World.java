package dev.croniq.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.croniqfile.Croniqfile;
import dev.croniq.croniqfile.CroniqfileLoader;
import dev.croniq.engine.firing.CustomSchedules;
import dev.croniq.engine.flows.RequestedRuns;
import dev.croniq.engine.state.Ack;
import dev.croniq.engine.state.Delivery;
import dev.croniq.engine.state.EngineSettings;
import dev.croniq.engine.state.Kind;
import dev.croniq.engine.state.Moment;
import dev.croniq.engine.state.Output;
import dev.croniq.engine.state.Poll;
import dev.croniq.engine.state.PollRequest;
import dev.croniq.feature.reports.Title;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.Durations;
import dev.croniq.plugin.model.Event;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.store.Document;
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
final class World {
    /** A Monday. */
    static final Instant START = Instant.parse("2027-01-04T12:00:00Z");

    static final Duration LEASE = EngineSettings.DEFAULT.leaseTtl();

    final Disk disk = new Disk();
    final List<Event> events = new ArrayList<>();
    EngineSettings settings = EngineSettings.DEFAULT;
    Instant wall;

    private final SplittableRandom random = new SplittableRandom(1);
    private Croniqfile file;
    private Engine engine;
    private long monotonic;

    World(String croniqfile) {
        this(START, croniqfile);
    }

    World(Instant start, String croniqfile) {
        wall = start;
        restartWith(croniqfile);
    }

    static Croniqfile compile(String croniqfile) {
        return new CroniqfileLoader(Map.of(), List.of(new FakeNotifier())).loadUntrusted(croniqfile);
    }

    /** A poll for one execution that does not wait. */
    static PollRequest pollBy(String runnerId, String... capabilities) {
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
                List.of(),
                Duration.ZERO,
                false,
                null,
                false);
    }

    <T> T ask(Function<Engine, T> command) {
        engine.advance(new Moment(wall, monotonic));
        try {
            return command.apply(engine);
        } finally {
            Output output = engine.flush();
            disk.apply(output.batch());
            events.addAll(output.events());
            output.answers().forEach(Runnable::run);
        }
    }

    void tell(Consumer<Engine> command) {
        ask(current -> {
            command.accept(current);
            return null;
        });
    }

    /** Lets time pass, waking the engine whenever it asks to be woken. */
    void pass(String duration) {
        long end = monotonic + Durations.parse(duration).toMillis();
        while (monotonic < end) {
            long next = Math.min(end, Math.max(monotonic + 1, engine.nextWake()));
            wall = wall.plusMillis(next - monotonic);
            monotonic = next;
            tell(current -> {});
        }
    }

    void stepClockTo(Instant time) {
        wall = time;
        tell(current -> {});
    }

    void restartAfter(String downtime) {
        wall = wall.plus(Durations.parse(downtime));
        monotonic = random.nextLong(-1_000_000, 1_000_000);
        Engine.Setup setup = new Engine.Setup(settings, file.definitions(), file.secrets(), CustomSchedules.NONE);
        engine = new Engine(setup, disk.snapshot(), new Moment(wall, monotonic), random.split());
        tell(current -> {});
    }

    void restartWith(String croniqfile) {
        file = compile(croniqfile);
        restartAfter("0s");
    }

    void reload(String croniqfile) {
        file = compile(croniqfile);
        tell(current -> current.applyFile(file.definitions(), file.secrets()));
    }

    UUID trigger(String jobKey) {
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

    Delivery poll(PollRequest request) {
        return open(request).delivery;
    }

    /** All that a runner with plenty of room is given at once. */
    List<Execution> take(String runnerId, String... capabilities) {
        return executionsOf(poll(pollBy(runnerId, capabilities).withMaxInflight(100)));
    }

    Execution takeOne(String runnerId, String... capabilities) {
        List<Execution> taken = take(runnerId, capabilities);
        assertThat(taken).hasSize(1);
        return taken.get(0);
    }

    void succeed(Execution execution) {
        ack(execution, new Ack(execution.id(), Ack.Result.SUCCESS, null, 5L, null));
    }

    void fail(Execution execution) {
        ack(execution, new Ack(execution.id(), Ack.Result.FAILURE, "boom", 5L, null));
    }

    void ack(Execution execution, Ack ack) {
        tell(current -> current.work().ack("client", execution.claim().runnerId(), ack));
    }

    RunnerProtocol.Hold renew(Execution execution) {
        return ask(current -> current.work().renew("client", execution.claim().runnerId(), execution.id()));
    }

    List<Document> documents(Kind kind) {
        return disk.snapshot().documents().stream()
                .filter(document -> document.key().kind().equals(kind.stored))
                .toList();
    }

    Execution stored(UUID id) {
        return disk.executions.get(id);
    }

    /** The planned times of all that schedules have started. */
    List<Instant> fires() {
        return disk.executions.values().stream()
                .filter(execution -> execution.scheduleId() != null)
                .map(Execution::scheduledFor)
                .toList();
    }

    /** Each as "reason count first..last", with the times of day. */
    List<String> skips() {
        return disk.skips.values().stream()
                .map(skip -> "%s %d %s..%s"
                        .formatted(skip.reason(), skip.count(), timeOfDay(skip.from()), timeOfDay(skip.to())))
                .toList();
    }

    /** A time on the day of {@link #START}. */
    static Instant at(String timeOfDay) {
        return LocalDate.ofInstant(START, ZoneOffset.UTC)
                .atTime(java.time.LocalTime.parse(timeOfDay))
                .toInstant(ZoneOffset.UTC);
    }

    static List<Execution> executionsOf(Delivery delivery) {
        return delivery.work().stream().map(Delivery.Assignment::execution).toList();
    }

    private static String timeOfDay(Instant time) {
        return time.atOffset(ZoneOffset.UTC).toLocalTime().toString();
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
