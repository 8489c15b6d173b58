package dev.croniq.insights.timeline;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.operations.Timelines;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** The stretch of time that is drawn. Within one of its columns, runs are not told apart. */
record Window(Instant from, Instant to, Instant now) {
    private static final int COLUMNS = 240;
    private static final Duration LONGEST = Duration.ofDays(32);

    static Window of(Timelines.Query query, Instant now) {
        Instant from = requireNonNullElse(query.from(), now.minus(Duration.ofHours(18)));
        Window window = new Window(from, requireNonNullElse(query.to(), from.plus(Duration.ofDays(1))), now);
        if (window.length().toMinutes() < 1 || window.length().compareTo(LONGEST) > 0) {
            throw OperationException.invalidValue(
                    "to", "must lie between a minute and %d days after from".formatted(LONGEST.toDays()));
        }
        return window;
    }

    Duration length() {
        return Duration.between(from, to);
    }

    Duration column() {
        return length().dividedBy(COLUMNS);
    }

    /** Tallies are kept by the hour, so what is compared with them is read in whole hours. */
    Instant firstHour() {
        return from.truncatedTo(ChronoUnit.HOURS);
    }

    Instant afterLastHour() {
        return to.minusNanos(1).truncatedTo(ChronoUnit.HOURS).plus(1, ChronoUnit.HOURS);
    }

    boolean touches(Instant start, Instant end) {
        return start.isBefore(to) && !end.isBefore(from);
    }
}
