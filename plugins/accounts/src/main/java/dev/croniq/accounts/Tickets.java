package dev.croniq.accounts;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.Texts;
import dev.croniq.plugin.operations.Credential;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;

/** Stand-ins for a credential in a URL, which ends up in logs: each works once, and only for a moment. */
final class Tickets {
    private static final Duration LIFE = Duration.ofSeconds(30);
    private static final int MAX_PER_CALLER = 1000;

    private final Map<String, Issued> issued = new HashMap<>();
    private final InstantSource clock;

    /** @param expiresIn in seconds */
    record Ticket(String ticket, long expiresIn) {}

    private record Issued(Credential credential, Instant expiresAt) {}

    Tickets(InstantSource clock) {
        this.clock = clock;
    }

    synchronized Ticket issue(Credential credential) {
        Instant now = clock.instant();
        issued.values().removeIf(one -> !now.isBefore(one.expiresAt()));
        String owner = credential.caller().id();
        if (issued.values().stream()
                        .filter(one -> one.credential().caller().id().equals(owner))
                        .count()
                >= MAX_PER_CALLER) {
            throw new OperationException(429, "too_many_tickets", "too many tickets are unused");
        }
        String ticket = Texts.randomHex(16);
        issued.put(ticket, new Issued(credential, now.plus(LIFE)));
        return new Ticket(ticket, LIFE.toSeconds());
    }

    synchronized Future<Credential> redeem(String ticket) {
        Issued found = issued.remove(ticket);
        return found != null
                        && clock.instant().isBefore(found.expiresAt())
                        && !found.credential().isRevoked()
                ? Future.succeededFuture(found.credential())
                : Future.failedFuture(OperationException.unauthorized("the ticket is unknown, used or expired"));
    }
}
