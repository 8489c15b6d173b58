package dev.croniq.feature.reports;

import dev.croniq.plugin.model.RateLimit;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The starts that count against a job's rate limit, oldest first. Those that lie close together count as one group, until
 * the last of them has aged. So it stays small at any rate, and errs only towards waiting, by a fiftieth of the time.
 */
public record RecentStarts(List<Group> groups) {
    public static final RecentStarts NONE = new RecentStarts(List.of());

    private static final int MOST_GROUPS = 50;

    /** Times are milliseconds since the epoch. */
    public record Group(long first, long last, int count) {}

    public RecentStarts plusOne(Instant time, RateLimit limit) {
        long now = time.toEpochMilli();
        long span = limit.per().toMillis();
        List<Group> kept = new ArrayList<>(groups);
        kept.removeIf(group -> group.last() + span <= now);
        Group newest = kept.isEmpty() ? null : kept.get(kept.size() - 1);
        if (newest != null && now - newest.first() <= span / MOST_GROUPS) {
            kept.set(kept.size() - 1, new Group(newest.first(), now, newest.count() + 1));
        } else {
            kept.add(new Group(now, now, 1));
        }
        return new RecentStarts(List.copyOf(kept));
    }

    /** When the next may start, or null if it may now. */
    public @Nullable Instant blockUntil(Instant now, RateLimit limit) {
        long count = 0;
        for (int at = groups.size() - 1; at >= 0; at--) {
            count += groups.get(at).count();
            if (count >= limit.starts()) {
                Instant aged = Instant.ofEpochMilli(groups.get(at).last()).plus(limit.per());
                return aged.isAfter(now) ? aged : null;
            }
        }
        return null;
    }

    /** After the clock stepped back, the newest counts from now, and the others keep their distance to it. */
    public RecentStarts upTo(Instant now) {
        long ahead = groups.isEmpty() ? 0 : groups.get(groups.size() - 1).last() - now.toEpochMilli();
        return ahead <= 0
                ? this
                : new RecentStarts(groups.stream()
                        .map(group -> new Group(group.first() - ahead, group.last() - ahead, group.count()))
                        .toList());
    }
}
