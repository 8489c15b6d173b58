package dev.croniq.cli.conformance;

import static java.util.Objects.requireNonNull;

import dev.croniq.plugin.OperationException;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Puts a runner through the rules of the protocol. It starts the runner three times, since three rules end it. */
public final class Conformance {
    private static final Duration LONG = Duration.ofMinutes(10);
    private static final Duration SHORT_TIMEOUT = Duration.ofMillis(200);

    /** Long enough for a second start to show. */
    private static final Duration GLANCE = Duration.ofMillis(500);

    /** During an outage of 0.6 s. A runner that starts at 100 ms and doubles makes three, for each kind of call. */
    private static final int MOST_REFUSED_CALLS = 30;

    /** @param folder for what the runner writes */
    public record Setup(List<String> command, String jobKey, Duration patience, Path folder) {
        public Path output() {
            return folder.resolve("output");
        }
    }

    public enum Verdict {
        PASSED,
        FAILED,
        UNCHECKED
    }

    public record Finding(String rule, Verdict verdict, String detail) {}

    private final Map<Rule, Finding> findings = new EnumMap<>(Rule.class);

    private Conformance() {}

    public static List<Finding> check(Setup setup) throws IOException, InterruptedException {
        Conformance check = new Conformance();
        Vertx vertx = Vertx.vertx();
        try {
            boolean works;
            try (Subject runner = new Subject(vertx, setup, null)) {
                works = check.runsWork(runner);
                if (works && check.outlastsOutage(runner) && check.runsLongWork(runner)) {
                    check.stopsCleanly(runner);
                }
                check.addSeenBy(runner.witness, works);
            }
            if (works) {
                check.exitsOn(
                        vertx,
                        setup,
                        Rule.DEPOSED,
                        OperationException.conflict("instance_deposed", "a newer process has taken the runner id"));
                check.exitsOn(
                        vertx,
                        setup,
                        Rule.TURNED_AWAY,
                        new OperationException(401, "unauthorized", "the key is not valid"));
            }
        } finally {
            vertx.close().await();
        }
        check.unchecked("an earlier rule failed", Rule.values());
        return List.copyOf(check.findings.values());
    }

    private boolean runsWork(Subject runner) throws InterruptedException {
        if (!judge(
                Rule.REQUESTS,
                runner.await(() -> runner.witness.lastPoll != null),
                "no poll came to CRONIQ_SERVER_URL " + runner.instead())) {
            return false;
        }
        Offer offer = runner.offer(Duration.ZERO, LONG, plain -> {});
        if (!runner.await(offer::ended)) {
            return judge(Rule.RESULT, false, "no result came " + runner.instead());
        }
        return judge(
                Rule.RESULT,
                offer.succeeded(),
                "it reported no success: " + requireNonNull(offer.result).error());
    }

    private boolean outlastsOutage(Subject runner) throws InterruptedException {
        Offer offer = runner.offer(Duration.ZERO, LONG, next -> next.beforeOutage = true);
        boolean kept = runner.await(offer::ended);
        synchronized (runner.witness) {
            int calls = runner.witness.refusedCalls;
            judge(Rule.BACKS_OFF, calls <= MOST_REFUSED_CALLS, "it made %d calls in 0.6 s".formatted(calls));
        }
        return judge(Rule.KEEPS_RESULT, kept, "after a 503, the result did not come again " + runner.instead());
    }

    private boolean runsLongWork(Subject runner) throws InterruptedException {
        Witness witness = runner.witness;
        Offer offer = runner.offer(LONG, Duration.ZERO, plain -> {});
        if (!runner.await(() -> offer.renewed || offer.ended())) {
            return judge(Rule.RENEWS, false, "no poll listed it and no renewal came " + runner.instead());
        }
        witness.change(() -> offer.wanted++);
        witness.await(GLANCE, offer::ended);
        if (runner.now(offer::ended)) {
            unchecked(
                    "its handler does not wait for sleep_ms",
                    Rule.RENEWS,
                    Rule.IGNORES_REPEAT,
                    Rule.CANCEL,
                    Rule.TIMEOUT);
            return true;
        }
        judge(Rule.RENEWS, true, "");
        witness.change(() -> offer.cancelled = true);
        if (!judge(Rule.CANCEL, runner.await(offer::ended), "no result came " + runner.instead())) {
            return false;
        }
        if (runner.now(() -> offer.sent < 2 || offer.starts() == 0)) {
            unchecked("its handler logs nothing, or it does not poll while it works", Rule.IGNORES_REPEAT);
        } else {
            judge(Rule.IGNORES_REPEAT, runner.now(() -> offer.starts() == 1), "it started the attempt again");
        }
        Offer overdue = runner.offer(LONG, SHORT_TIMEOUT, plain -> {});
        boolean ended = runner.await(overdue::ended);
        judge(
                Rule.TIMEOUT,
                ended && !overdue.succeeded(),
                ended ? "it reported a success" : "no result came " + runner.instead());
        return ended;
    }

    private void stopsCleanly(Subject runner) throws InterruptedException {
        Witness witness = runner.witness;
        Offer offer;
        synchronized (witness) {
            if (!runner.await(witness::holdsPollWithRoom)) {
                unchecked("it lets the server hold no poll", Rule.LAST_POLL);
                return;
            }
            witness.holding = true;
            offer = runner.offer(Duration.ZERO, LONG, plain -> {});
            runner.terminate();
        }
        if (runner.await(offer::succeeded)) {
            judge(Rule.LAST_POLL, runner.exits(), "it did not exit " + runner.instead());
        } else {
            judge(Rule.LAST_POLL, false, "no success came for the work of that poll " + runner.instead());
        }
    }

    private void exitsOn(Vertx vertx, Setup setup, Rule rule, OperationException refusal)
            throws IOException, InterruptedException {
        // Only a poll meets a 409, so it comes once the runner has declared its jobs.
        try (Subject runner = new Subject(vertx, setup, rule == Rule.DEPOSED ? null : refusal)) {
            Witness witness = runner.witness;
            runner.await(() -> witness.lastPoll != null || witness.refusedCalls > 0);
            witness.change(() -> witness.refuse(refusal));
            boolean exited = runner.exits();
            if (exited && runner.now(() -> witness.lastPoll == null && witness.refusedCalls == 0)) {
                unchecked("it exited before it called", rule);
            } else {
                judge(rule, exited, "it did not exit " + runner.instead());
            }
        }
    }

    /** What may go wrong at any moment. */
    private void addSeenBy(Witness witness, boolean worked) {
        synchronized (witness) {
            if (worked) {
                passIf(
                        Rule.LOG_FIRST,
                        witness.offers.stream().anyMatch(offer -> !offer.lines.isEmpty()),
                        "its handler logs nothing");
                passIf(Rule.LISTS_ALL, witness.lists, "it sends no inflight");
            }
            witness.faults.forEach((rule, fault) -> judge(rule, false, fault));
        }
    }

    private void passIf(Rule rule, boolean seen, String otherwise) {
        if (seen) {
            judge(rule, true, "");
        } else {
            unchecked(otherwise, rule);
        }
    }

    private boolean judge(Rule rule, boolean passed, String otherwise) {
        findings.put(rule, new Finding(rule.words, passed ? Verdict.PASSED : Verdict.FAILED, passed ? "" : otherwise));
        return passed;
    }

    private void unchecked(String why, Rule... rules) {
        for (Rule rule : rules) {
            findings.putIfAbsent(rule, new Finding(rule.words, Verdict.UNCHECKED, why));
        }
    }
}
