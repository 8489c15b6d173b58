package dev.croniq.runner;

import dev.croniq.runner.common.Text;
import dev.croniq.runner.transport.RefusedException;
import dev.croniq.runner.transport.Transport;
import dev.croniq.runner.transport.Triggered;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Sends triggers at once while few requests are in flight, and otherwise gathers them for the next. */
final class TriggerBatcher {
    private static final int MAX_BATCH = 1_000;
    private static final int PIPELINE = 2;

    /** @param alone whether it goes in a request of its own, so that it cannot spoil one for others */
    private record Waiting(Trigger trigger, CompletableFuture<Triggered> result, boolean alone) {}

    private final Transport transport;
    private final Deque<Waiting> waiting = new ArrayDeque<>();
    private final Set<CompletableFuture<?>> whenIdle = new HashSet<>();
    private int inFlight;

    TriggerBatcher(Transport transport) {
        this.transport = transport;
    }

    List<CompletableFuture<Triggered>> submit(List<Trigger> triggers) {
        List<CompletableFuture<Triggered>> results = new ArrayList<>(triggers.size());
        synchronized (this) {
            for (Trigger trigger : triggers) {
                var result = new CompletableFuture<Triggered>();
                waiting.add(new Waiting(trigger, result, false));
                results.add(result);
            }
        }
        pump();
        return results;
    }

    synchronized CompletableFuture<?> idle() {
        var idle = new CompletableFuture<Boolean>();
        if (inFlight == 0 && waiting.isEmpty()) {
            idle.complete(true);
        } else {
            whenIdle.add(idle);
        }
        return idle;
    }

    private void pump() {
        for (List<Waiting> batch = nextBatch(); !batch.isEmpty(); batch = nextBatch()) {
            send(batch);
        }
    }

    private synchronized List<Waiting> nextBatch() {
        if (waiting.isEmpty() || inFlight >= PIPELINE) {
            if (inFlight == 0) {
                whenIdle.forEach(idle -> idle.complete(null));
                whenIdle.clear();
            }
            return List.of();
        }
        inFlight++;
        List<Waiting> batch = new ArrayList<>();
        int chars = 0;
        do {
            Waiting next = waiting.remove();
            batch.add(next);
            chars += Text.length(next.trigger().metadata());
        } while (!waiting.isEmpty() && !batch.get(0).alone() && batch.size() < MAX_BATCH && chars < Text.REQUEST_CHARS);
        return batch;
    }

    private void send(List<Waiting> batch) {
        var unused = transport
                .trigger(batch.stream().map(one -> one.trigger().fields()).toList())
                .whenComplete((results, failure) -> {
                    RefusedException refusal = failure == null ? null : Failures.lasting(failure);
                    if (refusal != null && refusal.badRequest()) {
                        refused(batch, refusal);
                    } else if (failure != null || results.size() != batch.size()) {
                        Throwable cause =
                                failure != null ? failure : new IOException("the server's answer lacks results");
                        batch.forEach(trigger -> trigger.result().completeExceptionally(cause));
                    } else {
                        for (int i = 0; i < batch.size(); i++) {
                            batch.get(i).result().complete(results.get(i));
                        }
                    }
                    synchronized (this) {
                        inFlight--;
                    }
                    pump();
                });
    }

    /** Nothing of a refused request was stored, so its triggers can go again, one by one. */
    private void refused(List<Waiting> batch, RefusedException refusal) {
        if (batch.size() == 1) {
            batch.get(0).result().complete(Triggered.refused(refusal));
            return;
        }
        synchronized (this) {
            for (int i = batch.size() - 1; i >= 0; i--) {
                waiting.addFirst(
                        new Waiting(batch.get(i).trigger(), batch.get(i).result(), true));
            }
        }
    }
}
