package dev.croniq.cli.conformance;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.input.Requests;
import dev.croniq.plugin.operations.Work;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers one process of a runner as a server would, and notes what it does. Its lock guards all of its state. */
final class Witness {
    private static final long HOLD_MILLIS = 1000;
    private static final long OUTAGE_MILLIS = 600;

    /** A list may have been made before the work arrived, and overtaken by a later one. Several in a row cannot. */
    private static final int MOST_STALE_LISTS = 3;

    private record Held(Work.Poll poll, int room, Promise<Object> answer) {}

    final Map<Rule, String> faults = new EnumMap<>(Rule.class);
    final List<Offer> offers = new ArrayList<>();

    Work.@Nullable Poll lastPoll;
    boolean lists;
    int refusedCalls;

    /** What every call meets from now on. */
    @Nullable
    OperationException refusal;

    /** Work waits in a held poll until that is recalled, or its time is up. */
    boolean holding;

    private final Vertx vertx;
    private final List<Held> held = new ArrayList<>();

    Witness(Vertx vertx) {
        this.vertx = vertx;
    }

    synchronized Future<?> call(boolean hasKey, String address, Supplier<JsonObject> body) {
        try {
            if (refusal == null && hasKey) {
                goAwayAtResult(address, body.get());
            }
            if (refusal != null) {
                if (refusedCalls++ == 0 && refusal.status() == 503) {
                    vertx.setTimer(OUTAGE_MILLIS, over -> change(() -> refusal = null));
                }
                return Future.failedFuture(refusal);
            }
            if (!hasKey) {
                throw new OperationException(401, "unauthorized", "it lacks the key of CRONIQ_API_KEY");
            }
            return answer(address, body.get());
        } catch (OperationException | DecodeException | ClassCastException bad) {
            faults.putIfAbsent(Rule.REQUESTS, address + ": " + bad.getMessage());
            return Future.failedFuture(bad);
        } finally {
            answerHeld();
        }
    }

    /** It is the result that must meet the outage: a runner that logs first would otherwise have outlasted it. */
    private void goAwayAtResult(String address, JsonObject body) {
        Object results = address.equals("croniq.work.ack") ? body : body.getValue("acks");
        for (Offer offer : offers) {
            if (offer.beforeOutage && String.valueOf(results).contains(offer.id())) {
                offer.beforeOutage = false;
                refusal = OperationException.unavailable("the server is away");
            }
        }
    }

    private Future<?> answer(String address, JsonObject body) {
        return switch (address) {
            case "croniq.work.poll" -> poll(Requests.read(body, Work.Poll.class));
            case "croniq.work.ack" -> {
                Work.Ack ack = Requests.read(body, Work.Ack.class);
                if (ack.runnerId() == null) {
                    throw OperationException.invalidValue("runner_id", "is required");
                }
                note(ack);
                yield Future.succeededFuture(new Work.Received(true));
            }
            case "croniq.work.renew" -> {
                Optional<Offer> offer =
                        find(Requests.read(body, Work.Renew.class).executionId());
                offer.ifPresent(found -> found.renewed = true);
                yield offer.filter(found -> !found.cancelled).isPresent()
                        ? Future.succeededFuture(new Work.Renewed(true))
                        : Future.failedFuture(OperationException.conflict("lease_lost", "stop it"));
            }
            case "croniq.work.events" -> {
                Work.Output output = Requests.read(body, Work.Output.class);
                find(output.executionId().toString()).ifPresent(offer -> note(offer, output));
                yield Future.succeededFuture(new Work.Accepted(output.events().size()));
            }
            case "croniq.jobs.declare" ->
                Future.succeededFuture(Map.of(
                        "application",
                        "conformance",
                        "register",
                        List.of(),
                        "held",
                        Map.of(),
                        "retired",
                        List.of(),
                        "again_ms",
                        5000));
            case "croniq.jobs.register" ->
                Future.succeededFuture(Map.of(
                        "job_key", body.getString("job_key", ""), "status", "registered", "warnings", List.of()));
            default -> Future.failedFuture(OperationException.notFound("address", address));
        };
    }

