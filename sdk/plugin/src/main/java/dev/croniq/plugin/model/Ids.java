package dev.croniq.plugin.model;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Comparator;
import java.util.UUID;
import java.util.random.RandomGenerator;

/** Time-ordered UUIDs. An id tells when its row was created, so tables need no index on that time. */
public final class Ids {
    /** The order of the bytes, in which stores sort ids. */
    public static final Comparator<UUID> ORDER = Comparator.comparingLong(UUID::getMostSignificantBits)
            .thenComparing(UUID::getLeastSignificantBits, Long::compareUnsigned);

    private static final int STORED_VERSION = 7;
    private static final int EPHEMERAL_VERSION = 8;
    private static final long LAST_MILLI = (1L << 47) - 1;

    private final RandomGenerator random;
    private long millis = -1;
    private long sequence;

    /** A generator for one thread. Within a millisecond, its ids rise. */
    public Ids(RandomGenerator random) {
        this.random = random;
    }

    public UUID next(Instant now) {
        return next(now, STORED_VERSION);
    }

    /** An id for a run that has no row. It can be told from the others, even after a restart. */
    public UUID nextEphemeral(Instant now) {
        return next(now, EPHEMERAL_VERSION);
    }

    private UUID next(Instant now, long version) {
        if (now.toEpochMilli() != millis) {
            millis = now.toEpochMilli();
            sequence = random.nextLong(1L << 41);
        }
        sequence++;
        long high = (millis << 16) | (version << 12) | (sequence >>> 30);
        long low = Long.MIN_VALUE | ((sequence & 0x3FFF_FFFFL) << 32) | (random.nextLong() >>> 32);
        return new UUID(high, low);
    }

    public static Instant timeOf(UUID id) {
        return Instant.ofEpochMilli(id.getMostSignificantBits() >>> 16);
    }

    public static byte[] toBytes(UUID id) {
        return ByteBuffer.allocate(16)
                .putLong(id.getMostSignificantBits())
                .putLong(id.getLeastSignificantBits())
                .array();
    }

    public static UUID fromBytes(byte[] id) {
        ByteBuffer bytes = ByteBuffer.wrap(id);
        return new UUID(bytes.getLong(), bytes.getLong());
    }

    /** Sorts after every id made before the millisecond of {@code time}, and before all others. */
    public static UUID firstAt(Instant time) {
        if (time.isAfter(Instant.ofEpochMilli(LAST_MILLI))) {
            return new UUID(LAST_MILLI << 16, 0);
        }
        return new UUID(time.isBefore(Instant.EPOCH) ? 0 : time.toEpochMilli() << 16, 0);
    }

    public static boolean isStored(UUID id) {
        return id.version() == STORED_VERSION;
    }

    public static boolean isEphemeral(UUID id) {
        return id.version() == EPHEMERAL_VERSION;
    }
}
