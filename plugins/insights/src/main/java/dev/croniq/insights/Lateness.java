package dev.croniq.insights;

import dev.croniq.plugin.model.Execution;
import dev.croniq.runner.common.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Says how late an execution started, and why, as far as that was recorded.
 *
 * @param holdups those of its job and of the server, oldest first
 */
record Lateness(List<Holdup> holdups, Function<Instant, String> time) {
    private static final Duration NOTABLE = Duration.ofSeconds(10);

    /** A holdup is first seen some seconds after it began, and last seen some before it ended. */
    private static final Duration UNSEEN = Duration.ofSeconds(30);

    /**
     * None if it was on time, or is meant to wait.
     *
     * @param subject what to call it
     */
    Optional<String> of(Execution execution, String subject) {
        Execution.Claim claim = execution.claim();
        if (execution.origin() == Execution.Origin.EXTERNAL) {
            return lostPing(execution);
        }
        Instant due = dueAt(execution);
        if (claim == null
                || execution.overrides().backfillId() != null
                || claim.at().isBefore(due.plus(NOTABLE))) {
            return Optional.empty();
        }
        Duration late = Duration.between(due, claim.at());
        List<String> sentences = new ArrayList<>();
        sentences.add(
                "%s started %s late, at %s.".formatted(subject, Durations.approximate(late), time.apply(claim.at())));

        Duration explained = Duration.ZERO;
        Optional<Instant> back = firstStart(due, claim.at());
        if (back.isPresent()) {
            sentences.add("The server was down, and came back at %s.".formatted(time.apply(back.get())));
            explained = Duration.between(due, back.get());
        }
        for (var reason : reasons(execution, claim.at()).entrySet()) {
            String length = reason.getValue().toSeconds() == 0
                    ? "some of that time"
                    : "about " + Durations.approximate(reason.getValue());
            sentences.add("For %s, the reason was: %s.".formatted(length, reason.getKey()));
            explained = explained.plus(reason.getValue());
        }

        if (sentences.size() == 1) {
            sentences.add(
                    execution.origin() == Execution.Origin.CATCH_UP
                            ? "It was missed, and queued at %s; why is not on record."
                                    .formatted(time.apply(execution.createdAt()))
                            : "Why is not on record.");
        } else if (explained.plus(UNSEEN).compareTo(late.dividedBy(2)) < 0) {
            sentences.add("The rest of its wait is not on record.");
        }
        return Optional.of(String.join(" ", sentences));
    }

    /** Says so if it could not have started at its planned time, since nothing had asked for it yet. */
    Optional<String> ofArrival(Execution first) {
        Instant due = dueAt(first);
        Duration late = Duration.between(first.scheduledFor(), due);
        if (late.compareTo(NOTABLE) < 0 || first.overrides().backfillId() != null) {
            return Optional.empty();
        }
        String when = "%s after its planned time, at %s".formatted(Durations.approximate(late), time.apply(due));
        return switch (first.origin()) {
            case CHAIN -> Optional.of("It was released %s, when the last run before it ended.".formatted(when));
            case TRIGGER -> Optional.of("It was triggered %s.".formatted(when));
            default -> Optional.empty();
        };
    }

    /** A trigger whose {@code run_at} lay in the past has waited only since it was made. */
    static Instant dueAt(Execution execution) {
        return execution.origin() == Execution.Origin.TRIGGER
                ? Collections.max(List.of(execution.fireAt(), execution.createdAt()))
                : execution.fireAt();
    }

    private Optional<String> lostPing(Execution execution) {
        Execution.Outcome outcome = execution.outcome();
        return outcome == null || execution.claim() != null || execution.state() == Execution.State.CANCELLED
                ? Optional.empty()
                : firstStart(execution.fireAt(), outcome.at())
                        .map(back -> "The server was down meanwhile, until %s, so a ping may have been lost."
                                .formatted(time.apply(back)));
    }

    private Optional<Instant> firstStart(Instant from, Instant to) {
        return holdups.stream()
                .filter(holdup -> holdup.reason() == null && holdup.touches(from, to))
                .map(Holdup::from)
                .findFirst();
    }

    /** How long each held, in the order in which they began. What its job waited for counts only once it was queued itself. */
    private Map<String, Duration> reasons(Execution execution, Instant started) {
        Instant queued = Collections.max(List.of(execution.fireAt(), execution.createdAt()));
        Map<String, Duration> reasons = new LinkedHashMap<>();
        for (Holdup holdup : holdups) {
            Instant since = holdup.jobKey().equals(Holdup.ALL) ? dueAt(execution) : queued;
            if (holdup.reason() != null && holdup.concerns(execution) && holdup.touches(since, started)) {
                reasons.merge(holdup.reason(), holdup.within(since, started), Duration::plus);
            }
        }
        return reasons;
    }
}
