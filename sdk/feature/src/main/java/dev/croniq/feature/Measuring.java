package dev.croniq.feature;

import dev.croniq.plugin.ProvidedBy;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import org.pf4j.ExtensionPoint;

/** The extension point that makes the kernel's Vert.x when metrics are asked for, since it can be measured only from its start. */
@ProvidedBy("metrics")
public interface Measuring extends ExtensionPoint {
    String ADDRESS = "CRONIQ_METRICS";

    Vertx measuredVertx(VertxOptions options);
}
