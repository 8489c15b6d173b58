package dev.croniq.engine.state;

import dev.croniq.plugin.model.Event;
import dev.croniq.plugin.store.Batch;
import java.util.List;

/**
 * What the engine did since it was last asked. Nothing of it may show outside before the batch is on disk.
 *
 * @param answers to run after the commit, in order
 */
public record Output(Batch batch, List<Event> events, List<Runnable> answers) {}
