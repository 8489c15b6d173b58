package dev.croniq.runner.common;

import java.util.concurrent.ThreadFactory;

/** Names threads. */
public final class Threads {
    private Threads() {}

    /** They do not keep the JVM alive. */
    public static ThreadFactory daemons(String name) {
        return task -> {
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            return thread;
        };
    }
}
