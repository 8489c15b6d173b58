package dev.croniq.schedule;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The times for which a job's runs are planned, by its own schedules or by those of the jobs that it follows. */
interface PlannedTimes {

    Optional<Instant> after(Instant time);

    Optional<Instant> atOrBefore(Instant time);

    default boolean has(Instant time) {
        return after(time.minusMillis(1)).equals(Optional.of(time));
    }

    record Fires(Timetable timetable) implements PlannedTimes {
        @Override
        public Optional<Instant> after(Instant time) {
            return timetable.next(time);
        }

        @Override
        public Optional<Instant> atOrBefore(Instant time) {
            return timetable.newestFires(Instant.EPOCH, time, 1).stream().findFirst();
        }
    }

    record AnyOf(List<PlannedTimes> all) implements PlannedTimes {
        @Override
        public Optional<Instant> after(Instant time) {
            return all.stream().flatMap(each -> each.after(time).stream()).min(Comparator.naturalOrder());
        }

        @Override
        public Optional<Instant> atOrBefore(Instant time) {
            return all.stream().flatMap(each -> each.atOrBefore(time).stream()).max(Comparator.naturalOrder());
        }
    }
}
