package dev.croniq.accounts;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** Bounds what strangers can cause in an hour: so much for each address, and so much for all together. */
final class Allowance {
    static final Duration PERIOD = Duration.ofHours(1);

    private final Map<String, Integer> taken = new HashMap<>();
    private final int forEach;
    private final int forAll;
    private Instant since = Instant.EPOCH;
    private int total;

    Allowance(int forEach, int forAll) {
        this.forEach = forEach;
        this.forAll = forAll;
    }

    synchronized boolean take(String address, Instant now) {
        if (Duration.between(since, now).abs().compareTo(PERIOD) >= 0) {
            since = now;
            total = 0;
            taken.clear();
        }
        String source = Throttle.network(address);
        if (total >= forAll || taken.getOrDefault(source, 0) >= forEach) {
            return false;
        }
        total++;
        taken.merge(source, 1, Integer::sum);
        return true;
    }
}
