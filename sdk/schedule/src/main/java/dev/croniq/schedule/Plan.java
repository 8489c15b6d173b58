package dev.croniq.schedule;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.model.ScheduleDefinition;
import dev.croniq.plugin.model.ScheduleDefinition.IfClosed;
import dev.croniq.runner.common.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A schedule with its expression and window read, ready to be put together and described. */
record Plan(
        ScheduleDefinition definition,
        Expression expression,
        ZoneId zone,
        @Nullable Window window,
        @Nullable Calendar calendar) {
    /** The search for a first fire starts here, in years whose holidays are likely to be needed anyway. */
    private static final long RECENTLY = LocalDate.of(Days.RECENT_YEAR, 1, 1).toEpochDay() * Times.DAY;

    static Plan of(ScheduleDefinition definition, @Nullable Calendar calendar) {
        Source source = Source.of(definition.expression());
        ZoneId zone = source.zoneFor(definition);
        String window = definition.window();
        return new Plan(
                definition,
                source.compile(definition, calendar),
                zone,
                window == null ? null : Window.parse(window),
                calendar);
    }

    Timetable timetable() {
        Instant notBefore = requireNonNullElse(definition.notBefore(), Instant.MIN);
        Instant notAfter = requireNonNullElse(definition.notAfter(), Instant.MAX);
        if (notBefore.isAfter(notAfter)) {
            throw ScheduleException.schedule("not_before (" + notBefore + ") is later than not_after (" + notAfter
                    + "), so the schedule can never fire; swap them");
        }
        long offset = offset();
        PlannedTimetable timetable = new PlannedTimetable(
                times(),
                gates(),
                offset,
                Math.max(0, Math.min(PlannedTimetable.END + 1, PlannedTimetable.ceiling(notBefore)) - offset),
                Math.min(PlannedTimetable.END, notAfter.getEpochSecond()) - offset,
                this);
        requireAFire(timetable);
        return timetable;
    }

    private long offset() {
        Duration spread = definition.spread();
        if (spread != null && (spread.isNegative() || spread.compareTo(Durations.LONGEST) > 0)) {
            throw ScheduleException.schedule("a spread lies between 0 and 100 years; write one such as 5m");
        }
        return spread == null || spread.toSeconds() == 0 || expression instanceof Expression.Cued
                ? 0
                : StableHash.below(spread.toSeconds(), definition.hashed(), "spread");
    }

    private Times times() {
        return inZone(calendar != null && moves() ? moved(calendar) : expression);
    }

    private MovedTimes moved(Calendar by) {
        ZoneId clock = expression.isLocal() ? zone : ZoneOffset.UTC;
        return new MovedTimes(expression, clock, by, definition.ifClosed() == IfClosed.NEXT ? 1 : -1);
    }

    private Times inZone(Times times) {
        return expression.isLocal() && !zone.equals(ZoneOffset.UTC)
                ? new ZonedTimes(times, zone.getRules(), expression.asClockReads())
                : times;
    }

    /** See {@link Timetables#movedFrom}. */
    Optional<MovedFire> movedFrom(Instant first, Instant last) {
        // The bounds judge the new time.
        return firstMove(first, last).filter(fire -> timetable().hasSlot(fire.to()));
    }

    /** Where a time that the schedule names fires, bounds aside. */
    Instant destination(Instant named) {
        return firstMove(named, named).map(MovedFire::to).orElse(named);
    }

    private Optional<MovedFire> firstMove(Instant first, Instant last) {
        if (calendar == null || !moves()) {
            return Optional.empty();
        }
        MovedTimes moved = moved(calendar);
        long start = PlannedTimetable.ceiling(first) - offset();
        int ahead = ZonedTimes.offsetAt(moved.zone().getRules(), start);
        long reading = expression.next(start + ahead - 1);
        long target = reading > last.getEpochSecond() + ahead ? Times.NONE : moved.destination(reading);
        if (target == Times.NONE) {
            return Optional.empty();
        }
        Instant to =
                Instant.ofEpochSecond(inZone(new Expression.Once(target)).next(target - 2L * Times.DAY) + offset());
        return Optional.of(new MovedFire(
                Instant.ofEpochSecond(reading - ahead + offset()),
                to,
                calendar.gate().closedBy(reading - ahead)));
    }

    private List<Gate> gates() {
        List<Gate> gates = new ArrayList<>();
        if (calendar != null) {
            gates.add(countsBusinessDays() ? calendar.hoursGate() : calendar.gate());
            gates.addAll(calendar.eventGates());
        }
        if (window != null) {
            gates.add(window.in(zone));
        }
        return List.copyOf(gates);
    }

    boolean countsBusinessDays() {
        return expression instanceof Expression.WallClock clock && clock.days().countsBusinessDays();
    }

    boolean moves() {
        return definition.ifClosed() != IfClosed.SKIP && !countsBusinessDays();
    }

    /** Bounds are left out, and the past counts: a schedule that has ended is no mistake. */
    private void requireAFire(PlannedTimetable timetable) {
        if (expression.equals(Expression.Once.DISABLED) || expression instanceof Expression.Cued) {
            return;
        }
        // The usual mistake needs no search through the years.
        if (window != null && expression instanceof Expression.WallClock clock && !window.containsAny(clock.times())) {
            throw outside(window);
        }
        if (!timetable.gates().isEmpty() && hasAFire(timetable)) {
            return;
        }
        if (calendar != null && isNever(calendar.gate()::closedUntil)) {
            throw ScheduleException.schedule(never("calendar " + calendar.name()
                    + " never opens. Every include must match at once, so list alternatives in one rule"));
        }
        if (expression instanceof Expression.WallClock clock && isNever(clock::next)) {
            throw ScheduleException.schedule(never("no date falls "
                    + clock.days().description() + ". Choose a day that exists; 'last' or L is the last of a month"));
        }
        if (expression instanceof Recurrence rule && isNever(rule::next)) {
            throw ScheduleException.schedule(
                    never("no time between its start and its end meets all its parts (" + rule.description() + ")"));
        }
        if (calendar != null) {
            throw ScheduleException.schedule(never("calendar " + calendar.name()
                    + (window == null ? "" : " or the window " + window.text())
                    + " is closed at each of its times. Move the time, or change the rules"));
        }
        if (window != null) {
            throw outside(window);
        }
    }

    private ScheduleException outside(Window window) {
        return ScheduleException.window(never("none of its times is inside the window " + window.text()
                + ", whose end is excluded. Move the time or widen the window"));
    }

    private String never(String cause) {
        return Vocabulary.quote(definition.expression()) + " can never fire: " + cause;
    }

    private static boolean isNever(LongUnaryOperator search) {
        return search.applyAsLong(RECENTLY) == Times.NONE && search.applyAsLong(-1) == Times.NONE;
    }

    private static boolean hasAFire(PlannedTimetable timetable) {
        return timetable.nextFire(RECENTLY, PlannedTimetable.END) != Times.NONE
                || timetable.nextFire(-1, RECENTLY) != Times.NONE;
    }

    boolean followsWallClock() {
        if (expression instanceof Expression.WallClock clock) {
            return window != null || clock.stepInEveryZone() == 0;
        }
        return window != null
                || expression.isLocal()
                || (expression instanceof Expression.Anchored anchored && anchored.startsInZone());
    }

    String description() {
        StringBuilder text = new StringBuilder(expression.description());
        if (expression.equals(Expression.Once.DISABLED)) {
            return text.toString();
        }
        if (window != null) {
            text.append(", only ").append(window.description());
        }
        if (followsWallClock()) {
            text.append(", ").append(zone.normalized().equals(ZoneOffset.UTC) ? "UTC" : zone.getId() + " time");
        }
        if (calendar != null) {
            text.append(", ").append(calendarPhrase(calendar));
        }
        if (offset() > 0) {
            text.append(", delayed by ").append(English.duration(offset()));
        }
        if (definition.notBefore() != null) {
            text.append(", from ").append(English.instant(definition.notBefore()));
        }
        if (definition.notAfter() != null) {
            text.append(", until ").append(English.instant(definition.notAfter()));
        }
        return text.toString();
    }

    private String calendarPhrase(Calendar calendar) {
        if (countsBusinessDays()) {
            return "counted in calendar " + calendar.name();
        }
        return moves()
                ? "moved to the " + definition.ifClosed().name().toLowerCase(Locale.ROOT) + " open day when calendar "
                        + calendar.name() + " is closed"
                : calendar.openDays().description();
    }
}
