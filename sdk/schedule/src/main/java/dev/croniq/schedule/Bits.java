package dev.croniq.schedule;

import java.util.stream.IntStream;

/** Sets of the numbers 0 to 63. */
final class Bits {
    private Bits() {}

    static long range(int first, int last) {
        return (-1L << first) & (-1L >>> (63 - last));
    }

    static boolean has(long set, int number) {
        return ((set >>> number) & 1) != 0;
    }

    /** The lowest member that is at least {@code number}, or -1. */
    static int firstFrom(long set, int number) {
        long rest = set & (-1L << number);
        return rest == 0 ? -1 : Long.numberOfTrailingZeros(rest);
    }

    static int countBelow(long set, int number) {
        return Long.bitCount(set & ~(-1L << number));
    }

    static IntStream stream(long set) {
        return IntStream.range(0, Long.SIZE).filter(number -> has(set, number));
    }

    /** The step, if the set is exactly the multiples of a proper divisor of {@code cycle}; else 0. */
    static int step(long set, int cycle) {
        int step = firstFrom(set, 1);
        boolean even = step > 0 && step * Long.bitCount(set) == cycle;
        return even && stream(set).allMatch(number -> number % step == 0) ? step : 0;
    }
}
