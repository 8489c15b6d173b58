package dev.croniq.feature;

import dev.croniq.plugin.ProvidedBy;
import dev.croniq.plugin.operations.Call;
import io.vertx.core.Future;
import java.time.InstantSource;
import java.util.function.Function;

/**
 * Makes one scheduler of the nodes that share a store. With it, a kernel opens a port at least for its peers.
 *
 * @param clock replaces the node's own
 * @param route runs a call on the right node; for this one, that is {@link Host#ownOperations}
 */
@ProvidedBy("cluster")
public record Coordinator(Leadership leadership, InstantSource clock, Function<Call, Future<Object>> route) {}
