package dev.croniq.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.engine.state.Ack;
import dev.croniq.engine.state.Delivery;
import dev.croniq.engine.state.Poll;
import dev.croniq.engine.state.PollRequest;
import dev.croniq.engine.state.PollRequestBuilder;
import dev.croniq.plugin.OperationException;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** A well-behaved runner on a bad network: it keeps one poll open, lists what it holds, and keeps results until told. */
final class SimulatedRunner {
    private static final int CAPACITY = 6;
    private static final long POLL_PATIENCE_MILLIS = 35_000;

    final String id;
    final Set<String> answeredBoots = new HashSet<>();
    int boots;
    private long bootedAt = -1;

    private final Simulation simulation;
    private final RandomGenerator random;
    private final Map<UUID, Long> endsAt = new LinkedHashMap<>();
    private final Map<UUID, Ack> results = new LinkedHashMap<>();
    private int instance;
    private long silentUntil;
    private long pollOpenUntil;
    private int polls;
    private long numbers;
    /** The number of the poll that is open. */
    private long asking;

    /** An answer that is still on its way, perhaps from a leader that has fallen since. */
    private Runnable late;

    private long lateAt;

    SimulatedRunner(String id, Simulation simulation, RandomGenerator random) {
        this.id = id;
        this.simulation = simulation;
        this.random = random;
    }

    void die(long backAt) {
        endsAt.clear();
        results.clear();
        instance++;
        if (instance % 2 == 0) {
            boots++;
            bootedAt = backAt;
        }
        freeze(backAt);
    }

    void freeze(long until) {
        silentUntil = until;
        late = null;
        loseConnection();
    }

    void loseConnection() {
        if (late != null) {
            return;
        }
        pollOpenUntil = 0;
        polls++;
    }

    void step(Engine engine, long now) {
        if (now < silentUntil) {
            return;
        }
        if (late != null && now >= lateAt) {
            Runnable arrival = late;
            late = null;
            arrival.run();
        }
        endsAt.forEach((execution, end) -> {
            if (end <= now) {
                Ack.Result result = random.nextInt(5) == 0 ? Ack.Result.FAILURE : Ack.Result.SUCCESS;
                results.put(execution, new Ack(execution, result, "by chance", 1L, null));
            }
        });
        endsAt.keySet().removeAll(results.keySet());
        List<UUID> inflight = Stream.concat(endsAt.keySet().stream(), results.keySet().stream())
                .toList();
        if (now >= pollOpenUntil) {
            pollOpenUntil = now + POLL_PATIENCE_MILLIS;
            asking = numbers + 1;
            send(engine, listing(inflight, numbers).maxInflight(CAPACITY).build(), ++polls);
        } else if (!results.isEmpty() || late != null) {
            // This list races with the answer to the open poll.
            send(engine, listing(inflight, asking - 1).build(), -1);
        }
    }

    /** One of the runners does not number its polls. */
    private PollRequestBuilder listing(List<UUID> inflight, long settled) {
        PollRequestBuilder request = request().inflight(inflight);
        return id.equals("c") ? request : request.number(++numbers).settled(settled);
    }

    private PollRequestBuilder request() {
        return World.pollBy(id)
                .with()
                .instanceId(id + "-" + instance)
                .boot(new PollRequest.Boot(id + "-boot-" + boots, Duration.ofMillis(simulation.monotonic - bootedAt)))
                .inflight(null)
                .maxInflight(0)
                .maxWait(Duration.ofSeconds(30))
                .acks(List.copyOf(results.values()));
    }

    private void send(Engine engine, PollRequest request, int number) {
        int sender = instance;
        engine.work().poll(request, new Poll.Reply() {
            @Override
            public void deliver(Delivery delivery) {
                request.acks().forEach(simulation::checkAckIsStored);
                if (request.maxInflight() > 0 && !request.boot().id().endsWith("-0")) {
                    answeredBoots.add(request.boot().id());
                }
                delivery.work().forEach(work -> simulation.checkClaimIsStored(work.execution(), id));
                if (sender != instance
                        || (number >= 0 && number != polls)
                        || simulation.strikes(Simulation.Fault.LOST_REPLY, 20)) {
                    return;
                }
                if (number >= 0 && simulation.strikes(Simulation.Fault.LOST_REPLY, 10)) {
                    lateAt = random.nextLong(Math.min(simulation.monotonic, pollOpenUntil - 1), pollOpenUntil);
                    late = () -> receive(delivery);
                } else {
                    receive(delivery);
                }
            }

            private void receive(Delivery delivery) {
                pollOpenUntil = number >= 0 ? 0 : pollOpenUntil;
                request.acks().forEach(ack -> results.remove(ack.executionId()));
                delivery.cancel().stream().filter(endsAt::containsKey).forEach(cancelled -> endsAt.put(cancelled, 0L));
                for (Delivery.Assignment work : delivery.work()) {
                    simulation.noteStart(work.execution());
                    // Now and then a handler hangs, and its runner does not enforce the timeout.
                    long takes = random.nextInt(200) == 0 ? 3_600_000 : random.nextLong(40_000);
                    endsAt.put(work.execution().id(), simulation.monotonic + takes);
                }
            }

            @Override
            public void refuse(OperationException refusal) {
                assertThat(sender).as("only a deposed process is refused").isLessThan(instance);
            }
        });
    }
}
