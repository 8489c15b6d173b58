package dev.croniq.insights.timeline;

import static java.util.Comparator.comparing;

import dev.croniq.plugin.operations.Timelines.Bar;
import dev.croniq.plugin.operations.Timelines.Due;
import dev.croniq.plugin.operations.Timelines.Kind;
import dev.croniq.plugin.operations.Timelines.Peak;
import dev.croniq.plugin.store.Activity.Hour;
import dev.croniq.plugin.store.Activity.Run;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Turns the runs of a row into few enough bars to send and to draw. */
final class Bars {
    private static final Comparator<Bar> IN_ORDER =
            comparing(Bar::start).thenComparing(Bar::end).thenComparing(bar -> Objects.toString(bar.jobKey(), ""));

    private static final int FEWEST_LANES = 3;

    private Bars() {}

    static Bar of(Run run, Instant now) {
        Kind kind = switch (run.state()) {
            case COMPLETED -> Kind.SUCCEEDED;
            case FAILED, DEAD -> Kind.FAILED;
            case QUEUED, CLAIMED -> Kind.RUNNING;
            case CANCELLED, SNOOZED -> Kind.CANCELLED;
        };
        Instant start = run.start();
        Instant end = later(start, Objects.requireNonNullElse(run.end(), now));
        if (run.durationMs() != null) {
            // A result may arrive late, but never before the run was done.
            end = Collections.min(List.of(end, start.plusMillis(run.durationMs())));
            start = end.minusMillis(run.durationMs());
        }
        return new Bar(
                start,
                end,
                kind,
                0,
                1,
                kind == Kind.FAILED ? 1 : 0,
                run.jobKey(),
                run.id(),
                new Due(run.due(), run.due()));
    }

    /** For each hour, a bar of the results that its tally has beyond these runs, which were too many or are gone. */
    static List<Bar> ofRest(List<Hour> hours, List<Run> runs, Instant now) {
        Map<Instant, Hour> read = new HashMap<>();
        for (Run run : runs) {
            if (run.end() != null && run.state().isResult()) {
                long failed = of(run, now).failed();
                Instant hour = run.end().truncatedTo(ChronoUnit.HOURS);
                read.merge(
                        hour,
                        new Hour(run.jobKey(), hour, 1 - failed, failed),
                        (a, b) -> new Hour(a.jobKey(), hour, a.succeeded() + b.succeeded(), a.failed() + b.failed()));
            }
        }
        List<Bar> bars = new ArrayList<>();
        for (Hour hour : hours) {
            Hour known = read.getOrDefault(hour.start(), new Hour(hour.jobKey(), hour.start(), 0, 0));
            long failed = Math.max(0, hour.failed() - known.failed());
            long count = failed + Math.max(0, hour.succeeded() - known.succeeded());
            if (count > 0) {
                Instant end =
                        Collections.min(List.of(hour.start().plus(1, ChronoUnit.HOURS), later(hour.start(), now)));
                Kind kind = failed > 0 ? Kind.FAILED : Kind.SUCCEEDED;
                bars.add(new Bar(
                        hour.start(), end, kind, 0, count, failed, hour.jobKey(), null, new Due(hour.start(), end)));
            }
        }
        return bars;
    }

    /** Gives runs that overlap a lane each, as far as those go, and joins what could not be told apart. */
    static List<Bar> arrange(List<Bar> runs, Window window, int mostLanes) {
        return arrange(runs, window, mostLanes, Integer.MAX_VALUE);
    }

    /** To make do with so many bars it first gives up lanes, which keeps the times true, and then widens the columns. */
    static List<Bar> arrange(List<Bar> runs, Window window, int mostLanes, int mostBars) {
        List<Bar> shown = runs.stream()
                .filter(run -> window.touches(run.start(), run.end()))
                .sorted(IN_ORDER)
                .toList();
        int lanes = mostLanes;
        Duration column = window.column();
        List<Bar> bars = inLanes(shown, lanes, column);
        while (bars.size() > mostBars && column.compareTo(window.length()) < 0) {
            if (lanes > FEWEST_LANES) {
                lanes /= 2;
            } else {
                column = column.multipliedBy(3).dividedBy(2);
            }
            bars = inLanes(shown, lanes, column);
        }
        return bars;
    }

