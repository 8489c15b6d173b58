package dev.croniq.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Execution.State;
import dev.croniq.plugin.model.Skip;
import dev.croniq.plugin.store.ExecutionFilter;
import dev.croniq.plugin.store.History;
import dev.croniq.product.Program;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** Holds the store against the calendar, and against what the runners themselves wrote down. */
final class Checker {
    static final String SHELL = "shell";
    static final List<String> RUNNERS = List.of("http", "bridge", SHELL);

    private record Entry(String event, long millis, UUID id, String runner) {}

    private record Harm(String runner, long from, long to) {}

    private final Path folder;
    private final Map<String, Long> readUpTo = new HashMap<>();
    private final List<Entry> entries = new ArrayList<>();
    private final Map<String, NavigableSet<Long>> startTimes = new HashMap<>();
    private final List<Harm> harms = new ArrayList<>();
    private final List<String> faults = new ArrayList<>();
    private Instant begin;

    Checker(Path folder) {
        this.folder = folder;
    }

    static Path diary(Path folder, String runner) {
        return folder.resolve(runner + ".diary");
    }

    void begin() {
        begin = Instant.now();
    }

    /** Only a fault of the runner itself, or of its link, excuses a run that is given up. */
    void harmed(String runner, long since) {
        harms.add(new Harm(runner, since, System.currentTimeMillis()));
    }

    synchronized Optional<Long> firstStartAfter(long millis) {
        return RUNNERS.stream()
                .flatMap(runner -> firstStartOn(runner, millis).stream())
                .min(Long::compare);
    }

    synchronized Optional<Long> firstStartOn(String runner, long millis) {
        readOn(runner);
        return Optional.ofNullable(startTimes.get(runner)).map(times -> times.higher(millis));
    }

