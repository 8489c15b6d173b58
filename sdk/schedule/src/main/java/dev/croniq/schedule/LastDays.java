package dev.croniq.schedule;

import java.time.LocalDate;

/**
 * Days by their place from the end of the month.
 *
 * @param places {@link Bits} from 1, which is the last day
 * @param rest the weekdays, months and years
 */
record LastDays(long places, CronDays rest) implements Days {
    @Override
    public long inMonth(LocalDate first) {
        return (Long.reverse(places) >>> (62 - first.lengthOfMonth())) & rest.inMonth(first);
    }

    @Override
    public String description() {
        int count = Long.bitCount(places);
        if (count > 1 && places == Bits.range(1, count)) {
            return rest.describeDates("the last " + count + " days");
        }
        return rest.describeDates("the "
                + English.and(Bits.stream(places)
                        .mapToObj(place -> English.place(-place))
                        .toList()) + " day");
    }
}
