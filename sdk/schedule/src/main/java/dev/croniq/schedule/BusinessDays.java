package dev.croniq.schedule;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Days of the month by their rank among its business days.
 *
 * @param ranks {@link Bits} from 1, with 0 for the last
 */
record BusinessDays(long ranks, @Nullable Calendar calendar) implements Days {
    @Override
    public long inMonth(LocalDate first) {
        long open = calendar == null ? Days.all(first) : calendar.openDays().inMonth(first);
        if (calendar == null || !calendar.namesWeekdays()) {
            open &= Days.onWeekdays(Vocabulary.WEEKDAYS, first);
        }
        long days = Bits.has(ranks, 0) ? Long.highestOneBit(open) : 0;
        for (int rank = 1; open != 0; rank++, open &= open - 1) {
            days |= Bits.has(ranks, rank) ? Long.lowestOneBit(open) : 0;
        }
        return days;
    }

    @Override
    public boolean countsBusinessDays() {
        return true;
    }

    @Override
    public String description() {
        List<String> names = new ArrayList<>(English.runs(Bits.stream(ranks & ~1L), English::ordinal));
        if (Bits.has(ranks, 0)) {
            names.add("last");
        }
        return "on the " + English.and(names) + " business day of every month";
    }
}