    private static List<Bar> inLanes(List<Bar> runs, int mostLanes, Duration column) {
        List<List<Bar>> lanes = new ArrayList<>();
        runs.forEach(run -> laneFor(run, lanes, mostLanes).add(run));
        List<Bar> bars = new ArrayList<>();
        for (int lane = 0; lane < lanes.size(); lane++) {
            // First by column, so that a failure colours only its own. Then the columns that look alike.
            List<Bar> columns = joined(
                    lanes.get(lane),
                    (last, next) -> (last.kind() == Kind.COMING) == (next.kind() == Kind.COMING)
                            && (next.end().isBefore(last.start().plus(column))
                                    || (last.end().isAfter(next.start())
                                            && (last.kind() == next.kind()
                                                    || next.start()
                                                            .isBefore(
                                                                    last.start().plus(column))))));
            for (Bar bar : joined(
                    columns,
                    (last, next) -> last.count() > 1
                            && next.count() > 1
                            && last.kind() == next.kind()
                            && next.start().isBefore(last.end().plus(column)))) {
                bars.add(new Bar(
                        bar.start(),
                        bar.end(),
                        bar.kind(),
                        lane,
                        bar.count(),
                        bar.failed(),
                        bar.jobKey(),
                        bar.executionId(),
                        bar.executionId() == null ? bar.due() : null));
            }
        }
        bars.sort(IN_ORDER);
        return bars;
    }

    /** @param runs each bar is one run */
    static @Nullable Peak peak(List<Bar> runs, Window window) {
        PriorityQueue<Instant> ends = new PriorityQueue<>();
        Peak peak = new Peak(1, window.from());
        for (Bar run : runs.stream().sorted(IN_ORDER).toList()) {
            if (window.touches(run.start(), run.end())) {
                while (!ends.isEmpty() && !ends.element().isAfter(run.start())) {
                    ends.remove();
                }
                ends.add(run.end());
                peak = ends.size() > peak.runs() ? new Peak(ends.size(), later(run.start(), window.from())) : peak;
            }
        }
        return peak.runs() > 1 ? peak : null;
    }

    static Instant later(Instant one, Instant other) {
        return one.isAfter(other) ? one : other;
    }

    /** The first that is free. The last takes all that find none. */
    private static List<Bar> laneFor(Bar run, List<List<Bar>> lanes, int most) {
        for (List<Bar> lane : lanes) {
            if (!lane.get(lane.size() - 1).end().isAfter(run.start())) {
                return lane;
            }
        }
        if (lanes.size() < most) {
            lanes.add(new ArrayList<>());
        }
        return lanes.get(lanes.size() - 1);
    }

    private static List<Bar> joined(List<Bar> bars, BiPredicate<Bar, Bar> belongTogether) {
        List<Bar> left = new ArrayList<>();
        for (Bar next : bars) {
            int last = left.size() - 1;
            if (last >= 0 && belongTogether.test(left.get(last), next)) {
                left.set(last, join(left.get(last), next));
            } else {
                left.add(next);
            }
        }
        return left;
    }

    private static Bar join(Bar first, Bar next) {
        return new Bar(
                first.start(),
                later(first.end(), next.end()),
                first.kind().compareTo(next.kind()) > 0 ? first.kind() : next.kind(),
                0,
                first.count() + next.count(),
                first.failed() + next.failed(),
                Objects.equals(first.jobKey(), next.jobKey()) ? first.jobKey() : null,
                null,
                first.due() == null || next.due() == null ? null : first.due().and(next.due()));
    }
}
