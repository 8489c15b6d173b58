package dev.croniq.plugin.store;

import io.vertx.core.Future;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.UUID;

/** Reads the {@link Parked} executions, as all commits that have succeeded leave them. Their job keys may be outdated. */
public interface ParkedExecutions {
    /** Those of any job that have one of these ids. */
    Future<List<Parked>> find(Collection<String> taskIds, Collection<UUID> executionIds);

    /** Those that are due up to that time. It gives fewer than the limit where they are large. */
    Future<Parked.Page> first(long shelf, Instant until, int limit);

    Future<Parked.Count> count(long shelf, Instant before);
}
