package dev.croniq.api;

import dev.croniq.Croniq;
import dev.croniq.OpenStore;
import dev.croniq.plugin.model.DeadLetter;
import dev.croniq.plugin.model.Event;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Execution.State;
import dev.croniq.plugin.model.Ids;
import dev.croniq.plugin.store.Batch;
import dev.croniq.plugin.store.Term;
import dev.croniq.testing.Client;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Times each read over HTTP on SQLite, with 1,000,000 executions of 200 jobs in 30 days, while a job fires every second.
 * Its argument is a folder, which it fills once.
 */
public final class ApiBenchmark {
    private static final int METRICS = Client.freePort();

    private static final int EXECUTIONS = 1_000_000;
    private static final int JOBS = 200;
    private static final int ROUNDS = 15;
    private static final String KEY = "croniq_0123456789abcdef0123456789abcdef";

    private ApiBenchmark() {}

    public static void main(String[] arguments) {
        Path folder = Path.of(arguments[0]);
        Croniq.Builder builder = Croniq.builder()
                .dataDirectory(folder)
                .environment(Map.of("CRONIQ_API_KEY", KEY, "CRONIQ_API_KEY_SCOPES", "admin"))
                .listen("127.0.0.1:0")
                .metrics("127.0.0.1:" + METRICS);
        if (!Files.exists(folder)) {
            try (OpenStore open = builder.openStore()) {
                fill(open.store().lead().await());
            }
        }
        try (Croniq croniq = builder.start()) {
            measure(croniq, Client.at(croniq.url().getPort()).key(KEY));
        }
    }

    private static void measure(Croniq croniq, Client admin) {
        IntStream.range(0, JOBS)
                .forEach(job ->
                        admin.post("/v1/jobs/register", "{'job_key': '%s', 'schedule': '5m'}".formatted(key(job))));
        admin.post("/v1/jobs/register", "{'job_key': 'clock:tick', 'schedule': '1s'}");
        admin.send("PUT", "/v1/jobs/clock:tick", "{'max_queue_depth': 100000, 'catch_up': 'none'}");
        String team = admin.post(
                        "/v1/api-clients",
                        "{'name': '%s', 'scopes': ['admin'], 'job_keys': ['team3:*']}".formatted(UUID.randomUUID()))
                .get("client_id");
        Client limited = admin.key(admin.post("/v1/api-keys", "{'client_id': '%s'}".formatted(team))
                .get("raw_key"));
        List<Long> lateness = new CopyOnWriteArrayList<>();
        Instant began = Instant.now();
        croniq.events()
                .subscribe(events -> events.forEach(event -> {
                    if (event instanceof Event.ExecutionChanged changed
                            && changed.execution().scheduledFor().isAfter(began)) {
                        lateness.add(Duration.between(changed.execution().scheduledFor(), Instant.now())
                                .toMillis());
                    }
                }));

        String old = Instant.now().minus(Duration.ofDays(25)).toString();
        Stream.of(
                        "",
                        "?limit=1000",
                        "?job_key=" + key(0),
                        "?job_key=" + key(150),
                        "?job_key_contains=TEAM3",
                        "?job_key_contains=job",
                        "?job_key_contains=nothing",
                        "?job_key=" + key(0) + "&state=completed",
                        "?job_key_contains=team1&state=completed",
                        "?job_key_contains=team0&runner_id=r1",
                        "?state=dead",
                        "?state=completed,failed",
                        "?state=cancelled",
                        "?runner_id=r3",
                        "?runner_id=nobody",
                        "?until=" + old,
                        "?job_key=" + key(0) + "&state=dead",
                        "?job_key=" + key(0) + "&state=cancelled",
                        "?job_key_contains=team1&state=failed&runner_id=r2",
                        "?job_key_contains=team1&state=dead&runner_id=r2&limit=1000",
                        "?job_key=" + key(0) + "&runner_id=r7",
                        "?job_key_contains=team&runner_id=r7&state=failed")
                .forEach(query -> time(admin, "/v1/executions" + query));
        Stream.of(
                        "dead-letters",
                        "dead-letters?limit=1000",
                        "dead-letters/count",
                        "jobs",
                        "jobs/states",
                        "schedules",
                        "jobs/" + key(0) + "/stats?days=90",
                        "jobs/" + key(150) + "/stats?days=90",
                        "executions/throughput?window=30d",
                        "insights/failures?days=90&tz=Europe/Vienna",
                        "insights/runtime",
                        "insights/runtime?window=30d",
                        "dashboard/forecast?window_minutes=240",
                        "system/diagnostics")
                .forEach(path -> time(admin, "/v1/" + path));
        time(Client.at(METRICS), "/metrics");
        System.out.println("As a client that is limited to a tenth of the jobs:");
        Stream.of(
                        "executions",
                        "executions?state=failed",
                        "dead-letters",
                        "dead-letters/count",
                        "insights/runtime?window=30d")
                .forEach(path -> time(limited, "/v1/" + path));
        System.out.println("From planned time to commit, in ms: "
                + lateness.stream().mapToLong(Long::longValue).summaryStatistics());
    }

    private static void time(Client client, String path) {
        double[] millis = new double[ROUNDS];
        int bytes = 0;
        for (int round = 0; round < ROUNDS; round++) {
            long start = System.nanoTime();
            bytes = client.get(path).expect(200).text().length();
            millis[round] = (System.nanoTime() - start) / 1e6;
        }
        Arrays.sort(millis);
        System.out.printf(
                "%6.1f ms median %6.1f worst %7d bytes  %s%n", millis[ROUNDS / 2], millis[ROUNDS - 1], bytes, path);
    }

    /** The first job has a third of all executions and never meets the runner r7, which makes the hardest filter. */
    private static void fill(Term term) {
        SplittableRandom random = new SplittableRandom(1);
        Ids ids = new Ids(random);
        Duration step = Duration.ofDays(30).dividedBy(EXECUTIONS);
        Instant start = Instant.now().minus(Duration.ofDays(30));
        for (int done = 0; done < EXECUTIONS; done += 2000) {
            List<Execution> batch = IntStream.range(done, done + 2000)
                    .mapToObj(
                            i -> finished(ids, start.plus(step.multipliedBy(i)).truncatedTo(ChronoUnit.MILLIS), random))
                    .toList();
            List<DeadLetter> letters = batch.stream()
                    .filter(each -> each.state() == State.DEAD)
                    .map(dead -> new DeadLetter(dead, null))
                    .toList();
            term.commit(Batch.EMPTY.withCreated(batch).withDeadLetters(letters)).await();
        }
        term.resign().await();
    }

    private static Execution finished(Ids ids, Instant at, RandomGenerator random) {
        int job = random.nextInt(3) == 0 ? 0 : random.nextInt(JOBS);
        int luck = random.nextInt(100);
        State state = luck == 0 ? State.DEAD : luck < 5 ? State.FAILED : State.COMPLETED;
        long took = random.nextLong(2000);
        return new Execution(
                ids.next(at),
                key(job),
                Execution.Origin.SCHEDULE,
                null,
                null,
                at,
                at,
                1,
                Map.of(),
                Execution.Overrides.NONE,
                null,
                state,
                new Execution.Claim("r" + random.nextInt(job == 0 ? 7 : 8), at.plusMillis(3)),
                new Execution.Outcome(
                        at.plusMillis(3 + took), took, state == State.COMPLETED ? null : "exit 1", null, null));
    }

    private static String key(int job) {
        return "team%d:job%d".formatted(job % 10, job);
    }
}
