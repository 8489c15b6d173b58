package dev.croniq.feature.reports;

import io.vertx.core.Future;
import java.util.concurrent.Callable;

/** Takes what may last long off the event loop. */
public interface Worker {
    <T> Future<T> offLoop(Callable<T> work);
}
