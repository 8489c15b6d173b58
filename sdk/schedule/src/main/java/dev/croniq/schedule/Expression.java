package dev.croniq.schedule;

import java.time.Instant;
import java.time.ZonedDateTime;

/** What the text of a schedule means, before its options are applied. */
interface Expression extends Times {
    String description();

    /** Whether its times are readings of a wall clock, and not instants. */
    default boolean isLocal() {
        return false;
    }

    /** Whether such readings are lost in a skipped hour and doubled in a repeated one. */
    default boolean asClockReads() {
        return false;
    }

    /**
     * An interval that counts from a start of its own.
     *
     * @param startsInZone whether the start was a reading of the job's clock
     */
    record Anchored(long seconds, ZonedDateTime start, boolean startsInZone) implements Expression {
        @Override
        public long next(long after) {
            return start.toEpochSecond() + upTo(after) * seconds;
        }

        @Override
        public long count(long after, long until) {
            return Math.max(0, upTo(until) - upTo(after));
        }

        private long upTo(long time) {
            return Math.max(0, Math.floorDiv(time - start.toEpochSecond(), seconds) + 1);
        }

        @Override
        public long edgeAfter(long time) {
            return time < start.toEpochSecond() ? start.toEpochSecond() : NONE;
        }

        @Override
        public String description() {
            return English.every(seconds) + ", starting " + English.reading(start.toLocalDateTime())
                    + (startsInZone ? "" : " UTC");
        }
    }

    /** Every multiple of a length, counted from the Unix epoch, so that all nodes and all restarts agree. */
    record Interval(long seconds) implements Expression {
        @Override
        public long next(long after) {
            return (Math.floorDiv(after, seconds) + 1) * seconds;
        }

        @Override
        public long count(long after, long until) {
            return Math.max(0, Math.floorDiv(until, seconds) - Math.floorDiv(after, seconds));
        }

        @Override
        public String description() {
            return English.every(seconds) + (seconds % DAY == 0 ? " at 00:00 UTC" : "");
        }
    }

    record Once(long at) implements Expression {
        static final Once DISABLED = new Once(NONE);

        @Override
        public long next(long after) {
            return at > after ? at : NONE;
        }

        @Override
        public long count(long after, long until) {
            return at > after && at <= until ? 1 : 0;
        }

        @Override
        public String description() {
            return at == NONE ? "only when triggered" : "once, at " + English.instant(Instant.ofEpochSecond(at));
        }
    }

    /** It has no times. */
    record Cued(EventSchedule cue) implements Expression {
        @Override
        public long next(long after) {
            return NONE;
        }

        @Override
        public long count(long after, long until) {
            return 0;
        }

        @Override
        public String description() {
            return cue.description();
        }
    }

    /** Some times of day on some days. */
    record WallClock(TimesOfDay times, Days days, boolean asClockReads) implements Expression {
        @Override
        public boolean isLocal() {
            return true;
        }

        @Override
        public long next(long after) {
            long today = Math.floorDiv(after + 1, DAY);
            int second = times.firstFrom(Math.floorMod(after + 1, DAY));
            long day = days.firstFrom(second < 0 ? today + 1 : today);
            if (day == NONE) {
                return NONE;
            }
            return day * DAY + (day == today ? second : times.firstFrom(0));
        }

        @Override
        public long count(long after, long until) {
            long count = 0;
            for (long day = Math.floorDiv(after + 1, DAY); after < until && day * DAY <= until; day++) {
                if (days.contains(day)) {
                    count += times.countBefore(until + 1 - day * DAY) - times.countBefore(after + 1 - day * DAY);
                }
            }
            return count;
        }

        /** The step in minutes if this is an interval in all zones, whose offsets are whole quarter hours; else 0. */
        int stepInEveryZone() {
            int step = Bits.step(times.minutes(), 60);
            boolean steady = asClockReads && times.hours() == Bits.range(0, 23) && days.isEveryDay();
            return steady && step > 0 && 15 % step == 0 ? step : 0;
        }

        @Override
        public String description() {
            if (days.isEveryDay()) {
                return times.description() + (times.isFew() ? " every day" : "");
            }
            return times.description() + " " + days.description();
        }
    }
}
