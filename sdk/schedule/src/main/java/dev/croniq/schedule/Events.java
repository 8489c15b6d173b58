package dev.croniq.schedule;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Events that together close a calendar or open it: by days as a rule does, and to the second as a gate. */
final class Events implements Rule.Selection, Gate {
    private static final int MONTHS_KEPT = 48;

    private final String calendar;
    private final ZoneId zone;
    private final boolean include;
    private final List<EventSeries> series;
    private final Map<LocalDate, long[]> edgesByMonth = new ConcurrentHashMap<>();

    Events(String calendar, ZoneId zone, boolean include, List<EventSeries> series) {
        this.calendar = calendar;
        this.zone = zone;
        this.include = include;
        this.series = series;
    }

    Rule rule() {
        return new Rule(ruleText(series.stream().map(EventSeries::event).toList()), include, this);
    }

    private String ruleText(List<CalendarEvent> events) {
        return (include ? "include " : "exclude ")
                + events.stream()
                        .map(event -> event.file() == null ? "event" : "ics " + event.file())
                        .distinct()
                        .collect(Collectors.joining(", "));
    }

    boolean hasTimes() {
        return series.stream().anyMatch(one -> !one.event().allDay());
    }

    /** A day is open for included events if one touches it, and closed by excluded ones if they cover all of it. */
    @Override
    public long inMonth(LocalDate first) {
        long[] edges = edges(first);
        long days = 0;
        long start = startOf(first);
        for (int day = 1; day <= first.lengthOfMonth() && edges.length > 0; day++) {
            long end = startOf(first.plusDays(day));
            int next = edgeAfter(edges, start);
            boolean inside = next % 2 == 1;
            boolean changes = next < edges.length && edges[next] < end;
            days |= (include ? inside || changes : inside && !changes) ? 1L << day : 0;
            start = end;
        }
        return days;
    }

    /** Names the event that closes a day. */
    String reason(LocalDate date) {
        return reason(startOf(date));
    }

    private String reason(long at) {
        return include
                ? "outside the events of " + Vocabulary.quote(rule().text())
                : longestAt(at)
                        .map(span -> span.event().name() + ", by " + Vocabulary.quote(ruleText(List.of(span.event()))))
                        .orElse("an event");
    }

    @Override
    public long closedUntil(long at) {
        return (edgeAfter(edges(monthOf(at)), at) % 2 == 1) == include ? at : nextEdge(at);
    }

    @Override
    public long sameUntil(long at) {
        return include ? nextEdge(at) : longestAt(at).map(EventSeries.Span::end).orElseGet(() -> nextEdge(at));
    }

    @Override
    public String closedBy(long at) {
        return "calendar " + calendar + ": " + reason(at);
    }

    private Optional<EventSeries.Span> longestAt(long at) {
        return spans(at, at + 1).stream().max(Comparator.comparingLong(EventSeries.Span::end));
    }

    private long nextEdge(long at) {
        LocalDate month = monthOf(at);
        long[] edges = edges(month);
        int next = edgeAfter(edges, at);
        return Math.max(at + 1, next < edges.length ? edges[next] : startOf(month.plusMonths(1)));
    }

    /** The index of the first edge after a time. It is odd if the time lies within an event. */
    private static int edgeAfter(long[] edges, long at) {
        int found = Arrays.binarySearch(edges, at);
        return found >= 0 ? found + 1 : -found - 1;
    }

    /** The starts and ends of the stretches of a month that events cover, ascending. */
    private long[] edges(LocalDate first) {
        if (edgesByMonth.size() > MONTHS_KEPT) {
            edgesByMonth.clear();
        }
        return edgesByMonth.computeIfAbsent(first, this::merge);
    }

    private long[] merge(LocalDate first) {
        long end = startOf(first.plusMonths(1));
        List<EventSeries.Span> spans = spans(startOf(first), end);
        spans.sort(Comparator.comparingLong(EventSeries.Span::start));
        long[] edges = new long[2 * spans.size()];
        int size = 0;
        for (EventSeries.Span span : spans) {
            if (size == 0 || span.start() > edges[size - 1]) {
                edges[size++] = span.start();
                edges[size++] = span.start();
            }
            edges[size - 1] = Math.max(edges[size - 1], Math.min(end, span.end()));
        }
        return Arrays.copyOf(edges, size);
    }

    private List<EventSeries.Span> spans(long from, long to) {
        List<EventSeries.Span> spans = new ArrayList<>();
        series.forEach(one -> one.spans(from, to, spans::add));
        return spans;
    }

    private LocalDate monthOf(long at) {
        return LocalDate.ofInstant(Instant.ofEpochSecond(at), zone).withDayOfMonth(1);
    }

    private long startOf(LocalDate date) {
        return date.atStartOfDay(zone).toEpochSecond();
    }
}
