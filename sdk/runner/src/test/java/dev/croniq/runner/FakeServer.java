package dev.croniq.runner;

import dev.croniq.runner.transport.Ack;
import dev.croniq.runner.transport.ExecutionStatus;
import dev.croniq.runner.transport.JobSet;
import dev.croniq.runner.transport.LogEvent;
import dev.croniq.runner.transport.Poll;
import dev.croniq.runner.transport.RefusedException;
import dev.croniq.runner.transport.Registration;
import dev.croniq.runner.transport.Transport;
import dev.croniq.runner.transport.Triggered;
import dev.croniq.runner.transport.Work;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.Awaitility;

/** Keeps the protocol's rules for one runner, in memory, and records what it is sent. */
public class FakeServer implements Transport {
    public static final Instant PLANNED = Instant.parse("2027-01-01T05:30:00Z");

    private record Parked(Poll poll, int room, CompletableFuture<Poll.Reply> reply) {}

    public final List<Poll> polls = Collections.synchronizedList(new ArrayList<>());
    public final List<Registration> registrations = new CopyOnWriteArrayList<>();
    public final Map<String, Ack> acks = new ConcurrentHashMap<>();
    public final Map<String, String> progress = new ConcurrentHashMap<>();
    public final AtomicInteger failedCalls = new AtomicInteger();
    public volatile int mostLeased;
    public volatile boolean hearsRecalls = true;

    private final Map<String, List<LogEvent>> logs = new HashMap<>();
    private final List<Work> queue = new ArrayList<>();
    private final List<Parked> parked = new ArrayList<>();
    private final Set<String> leased = new HashSet<>();
    private final List<String> cancels = new ArrayList<>();
    private final Set<String> cancelled = new HashSet<>();
    private Exception failure;

    public static void eventually(Callable<Boolean> condition) {
        Awaitility.await()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofSeconds(90))
                .until(condition);
    }

    public String add(String jobKey) {
        return add(jobKey, Map.of(), Duration.ZERO, Map.of());
    }

    public synchronized String add(
            String jobKey, Map<String, String> metadata, Duration timeout, Map<String, String> state) {
        String id = UUID.randomUUID().toString();
        queue.add(new Work(id, jobKey, PLANNED, 2, metadata, timeout, state));
        dispatch();
        return id;
    }

    public Ack result(String id) {
        eventually(() -> acks.containsKey(id));
        return acks.get(id);
    }

    public synchronized List<LogEvent> log(String id) {
        return List.copyOf(logs.getOrDefault(id, List.of()));
    }

    public List<String> lines(String id) {
        return log(id).stream().map(LogEvent::message).toList();
    }

    public synchronized List<Poll> parked() {
        return parked.stream()
                .filter(poll -> !poll.reply.isDone())
                .map(Parked::poll)
                .toList();
    }

    /** Fails every call from now on; null ends that. */
    public synchronized void failWith(Exception failure) {
        this.failure = failure;
        if (failure != null) {
            parked.forEach(poll -> poll.reply.completeExceptionally(failure));
        }
    }

    public synchronized void endWaits() {
        parked.forEach(poll -> poll.reply.complete(new Poll.Reply(List.of(), List.of())));
    }

    private <T> CompletableFuture<T> failed() {
        failedCalls.incrementAndGet();
        return CompletableFuture.failedFuture(failure);
    }

    @Override
    public synchronized CompletableFuture<Poll.Reply> poll(Poll poll) {
        polls.add(poll);
        if (failure != null) {
            return failed();
        }
        if (poll.acks().stream()
                .anyMatch(ack -> ack.state() != null && ack.state().containsKey("too-big"))) {
            return CompletableFuture.failedFuture(new RefusedException(400, "state is too big"));
        }
        for (Ack ack : poll.acks()) {
            leased.remove(ack.executionId());
            acks.putIfAbsent(ack.executionId(), ack);
        }
        if (poll.leaving()) {
            List<String> held = poll.inflight() == null ? List.of() : poll.inflight();
            return CompletableFuture.completedFuture(new Poll.Reply(
                    List.of(), held.stream().filter(cancelled::contains).toList()));
        }
        if (poll.recall() && hearsRecalls) {
            endWaits();
        }
        var reply = new CompletableFuture<Poll.Reply>();
        parked.add(new Parked(
                poll,
                poll.maxInflight() == 0
                        ? 0
                        : poll.maxInflight() - poll.inflight().size(),
                reply));
        dispatch();
        return reply;
    }

    private void dispatch() {
        parked.removeIf(poll -> poll.reply.isDone());
        for (Parked waiting : List.copyOf(parked)) {
            List<String> keys = waiting.poll.jobKeys();
            List<Work> work = queue.stream()
                    .filter(item -> keys == null
                            || keys.stream().anyMatch(key -> item.jobKey().matches(key.replace("*", ".*"))))
                    .limit(waiting.room)
                    .toList();
            if (!work.isEmpty() || !cancels.isEmpty() || waiting.poll.waitMs() == 0) {
                work.forEach(queue::remove);
                work.forEach(item -> leased.add(item.executionId()));
                mostLeased = Math.max(mostLeased, leased.size());
                waiting.reply.complete(new Poll.Reply(work, List.copyOf(cancels)));
                cancels.clear();
            }
        }
    }

    /** As the real server does, it refuses lines that come after the result. */
    @Override
    public synchronized CompletableFuture<?> events(String id, List<LogEvent> events) {
        if (failure != null) {
            return failed();
        }
        boolean valid = events.size() <= 1_000
                && events.stream()
                        .allMatch(event -> event.message().length() <= 16_384
                                && event.message().indexOf(0) < 0);
        if (!valid || acks.containsKey(id)) {
            return CompletableFuture.failedFuture(new RefusedException(400, "bad events"));
        }
        for (LogEvent event : events) {
            progress.put(id, event.isProgress() ? event.message() : "");
            if (!event.isProgress()) {
                logs.computeIfAbsent(id, key -> new ArrayList<>()).add(event);
            }
        }
        return CompletableFuture.completedFuture(true);
    }

    @Override
    public synchronized CompletableFuture<JobSet.Reply> declare(JobSet copy) {
        return failure != null
                ? failed()
                : CompletableFuture.completedFuture(new JobSet.Reply("app", List.of(), Map.of(), List.of(), 5000));
    }

    @Override
    public synchronized CompletableFuture<List<String>> register(Registration job) {
        if (failure != null) {
            return failed();
        }
        if (job.schedule().equals("nonsense")) {
            return CompletableFuture.failedFuture(new RefusedException(400, "unreadable schedule"));
        }
        if (job.schedule().equals("slowly")) {
            return CompletableFuture.supplyAsync(
                    () -> {
                        registrations.add(job);
                        return List.of();
                    },
                    CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS));
        }
        if (job.schedule().startsWith("after ")
                && registrations.stream().noneMatch(known -> job.schedule().endsWith(" " + known.jobKey()))) {
            return CompletableFuture.failedFuture(new RefusedException(400, "it follows an unknown job"));
        }
        registrations.add(job);
        return CompletableFuture.completedFuture(List.of());
    }

    @Override
    public synchronized CompletableFuture<?> cancel(String id) {
        cancels.add(id);
        cancelled.add(id);
        dispatch();
        return CompletableFuture.completedFuture(true);
    }

    @Override
    public CompletableFuture<List<Triggered>> trigger(List<Map<String, Object>> triggers) {
        throw new UnsupportedOperationException();
    }

    @Override
    public CompletableFuture<ExecutionStatus> execution(String id, long waitMs) {
        throw new UnsupportedOperationException();
    }
}
