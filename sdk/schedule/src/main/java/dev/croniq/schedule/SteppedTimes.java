package dev.croniq.schedule;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The times of a wall clock that lie in every so many hours, minutes or seconds. */
final class SteppedTimes implements Times {
    /** With a longer step, a day has too few periods to be worth remembering. */
    private static final int LONGEST_REMEMBERED = 2000;

    private final TimesOfDay times;
    private final Days days;
    private final int unit;
    private final long step;
    private final long origin;
    private final Map<Long, Integer> countByFirstPeriod = new ConcurrentHashMap<>();

    /**
     * @param unit in seconds
     * @param start a time in one of the periods
     */
    SteppedTimes(Expression.WallClock clock, int unit, int interval, long start) {
        this.times = clock.times();
        this.days = clock.days();
        this.unit = unit;
        this.step = (long) unit * interval;
        this.origin = start - Math.floorMod(start, unit);
    }

    @Override
    public long next(long after) {
        long today = Math.floorDiv(after + 1, DAY);
        long horizon = Days.horizon(today);
        for (long day = days.firstFrom(today); day <= horizon; day = days.firstFrom(day + 1)) {
            int time = day == today || countOn(day) > 0 ? firstOn(day, (int) Math.max(0, after + 1 - day * DAY)) : -1;
            if (time >= 0) {
                return day * DAY + time;
            }
        }
        return NONE;
    }

    private int firstOn(long day, int second) {
        int time = times.firstFrom(second);
        while (time >= 0) {
            long period = periodFrom(day, time);
            if (period <= time) {
                return time;
            }
            time = period < DAY ? times.firstFrom((int) period) : -1;
        }
        return -1;
    }

    @Override
    public long count(long after, long until) {
        long count = 0;
        for (long day = Math.floorDiv(after + 1, DAY); after < until && day * DAY <= until; day++) {
            long from = Math.max(0, after + 1 - day * DAY);
            long to = Math.min(DAY, until + 1 - day * DAY);
            if (days.contains(day)) {
                count += to - from == DAY ? countOn(day) : countOn(day, from, to);
            }
        }
        return count;
    }

    private int countOn(long day) {
        return step / unit > LONGEST_REMEMBERED
                ? countOn(day, 0, DAY)
                : countByFirstPeriod.computeIfAbsent(periodFrom(day, 0), first -> countOn(day, 0, DAY));
    }

    private int countOn(long day, long from, long to) {
        int count = 0;
        for (long period = periodFrom(day, from); period < to; period += step) {
            count += times.countBefore(Math.min(to, period + unit)) - times.countBefore(Math.max(from, period));
        }
        return count;
    }

    /** The second of the day at which the period around this second begins, or else the next one. */
    private long periodFrom(long day, long second) {
        long start = second - second % unit;
        return start + Math.floorMod(origin - day * DAY - start, step);
    }
}
