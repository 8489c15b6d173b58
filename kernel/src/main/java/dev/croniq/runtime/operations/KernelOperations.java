package dev.croniq.runtime.operations;

import dev.croniq.plugin.operations.Operations;
import dev.croniq.plugin.operations.Reload;
import dev.croniq.plugin.operations.Triggers;
import dev.croniq.plugin.operations.Work;
import dev.croniq.runtime.Services;

/** Gathers the operations of a running kernel. */
public final class KernelOperations implements Operations {
    private final Services services;
    private final Reload reload;

    public KernelOperations(Services services) {
        this.services = services;
        this.reload = new ReloadOperations(services);
    }

    @Override
    public Work work() {
        return new WorkOperations(services);
    }

    @Override
    public Triggers triggers() {
        return new TriggerOperations(services);
    }

    @Override
    public Reload reload() {
        return reload;
    }
}