    private void readOn(String runner) {
        try (RandomAccessFile file = new RandomAccessFile(diary(folder, runner).toFile(), "rw")) {
            long from = readUpTo.getOrDefault(runner, 0L);
            byte[] bytes = new byte[(int) (file.length() - from)];
            file.seek(from);
            file.readFully(bytes);
            String text = new String(bytes, StandardCharsets.US_ASCII);
            String whole = text.substring(0, text.lastIndexOf('\n') + 1);
            readUpTo.put(runner, from + whole.length());
            whole.lines().map(line -> line.split(" ", -1)).forEach(words -> {
                Entry entry = new Entry(words[0], Long.parseLong(words[1]), UUID.fromString(words[2]), runner);
                entries.add(entry);
                if (entry.event().equals("start")) {
                    startTimes.computeIfAbsent(runner, first -> new TreeSet<>()).add(entry.millis());
                }
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Answers a summary, or fails with all that is wrong. */
    synchronized String check(History history, Map<String, String> confirmedTriggers) {
        Instant end = Instant.now();
        ExecutionFilter unfinished = ExecutionFilter.newest(100_000).withStates(Set.of(State.QUEUED, State.CLAIMED));
        Program.patiently()
                .alias("nothing is stuck")
                .pollInSameThread()
                .untilAsserted(() -> assertThat(history.executions(unfinished).await())
                        .filteredOn(execution -> !execution.scheduledFor().isAfter(end))
                        .isEmpty());
        // The store first: whatever it shows as done was written into a diary before.
        List<Execution> all =
                history.executions(ExecutionFilter.newest(10_000_000)).await();
        RUNNERS.forEach(this::readOn);
        List<Execution> due = all.stream()
                .filter(execution -> !execution.scheduledFor().isAfter(end)
                        && execution.state().finished())
                .toList();
        Map<UUID, List<Entry>> diaries = entries.stream().collect(Collectors.groupingBy(Entry::id));
        Set<UUID> stored = all.stream().map(Execution::id).collect(Collectors.toSet());

        long fires = 0;
        long skipped = 0;
        for (var job : Load.PERIODS.entrySet()) {
            List<Skip> skips =
                    history.skips(job.getKey(), null, null, 1_000_000).await();
            fires += checkFires(job.getKey(), job.getValue(), all, skips, end);
            skipped += skips.stream().mapToLong(Skip::count).sum();
        }
        checkTriggers(all, confirmedTriggers);
        due.forEach(execution -> checkAttempt(execution, diaries.getOrDefault(execution.id(), List.of()), stored));
        checkSingleton(due, diaries);
        entries.stream()
                .filter(entry -> entry.millis() < end.toEpochMilli() && !stored.contains(entry.id()))
                .forEach(entry -> faults.add("ran, but is not stored: " + entry));

        assertThat(faults.stream().limit(30))
                .as("the first of %d faults", faults.size())
                .isEmpty();
        assertThat(fires).isPositive();
        assertThat(confirmedTriggers).isNotEmpty();
        Map<Boolean, Long> lost = due.stream()
                .filter(execution -> execution.state() != State.COMPLETED)
                .collect(Collectors.partitioningBy(
                        execution -> diaries.containsKey(execution.id()), Collectors.counting()));
        return "%d fires (%d recorded as skipped), %d triggers, %d attempts: %d lost with a harmed runner, %d on the way to one, %d dead letters"
                .formatted(
                        fires,
                        skipped,
                        confirmedTriggers.size(),
                        due.size(),
                        lost.get(true),
                        lost.get(false),
                        due.stream()
                                .filter(execution -> execution.state() == State.DEAD)
                                .count());
    }

    private long checkFires(String job, int period, List<Execution> all, List<Skip> skips, Instant end) {
        Map<Long, Integer> records = new HashMap<>();
        all.stream()
                .filter(execution -> execution.jobKey().equals(job) && execution.attempt() == 1)
                .forEach(execution -> records.merge(execution.scheduledFor().getEpochSecond(), 1, Integer::sum));
        for (Skip skip : skips) {
            LongStream.iterate(
                            skip.from().getEpochSecond(),
                            second -> second <= skip.to().getEpochSecond(),
                            second -> second + period)
                    .forEach(second -> records.merge(second, 1, Integer::sum));
        }
        long[] slots = LongStream.range(begin.getEpochSecond() + 1, end.getEpochSecond())
                .filter(second -> second % period == 0)
                .toArray();
        for (long slot : slots) {
            if (records.getOrDefault(slot, 0) != 1) {
                faults.add("%s at %s is recorded %d times"
                        .formatted(job, Instant.ofEpochSecond(slot), records.getOrDefault(slot, 0)));
            }
        }
        return slots.length;
    }

    private void checkTriggers(List<Execution> all, Map<String, String> confirmed) {
        Map<String, List<String>> byKey = all.stream()
                .filter(execution -> execution.attempt() == 1 && execution.idempotencyKey() != null)
                .collect(Collectors.groupingBy(
                        Execution::idempotencyKey,
                        Collectors.mapping(execution -> execution.id().toString(), Collectors.toList())));
        confirmed.forEach((key, id) -> {
            if (!List.of(id).equals(byKey.get(key))) {
                faults.add(
                        "the trigger %s was confirmed as %s, but is stored as %s".formatted(key, id, byKey.get(key)));
            }
        });
    }

    private void checkAttempt(Execution execution, List<Entry> diary, Set<UUID> stored) {
        List<Entry> starts = only("start", diary);
        Execution.Outcome outcome = execution.outcome();
        long ended = outcome.at().toEpochMilli();
        Consumer<String> fault = what -> faults.add(what + ": " + execution + " " + diary);
        if (starts.size() > 1) {
            fault.accept("started twice");
        }
        if (starts.stream()
                .anyMatch(
                        start -> start.millis() + 50 < execution.scheduledFor().toEpochMilli())) {
            fault.accept("started early");
        }
        if (execution.state() == State.COMPLETED) {
            if (only("end", diary).isEmpty()) {
                fault.accept("completed, but never ran to its end");
            }
            return;
        }
        if (only("acked", diary).stream().anyMatch(ack -> ack.millis() < ended)) {
            fault.accept("its confirmed result is lost");
        }
        if (execution.state() != State.DEAD && !stored.contains(outcome.retryId())) {
            fault.accept("failed, with neither a retry nor a dead letter");
        }
        long claimed = execution.claim().at().toEpochMilli();
        // A runner that was harmed is noticed up to a lease later, so the harm need only overlap the attempt.
        if (harms.stream()
                .noneMatch(harm -> harm.runner().equals(execution.claim().runnerId())
                        && harm.from() <= ended
                        && harm.to() >= claimed)) {
            fault.accept("given up, though its runner was well");
        }
    }

    /** A run that the server gave up may go on in a runner that was cut off, so only completed ones count. */
    private void checkSingleton(List<Execution> due, Map<UUID, List<Entry>> diaries) {
        List<List<Entry>> runs = due.stream()
                .filter(execution -> execution.jobKey().equals(Load.SINGLETON) && execution.state() == State.COMPLETED)
                .map(execution -> diaries.get(execution.id()))
                .sorted(Comparator.comparingLong(diary -> diary.get(0).millis()))
                .toList();
        for (int i = 1; i < runs.size(); i++) {
            if (runs.get(i).get(0).millis()
                    < only("end", runs.get(i - 1)).get(0).millis()) {
                faults.add("a singleton ran twice at once: " + runs.subList(i - 1, i + 1));
            }
        }
    }

    private static List<Entry> only(String event, List<Entry> diary) {
        return diary.stream().filter(entry -> entry.event().equals(event)).toList();
    }
}