    private Future<Object> poll(Work.Poll poll) {
        lastPoll = poll;
        requireNonNullElse(poll.acks(), List.<Work.Ack>of()).forEach(this::note);
        int room = requireNonNullElse(poll.maxInflight(), 1);
        List<String> inflight = poll.inflight();
        if (inflight != null) {
            room -= (int) inflight.stream()
                    .filter(id -> find(id).filter(Offer::ended).isEmpty())
                    .count();
            compare(inflight, requireNonNullElse(poll.settled(), 0L));
        }
        boolean leaving = Boolean.TRUE.equals(poll.leaving());
        if (leaving || Boolean.TRUE.equals(poll.recall())) {
            holding = false;
            List.copyOf(held).forEach(this::release);
        }
        Held open = new Held(poll, leaving ? 0 : room, Promise.promise());
        held.add(open);
        long wait = Integer.valueOf(0).equals(poll.maxInflight())
                ? 0
                : requireNonNullElse(poll.waitMs(), room > 0 ? HOLD_MILLIS : 0);
        if (wait <= 0) {
            release(open);
        } else {
            vertx.setTimer(Math.min(wait, HOLD_MILLIS), over -> change(() -> release(open)));
        }
        return open.answer().future();
    }

    private void compare(List<String> inflight, long settled) {
        lists = true;
        for (Offer offer : offers) {
            if (inflight.contains(offer.id())) {
                offer.renewed = true;
                offer.listsWithout = 0;
            } else if (offer.sent > 0 && !offer.ended()) {
                boolean proven = offer.poll > 0 && offer.poll <= settled;
                if (proven || ++offer.listsWithout > MOST_STALE_LISTS) {
                    faults.putIfAbsent(
                            Rule.LISTS_ALL,
                            "inflight lacked an attempt that it held, which a server would start again");
                }
            }
        }
    }

    private void note(Work.Ack ack) {
        find(ack.executionId()).filter(offer -> !offer.ended()).ifPresent(offer -> {
            offer.result = ack;
            held.stream().filter(open -> open.room() <= 0).toList().forEach(this::release);
        });
    }

    private void note(Offer offer, Work.Output output) {
        output.events().forEach(line -> offer.lines.add(line.message()));
        if (offer.ended()) {
            faults.putIfAbsent(Rule.LOG_FIRST, "lines came after the result, and a server refuses those");
        }
    }

    private Optional<Offer> find(String id) {
        return offers.stream().filter(offer -> offer.id().equals(id)).findAny();
    }

    private void answerHeld() {
        for (Held open : List.copyOf(held)) {
            if (!holding && !(workFor(open).isEmpty() && cancels().isEmpty())) {
                release(open);
            }
        }
        notifyAll();
    }

    private void release(Held open) {
        if (!held.remove(open)) {
            return;
        }
        List<Object> work = new ArrayList<>();
        for (Offer offer : workFor(open)) {
            if (offer.sent++ == 0) {
                offer.poll = requireNonNullElse(open.poll().number(), 0L);
            }
            work.add(Json.MAPPER.<ObjectNode>valueToTree(offer.item).put("of_a_later_version", true));
        }
        List<Offer> cancels = cancels();
        cancels.forEach(offer -> offer.told = true);
        open.answer()
                .complete(Map.of(
                        "work", work, "cancel", cancels.stream().map(Offer::id).toList(), "of_a_later_version", true));
    }

    /** A repeat takes no room. */
    private List<Offer> workFor(Held open) {
        return offers.stream()
                .filter(offer -> offer.sent < offer.wanted && !offer.ended() && (offer.sent > 0 || open.room() > 0))
                .toList();
    }

    private List<Offer> cancels() {
        return offers.stream().filter(offer -> offer.cancelled && !offer.told).toList();
    }

    void refuse(OperationException all) {
        refusal = all;
        held.forEach(open -> open.answer().fail(all));
        held.clear();
    }

    boolean holdsPollWithRoom() {
        return held.stream().anyMatch(open -> open.room() > 0);
    }

    synchronized void change(Runnable change) {
        change.run();
        answerHeld();
    }

    /** False if it did not come true in time. */
    synchronized boolean await(Duration patience, BooleanSupplier condition) throws InterruptedException {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            long left = patience.toNanos() - (System.nanoTime() - start);
            if (left <= 0) {
                return false;
            }
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        return true;
    }
}
