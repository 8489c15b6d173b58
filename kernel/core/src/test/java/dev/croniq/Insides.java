package dev.croniq;

import dev.croniq.runtime.commits.Scheduler;

/** For a test that needs a state which no operation sets. */
public final class Insides {
    private Insides() {}

    public static Scheduler scheduler(Croniq croniq) {
        return ((Kernel) croniq.host()).scheduler;
    }
}
