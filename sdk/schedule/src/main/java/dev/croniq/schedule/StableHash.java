package dev.croniq.schedule;

import java.nio.charset.StandardCharsets;
import java.util.zip.CRC32C;

/** Numbers that look random, yet are the same for a job on every node and in every release. */
final class StableHash {
    private StableHash() {}

    static long below(long bound, String jobKey, String purpose) {
        CRC32C checksum = new CRC32C();
        checksum.update((purpose + " " + jobKey).getBytes(StandardCharsets.UTF_8));
        // A checksum is linear; the multiplication keeps similar keys from landing in a pattern.
        return ((checksum.getValue() * 0x9E3779B97F4A7C15L) >>> 32) % bound;
    }
}
